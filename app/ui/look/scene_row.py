"""As many scenes as fit in a row. The menu at its end has them all."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from app.lighting.named_scenes import Active
from app.service.requests import Apply
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.widgets.basic import STRETCH, clear, row
from app.ui.widgets.choices import Option
from app.ui.widgets.icons import Icon, IconButton
from app.ui.widgets.plain_text import literal
from app.ui.widgets.scene_menu import SceneMenu, scene_icon

MOST_CHIPS = 12
LONGEST_NAME = 18
SPACING = 2
EDITED = " •"


class SceneRow(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._shown: object = None
        self._chips: dict[str, Option] = {}
        menu, self._more = SceneMenu(actions, self), IconButton(Icon.UNFOLDED, "All scenes")
        self._more.setMenu(menu)
        self._save = IconButton(Icon.PLUS, "Save this scene")
        self._save.clicked.connect(menu.dialogs.save)
        self._row = row(spacing=SPACING)
        layout = row(self._row, self._more, self._save, STRETCH, spacing=SPACING)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, super().minimumSizeHint().height())

    def draw(self, now: Snapshot) -> None:
        report, scenes = now.report, now.scenes.scenes
        if (
            shown := (
                report.active,
                report.shown.palette,
                report.revision is None,
                scenes,
                now.wallpaper.picture,
            )
        ) == self._shown:
            return
        self._shown = shown
        current = report.active.name if report.active else ""
        names = [name for place, name in enumerate(scenes) if place < MOST_CHIPS or name == current]
        if names != list(self._chips):
            self._make_chips(names)
        for name, chip in self._chips.items():
            _show(chip, name, edited=report.active == Active(name, edited=True))
            chip.setIcon(scene_icon(name, now))
            chip.setChecked(name == current)
        self._save.setEnabled(now.report.revision is not None)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _make_chips(self, names: list[str]) -> None:
        clear(self._row)
        self._chips = {}
        for name in names:
            chip = self._chips[name] = Option("", "chip")
            chip.clicked.connect(partial(self._actions.send, Apply(scene=name)))
            self._row.addWidget(chip)
        for first, second in pairwise((*self._chips.values(), self._more, self._save)):
            QWidget.setTabOrder(first, second)

    def _fit(self) -> None:
        """The scene in force gets its room first."""
        room = self.width() - self._more.width() - self._save.width()
        room -= 2 * SPACING
        for chip in sorted(self._chips.values(), key=lambda chip: not chip.isChecked()):
            room -= chip.sizeHint().width() + SPACING
            chip.setVisible(room >= 0)


def _show(chip: Option, name: str, edited: bool) -> None:
    text = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 7]}…{name[-6:]}"
    chip.setText(literal(f" {text}{EDITED if edited else ''}"))  # Qt leaves no room after a button's icon
    chip.setAccessibleName(str(Active(name, edited)))
    chip.setToolTip("Edited since you chose it. Press + to save it." if edited else "")
