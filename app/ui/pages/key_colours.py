"""Gives some keys a colour of their own, while the rest keep their blend."""

from functools import partial

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from app.lighting.change import Change
from app.lighting.keys import SETS
from app.lighting.report import ZoneReport, counted
from app.lighting.scene import Scene
from app.ui.actions import Actions
from app.ui.pages.key_grid import KeyGrid
from app.ui.previews import Previews
from app.ui.widgets.basic import STRETCH, button, column, label, row
from app.ui.widgets.colour_picker import ColourPicker

TITLES = {"wasd": "WASD", "function keys": "F keys"}
FIRST_COLOUR = "#ff0000"


class KeyColours(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions, self._previews = actions, Previews(actions)
        self._id = ""
        self._offered: frozenset[str] = frozenset()
        self._own: dict[str, str] = {}
        self.picker: ColourPicker | None = None
        self.grid = KeyGrid()
        self._sets = {
            name: button(TITLES.get(name, name.capitalize()), partial(self._choose_set, name))
            for name in SETS
        }
        self._none = button("None", lambda: self.grid.choose(()))
        self._count = label(role="muted", wrap=True)
        self._colour = button("Colour…", self._open_picker, "primary")
        self._release = button("Release", self._release_keys)
        self.grid.changed.connect(self._show_choice)
        top = row(label("Keys", "heading"), self._count, self._release, self._colour)
        top.setStretch(1, 1)
        sets = row(*self._sets.values(), self._none, STRETCH, spacing=4)
        self.setLayout(column(top, self.grid, sets, spacing=6))

    def show_zone(self, zone: ZoneReport, scene: Scene) -> None:
        self._id, self._own = zone.id, scene.choice(zone.ref).keys
        self._offered = frozenset(zone.layout.keys)
        for name, each in self._sets.items():
            each.setVisible(not self._offered.isdisjoint(SETS[name]))
        self.grid.show_zone(zone, self._own)
        self._show_choice()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.picker:
            self.picker.put_away()

    def _show_choice(self) -> None:
        chosen = self.grid.chosen
        self._count.setText(f"{counted(len(chosen), 'key')} chosen" if chosen else "Click or drag over keys.")
        self._none.setEnabled(bool(chosen))
        self._colour.setEnabled(bool(chosen))
        self._release.setText("Release" if chosen else "Release all")
        self._release.setEnabled(bool(self._to_release()))

    def _choose_set(self, name: str) -> None:
        keys, chosen = self._offered.intersection(SETS[name]), self.grid.chosen
        self.grid.choose(chosen - keys if keys <= chosen else chosen | keys)

    def _to_release(self) -> tuple[str, ...]:
        return tuple(key for key in self._own if key in (self.grid.chosen or self._offered))

    def _release_keys(self) -> None:
        self._actions.change(Change(zones=(self._id,), keys=self._to_release(), follow=True))

    def _open_picker(self) -> None:
        if self.picker is None:
            self.picker = ColourPicker(self.window())
            self.picker.moved.connect(lambda colour: self._previews.show(self._coloured(colour)))
            self.picker.picked.connect(lambda colour: self._previews.declare(self._coloured(colour)))
        start = next((self._own[key] for key in sorted(self.grid.chosen) if key in self._own), FIRST_COLOUR)
        self.picker.open_at(self._colour, start, removable=False)

    def _coloured(self, colour: str) -> Change:
        return Change(zones=(self._id,), keys=tuple(sorted(self.grid.chosen)), colours=(colour,))
