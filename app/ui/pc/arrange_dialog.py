"""Arrange: the owner says where each light is, so that one picture can run across them all."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import QSize, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QComboBox, QDialog, QGridLayout, QWidget

from app.lighting.places import MOST_FANS, Place
from app.lighting.refs import Ref
from app.lighting.report import Layout, counted
from app.service.requests import EditZones, Identify
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.pc import moves
from app.ui.pc.arrangement import flipped, movable, moves_as_one, separated
from app.ui.pc.arranger import Arranger
from app.ui.pc.figures import Figure
from app.ui.pc.lights import lights_of
from app.ui.widgets.basic import STRETCH, button, column, holder, label, named, row

REST_MS = 400  # a new place is a write, which may wear flash, so a run of nudges is saved once
TURN, GROWTH = 45, 1.15
HELP = (
    "Drag a light to where it is, or drag its ends to turn and resize it. Its first LED is at the filled end."
)


class ArrangeDialog(QDialog):
    def __init__(self, actions: Actions, parent: QWidget) -> None:
        super().__init__(parent)
        self._actions = actions
        self._unsaved: dict[Ref, Place] = {}
        self._saving: dict[Ref, Place] = {}
        self._listed: list[tuple[Ref, str]] = []
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self.setWindowTitle("Arrange your PC")
        self.picture = Arranger()
        self.which, self.shape = named(QComboBox(), "Light"), named(QComboBox(), "Shape")
        self.which.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.shape.addItems(["A strip", *(counted(fans, "fan") for fans in range(1, MOST_FANS + 1))])
        self._note, self._problem = label(role="muted", wrap=True), label(role="bad", wrap=True)
        self._turn = button("Turn", lambda: self._change(lambda place: moves.turned(place, TURN)))
        self._separate = button("Move its parts separately", lambda: self._send(separated))
        self._reset = button("Reset to the guess", lambda: self._send(_guessed))
        self._lay_out()

        self.which.activated.connect(lambda index: self.pick(self._listed[index][0]))
        self.shape.activated.connect(lambda fans: self._change(lambda place: replace(place, fans=fans)))
        self.picture.picked.connect(self.pick)
        self.picture.placed.connect(self._place)
        self.picture.dropped.connect(self._save)
        self._rest.timeout.connect(self._save)
        actions.failed.connect(self._problem.setText)

    def _lay_out(self) -> None:
        tools = QGridLayout()
        buttons = (
            self._turn,
            button("Flip", self._flip),
            button("Smaller", lambda: self._change(lambda place: moves.resized(place, 1 / GROWTH))),
            button("Bigger", lambda: self._change(lambda place: moves.resized(place, GROWTH))),
        )
        for index, each in enumerate(buttons):
            tools.addWidget(each, *divmod(index, 2))
        blink = button("Blink it", lambda: self._send(lambda layout: Identify((layout.id,))))
        self._tools = holder(column(self.which, self.shape, tools, blink, self._separate, self._reset))
        side = holder(
            column(
                label(HELP, wrap=True),
                self._tools,
                self._note,
                self._problem,
                STRETCH,
                button("Done", self.accept, "primary"),
                spacing=10,
            )
        )
        side.setFixedWidth(250)
        layout = row(self.picture, side, spacing=14)
        layout.setContentsMargins(14, 14, 14, 14)
        self.setLayout(layout)
        self.resize(QSize(940, 680).boundedTo(self.screen().availableSize() * 0.9))

    def draw(self, now: Snapshot) -> None:
        drafts = self._saving | self._unsaved
        figures = [
            replace(figure, place=drafts.get(figure.ref, figure.place))
            for zone in now.report.zones
            for figure in movable(zone.layout)
        ]
        self.picture.show_lights(figures, lights_of(now.report))
        if (listed := [(figure.ref, figure.title) for figure in figures]) != self._listed:
            self._listed = listed
            self.which.clear()
            self.which.addItems([title for _, title in listed])
        if figures and not self.picture.current:
            was = self.picture.current_ref
            same_zone = (figure for figure in figures if was and figure.ref.whole == was.whole)
            self.picture.current_ref = next(same_zone, figures[0]).ref
        self._tools.setEnabled(bool(figures))
        if (figure := self.picture.current) and (layout := self._layout_of(figure)):
            self._show_tools(figure, layout)

    def _show_tools(self, figure: Figure, layout: Layout) -> None:
        for box, index in (
            (self.which, self._listed.index((figure.ref, figure.title))),
            (self.shape, figure.fans),
        ):
            if not box.view().isVisible():  # or it would jump back under the owner's pointer
                box.setCurrentIndex(index)
        self.shape.setVisible(not figure.is_grid)
        self._turn.setEnabled(not figure.is_grid)
        self._separate.setVisible(len(layout.pieces) > 1 and moves_as_one(layout))
        guessed = all(piece.guessed for piece in layout.pieces)
        self._reset.setEnabled(not guessed)
        self._note.setText(f"{counted(len(figure.leds), 'LED')}{', at a guessed place' if guessed else ''}.")

    def pick(self, ref: Ref) -> None:
        self.picture.current_ref = ref
        self.picture.update()
        self.draw(self._actions.now)

    def hideEvent(self, event: QHideEvent) -> None:
        self._save()

    def _layout_of(self, figure: Figure) -> Layout | None:
        zones = self._actions.now.report.zones
        return next((zone.layout for zone in zones if zone.ref == figure.ref.whole), None)

    def _change(self, move: Callable[[Place], Place]) -> None:
        if figure := self.picture.current:
            self._place(move(figure.place))

    def _flip(self) -> None:
        if (figure := self.picture.current) and figure.is_grid:
            self._change(moves.mirrored)
        elif figure:
            self._send(lambda layout: flipped(layout, figure.ref))

    def _place(self, place: Place) -> None:
        if (figure := self.picture.current) and place != figure.place:
            self._unsaved[figure.ref] = place
            if not self.picture.dragging:
                self._rest.start()
            self.draw(self._actions.now)

    def _save(self) -> None:
        if self._unsaved:
            self._actions.run(self._saved())

    async def _saved(self) -> None:
        places, self._unsaved = self._unsaved, {}
        self._saving |= places
        try:
            for ref, place in places.items():
                await self._actions.service.ask(EditZones((ref.id,), place=place))
        finally:
            self._saving = {ref: place for ref, place in self._saving.items() if places.get(ref) != place}
            self._actions.stale.emit()

    def _send(self, request_for: Callable[[Layout], EditZones | Identify]) -> None:
        async def after_saving(figure: Figure) -> None:
            await self._saved()
            if layout := self._layout_of(figure):
                await self._actions.service.ask(request_for(layout))

        if figure := self.picture.current:
            self._actions.run(after_saving(figure))


def _guessed(layout: Layout) -> EditZones:
    return EditZones((layout.id,), guess_place=True)
