"""As many scenes as fit in a row. The menu at its end has them all."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from app.service.requests import Apply
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.widgets.basic import STRETCH, clear, named, row
from app.ui.widgets.choices import Option
from app.ui.widgets.icons import Icon, IconButton
from app.ui.widgets.scene_menu import SceneMenu, palette_icon

MOST_CHIPS = 12
LONGEST_NAME = 18
SPACING = 2


class SceneRow(QWidget):
    def __init__(self, actions: Actions, use_wallpaper: Callable[[], None]) -> None:
        super().__init__()
        self._actions = actions
        self._shown: object = None
        self._chips: dict[str, Option] = {}
        self._wallpaper = _chip("Wallpaper")
        self._wallpaper.clicked.connect(use_wallpaper)
        menu, self._more = SceneMenu(actions, self), IconButton(Icon.UNFOLDED, "All scenes")
        self._more.setMenu(menu)
        self._save = IconButton(Icon.PLUS, "Save this scene")
        self._save.clicked.connect(menu.ask_name)
        self._row = row(spacing=SPACING)
        layout = row(self._wallpaper, self._row, self._more, self._save, STRETCH, spacing=SPACING)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, super().minimumSizeHint().height())

    def draw(self, now: Snapshot) -> None:
        scene, scenes, picture = now.report.scene, now.scenes.scenes, now.wallpaper.picture
        if (shown := (scene, scenes, picture, now.report.revision)) == self._shown:
            return
        self._shown = shown
        alike = [name for name, saved in scenes.items() if saved.same_look(scene)]
        source = scene.source.name if scene.source.kind == "scene" else ""
        current = source if source in (alike or scenes) else next(iter(alike), "")
        names = [name for place, name in enumerate(scenes) if place < MOST_CHIPS or name == current]
        if names != list(self._chips):
            self._make_chips(names)
        for name, chip in self._chips.items():
            chip.setIcon(palette_icon(scenes[name].palette))
            chip.setChecked(name == current)
        self._wallpaper.setIcon(palette_icon(picture.palette if picture else ("#8088a0",)))
        self._wallpaper.setChecked(scene.source.kind == "wallpaper" and not current)
        self._save.setEnabled(now.report.revision is not None)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _make_chips(self, names: list[str]) -> None:
        clear(self._row)
        self._chips = {}
        for name in names:
            chip = self._chips[name] = _chip(name)
            chip.clicked.connect(partial(self._actions.send, Apply(scene=name)))
            self._row.addWidget(chip)
        for first, second in pairwise((self._wallpaper, *self._chips.values(), self._more, self._save)):
            QWidget.setTabOrder(first, second)

    def _fit(self) -> None:
        """The scene in force gets its room first."""
        room = self.width() - self._wallpaper.sizeHint().width() - self._more.width() - self._save.width()
        room -= 3 * SPACING
        for chip in sorted(self._chips.values(), key=lambda chip: not chip.isChecked()):
            room -= chip.sizeHint().width() + SPACING
            chip.setVisible(room >= 0)


def _chip(name: str) -> Option:
    text = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 7]}…{name[-6:]}"
    return named(Option(f" {text}", "chip"), name)  # Qt leaves no room after a button's icon
