"""Chooses what one zone, or one part of it, shows."""

from typing import NamedTuple, assert_never

from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox, QWidget

from app.lighting.change import Change
from app.lighting.choice import AsFound, Effect, Pinned, Shows, Slot, WholePalette, own_colours, with_colours
from app.lighting.levels import PERCENT
from app.lighting.refs import Ref
from app.lighting.report import Layout
from app.lighting.rig import ref_of
from app.lighting.scene import Scene
from app.lighting.styles import USUAL_SPEED
from app.ui.actions import Actions
from app.ui.previews import Previews
from app.ui.widgets.basic import STRETCH, column, holder, label, named, row, slider
from app.ui.widgets.scene_menu import palette_icon
from app.ui.widgets.swatches import Swatches


class Option(NamedTuple):
    text: str
    icon: tuple[str, ...]
    change: Change


OFF = Option("Off", ("#000000",), Change(power=False))


class ZoneChoice(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._previews = Previews(actions)
        self._shown: tuple[Layout, Scene] | None = None
        self._refs: list[Ref] = []
        self._options: list[Option] = []
        self._now_shows: Shows = WholePalette()
        self.part = named(QComboBox(), "Part of the zone")
        self.shows = named(QComboBox(), "What it shows")
        self.swatches = Swatches()
        self.speed = slider("Effect speed", *PERCENT)
        self.speed.setTracking(False)  # effects are stored in flash, so only the final value is written
        self._speed_row = holder(row(label("Speed"), self.speed))
        self.part.activated.connect(self._fill)
        self.shows.activated.connect(lambda index: self._declare(self._options[index].change))
        self.swatches.previewed.connect(lambda colours: self._previews.show(self._coloured(colours)))
        self.swatches.edited.connect(lambda colours: self._previews.declare(self._coloured(colours)))
        self.speed.valueChanged.connect(self._set_speed)
        self.setLayout(column(row(self.part, self.shows, self.swatches, self._speed_row, STRETCH)))

    def show_zone(self, layout: Layout, scene: Scene) -> None:
        if self._shown == (layout, scene):
            return
        self._shown, earlier = (layout, scene), self._ref if self._refs else None
        self._refs = [layout.ref, *(ref_of(layout.ref, part) for part in layout.facts.parts)]
        self.part.clear()
        self.part.addItems(["The whole zone", *(part.name for part in layout.facts.parts)])
        self.part.setCurrentIndex(self._refs.index(earlier) if earlier in self._refs else 0)
        self.part.setVisible(bool(layout.facts.parts))
        self._fill()

    @property
    def _ref(self) -> Ref:
        return self._refs[self.part.currentIndex()]

    def _fill(self) -> None:
        if not self._shown:
            return
        layout, scene = self._shown
        choice = scene.choice(self._ref)
        shows = self._now_shows = choice.shows
        offers = _offers(shows, scene, effects=() if self._ref.part else layout.effects)
        self._options = [*(_option(offer, scene) for offer in offers), OFF]
        self.shows.clear()
        for option in self._options:
            self.shows.addItem(palette_icon(option.icon), option.text)
        self.shows.setCurrentIndex(len(offers) if choice.off else offers.index(shows))
        self.swatches.show_colours(own_colours(shows))
        self.swatches.setVisible(bool(own_colours(shows)) and not choice.off)
        self._speed_row.setVisible(isinstance(shows, Effect) and not choice.off)
        if isinstance(shows, Effect):
            self.speed.blockSignals(True)
            self.speed.setValue(USUAL_SPEED if shows.speed is None else shows.speed)
            self.speed.blockSignals(False)

    def _coloured(self, colours: tuple[str, ...]) -> Change:
        return Change(zones=(self._ref.id,), shows=with_colours(self._now_shows, tuple(colours)))

    def _set_speed(self, speed: int) -> None:
        if isinstance(self._now_shows, Effect):
            self._declare(Change(shows=replace(self._now_shows, speed=speed)))

    def _declare(self, change: Change) -> None:
        self._previews.declare(replace(change, zones=(self._ref.id,)))


def _offers(current: Shows, scene: Scene, effects: tuple[str, ...]) -> list[Shows]:
    """One of each. What the zone shows now stands in for the offer of the same name."""
    colours = tuple(dict.fromkeys((*own_colours(current), *scene.palette, "#ffffff", "#0066ff")))
    offers: list[Shows] = [
        WholePalette(),
        *(Slot(index) for index in range(len(scene.palette))),
        Pinned(colours[:1]),
        Pinned(colours[:2]),
        *(Effect(name, USUAL_SPEED) for name in effects),
        current,
    ]
    return list({_option(offer, scene).text: offer for offer in offers}.values())


def _option(shows: Shows, scene: Scene) -> Option:
    change = Change(shows=shows)
    match shows:
        case WholePalette():
            return Option("Follow the palette", scene.palette, Change(follow=True))
        case Slot(index):
            return Option(f"Palette colour {index + 1}", scene.palette[index : index + 1], change)
        case Pinned(colours):
            return Option("A gradient" if len(colours) > 1 else "A pinned colour", colours, change)
        case Effect(name):
            return Option(f"Effect: {name}", (), change)
        case AsFound():
            return Option("As before Holdlight", (), change)
    assert_never(shows)
