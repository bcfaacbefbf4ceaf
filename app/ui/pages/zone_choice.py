"""Chooses what one zone, or one part of it, shows."""

from typing import Any

from PySide6.QtWidgets import QComboBox, QWidget

from app.lighting.report import Layout
from app.lighting.rig import part_id
from app.lighting.scene import FOLLOW, Choice, Scene
from app.ui.actions import Actions
from app.ui.widgets.basic import STRETCH, column, holder, label, named, row, slider
from app.ui.widgets.scene_menu import palette_icon
from app.ui.widgets.swatches import Swatches


class ZoneChoice(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._shown: tuple[Layout, Scene] | None = None
        self._options: list[dict[str, Any]] = []
        self.part = named(QComboBox(), "Part of the zone")
        self.shows = named(QComboBox(), "What it shows")
        self.swatches = Swatches()
        self.speed = slider("Effect speed", 0, 100)
        self.speed.setTracking(False)  # effects are stored in flash, so only the final value is written
        self._speed_row = holder(row(label("Speed"), self.speed))
        self.part.activated.connect(self._fill)
        self.shows.activated.connect(lambda index: self._declare(**self._options[index]))
        self.swatches.edited.connect(lambda colours: self._amend(colours=colours))
        self.speed.valueChanged.connect(lambda speed: self._amend(speed=speed))
        self.setLayout(column(row(self.part, self.shows, self.swatches, self._speed_row, STRETCH)))

    def show_zone(self, layout: Layout, scene: Scene) -> None:
        if self._shown and self._shown == (layout, scene):
            return
        self._shown, current = (layout, scene), self.part.currentData()
        self.part.clear()
        self.part.addItem("The whole zone", layout.id)
        for part in layout.facts.parts:
            self.part.addItem(part.name, part_id(layout.id, part))
        self.part.setCurrentIndex(max(0, self.part.findData(current)))
        self.part.setVisible(bool(layout.facts.parts))
        self._fill()

    @property
    def _choice(self) -> Choice:
        return self._actions.service.scenes.scene.zones.get(self.part.currentData(), FOLLOW)

    def _fill(self) -> None:
        if not self._shown:
            return
        (layout, scene), choice = self._shown, self._choice
        colours = (*choice.colours, *scene.palette, "#ffffff", "#0066ff")
        pinned, blend = (
            colours[:1],
            choice.colours if len(choice.colours) > 1 else tuple(dict.fromkeys(colours))[:2],
        )
        effects = () if self.part.currentIndex() else layout.effects
        # Text, icon, the change that declares it, and whether it is in force. The last in force wins.
        options: list[tuple[str, tuple[str, ...], dict[str, Any], bool]] = [
            ("Follow the palette", scene.palette, {"follow": True}, True),
            *(
                (f"Palette colour {slot + 1}", (colour,), {"slot": slot}, choice.slot == slot)
                for slot, colour in enumerate(scene.palette)
            ),
            ("A pinned colour", pinned, {"colours": pinned}, len(choice.colours) == 1),
            ("A gradient", blend, {"colours": blend}, len(choice.colours) > 1),
            *(
                (f"Effect: {name}", (), {"effect": name, "speed": 50}, choice.effect == name)
                for name in effects
            ),
            ("Off", ("#000000",), {"power": False}, choice.off),
        ]
        self._options = [change for _, _, change, _ in options]
        self.shows.clear()
        for index, (text, icon, _, in_force) in enumerate(options):
            self.shows.addItem(palette_icon(icon), text)
            if in_force:
                self.shows.setCurrentIndex(index)
        self.swatches.show_colours(choice.colours)
        self.swatches.setVisible(bool(choice.colours) and not choice.off)
        self._speed_row.setVisible(bool(choice.effect) and not choice.off)
        self.speed.blockSignals(True)
        self.speed.setValue(50 if choice.speed is None else choice.speed)
        self.speed.blockSignals(False)

    def _amend(self, **change: Any) -> None:
        choice = self._choice
        self._declare(**{"colours": choice.colours, "effect": choice.effect, "speed": choice.speed} | change)

    def _declare(self, **change: Any) -> None:
        self._actions.change(zones=(self.part.currentData(),), **change)
