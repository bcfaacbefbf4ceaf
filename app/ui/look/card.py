"""The scene's controls, put together. While zones are chosen, they act on those alone."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

from app.lighting.change import Change
from app.lighting.levels import PERCENT, Level
from app.lighting.overlays import NIGHTLY
from app.lighting.report import Report
from app.lighting.styles import Across, Motion
from app.service.requests import Redo, Undo
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.look.chosen_row import ChosenRow
from app.ui.look.live_slider import LiveSlider
from app.ui.look.pictures import Pictures
from app.ui.look.scene_row import SceneRow
from app.ui.look.solids import Solids
from app.ui.look.subject import Editor, has_colours, subject_of
from app.ui.look.thumbnail import Thumbnail
from app.ui.widgets.basic import STRETCH, card, column, row, set_role
from app.ui.widgets.choices import IconOption, Option, PowerSwitch, Segments
from app.ui.widgets.icons import Icon, IconButton
from app.ui.widgets.swatches import Swatches

MOTIONS = {Motion.NONE: "Still", Motion.FLOW: "Flow", Motion.BREATHE: "Breathe", Motion.WAVE: "Wave"}
DIRECTIONS = {
    Across.RIGHT: (Icon.RIGHT, "Blend to the right"),
    Across.LEFT: (Icon.LEFT, "Blend to the left"),
    Across.UP: (Icon.UP, "Blend upwards"),
    Across.DOWN: (Icon.DOWN, "Blend downwards"),
    Across.ZONES: (Icon.EACH, "The whole blend on each zone"),
}


class LookCard(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions, self._shown = actions, object()
        editor = self._editor = Editor(actions)
        self.pictures = Pictures(actions)
        self._scenes, self.chosen = SceneRow(actions), ChosenRow(actions, editor)
        self.undo, self.redo = IconButton(Icon.UNDO, "Undo"), IconButton(Icon.REDO, "Redo")
        self.undo.clicked.connect(lambda: actions.send(Undo()))
        self.redo.clicked.connect(lambda: actions.send(Redo()))
        self._power = PowerSwitch()
        self._power.clicked.connect(lambda: editor.declare(Change(power=not self._power.isChecked())))
        self.thumbnail, self.swatches = Thumbnail(), Swatches(height=42)
        self.thumbnail.clicked.connect(self.pictures.choose_picture)
        self.swatches.previewed.connect(lambda colours: editor.preview(self._of_colours(colours)))
        self.swatches.edited.connect(lambda colours: editor.declare(self._of_colours(colours)))
        self._motion = Segments(
            {motion: Option(word, "segment") for motion, word in MOTIONS.items()},
            lambda motion: editor.declare(Change(motion=motion)),
        )
        self._solids = Solids(lambda colour: editor.declare(Change(colours=(colour,))))
        self._across = Segments(
            {across: IconOption(*look) for across, look in DIRECTIONS.items()},
            lambda across: editor.declare(Change(across=across)),
        )
        self.levels = {
            level: LiveSlider(level.value, level.span, partial(Change.of_level, level), editor)
            for level in Level
        }
        self.speed = LiveSlider("speed", PERCENT, lambda speed: Change(speed=speed), editor)
        self._lay_out()
        actions.selection.about_to_change.connect(self._settle)
        actions.failed.connect(self._forget_edits)

    def _lay_out(self) -> None:
        self._top = QStackedWidget()
        self._top.addWidget(self._scenes)
        self._top.addWidget(self.chosen)
        top = row(self._top, row(self.undo, self.redo, spacing=0), self._power)
        top.setStretch(0, 1)
        sliders = row(spacing=14)
        for each in (*self.levels.values(), self.speed):
            sliders.addWidget(each, 3 if each is self.speed else 4)
        sliders.setContentsMargins(3, 0, 0, 0)
        styles = row(self._motion, self._solids, STRETCH, self._across, spacing=4)
        styles.setContentsMargins(3, 0, 0, 0)
        grid = QGridLayout()
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(8)
        grid.addLayout(top, 0, 0, 1, 2)
        grid.addWidget(self.thumbnail, 1, 0)
        grid.addLayout(column(self.swatches, styles, spacing=4), 1, 1)
        grid.addWidget(self.pictures, 2, 0, Qt.AlignmentFlag.AlignVCenter)
        grid.addLayout(sliders, 2, 1)
        grid.setColumnStretch(1, 1)
        self._solids.hide()
        self._card = card(grid, margin=10)
        self.setLayout(column(self._card))

    def draw(self, now: Snapshot) -> None:
        report, refs = now.report, self._actions.selection.refs
        shown = (
            report.shown,
            report.overlays,
            report.revision,
            report.active,
            refs,
            now.rig,
            now.scenes,
            now.can_redo,
        )
        pictures = (now.settings.wallpaper, now.wallpaper, now.last_image)
        if (shown, pictures) == self._shown:  # most reports bring only new colours for the list
            return
        self._shown = shown, pictures
        scene, declared, wallpaper = report.shown, report.revision is not None, now.wallpaper.picture
        subject = subject_of(scene, refs)
        if wallpaper and not declared:
            subject = subject._replace(colours=wallpaper.palette)
        set_role(self._card, "chosen" if refs else "card")
        self._top.setCurrentWidget(self.chosen if refs else self._scenes)
        (self.chosen if refs else self._scenes).draw(now)
        self.undo.setEnabled(declared)
        self.redo.setEnabled(now.can_redo)
        on_or_off = "off" if subject.on else "on"
        self._power.show_power(subject.on, f"Turn these {on_or_off}" if refs else f"Lights {on_or_off}")
        thumbnails = {each.palette: each.thumbnail for each in (now.last_image, wallpaper) if each}
        self.thumbnail.show_picture(thumbnails.get(subject.colours, b""), subject.colours)
        self.swatches.show_colours(subject.colours, subject.shares)
        self.pictures.draw(now)
        self.pictures.setEnabled(not refs)
        coloured = has_colours(scene)
        self._motion.show_value(scene.motion)
        self._motion.setEnabled(coloured and not refs)
        self._motion.setVisible(not refs)  # motion is for the whole PC
        self._solids.setVisible(bool(refs))
        self._across.show_value(subject.across)
        self._across.setEnabled(coloured and (len(subject.colours) > 1 or not refs))
        for level, control in self.levels.items():
            control.show_value(round(subject.levels.of(level)))
            control.setEnabled(coloured)
            control.show_night(_at_night(report, level) if level in NIGHTLY and not refs else "")
        self.speed.show_value(scene.speed)
        self.speed.setEnabled(self._motion.isEnabled() and scene.motion is not Motion.NONE)

    def _of_colours(self, colours: tuple[str, ...]) -> Change:
        refs = self._actions.selection.refs
        across = subject_of(self._actions.now.report.shown, refs).across if refs else None
        return Change(colours=tuple(colours), shares=self.swatches.shares, across=across)

    def _settle(self) -> None:
        """An edit under way belongs to what was chosen when it began."""
        self.swatches.close_picker()
        self.swatches.forget_edits()
        for each in (*self.levels.values(), self.speed):
            each.settle()

    def _forget_edits(self, failure: str) -> None:
        if failure:
            self._shown = object()
            self.swatches.forget_edits()


def _at_night(report: Report, level: Level) -> str:
    if (night := report.overlays.night) is None:
        return ""
    by_day = report.overlays.by_day(report.scene).levels.of(level)
    return f"Night hours: this is for tonight. At {night.until} it goes back to {by_day:g}."
