"""The tray's choices. They are ticked items, as most trays cannot hold a slider."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from app.lighting.change import Change
from app.lighting.scene import Scene
from app.lighting.styles import Motion
from app.ui.actions import Actions

BRIGHTNESSES = (100, 75, 50, 25, 10)


class BrightnessMenu(QMenu):
    def __init__(self, actions: Actions, parent: QMenu) -> None:
        super().__init__("Brightness", parent)
        self._items = {
            level: _item(self, f"{level}%", actions, Change(brightness=level)) for level in BRIGHTNESSES
        }

    def show_scene(self, scene: Scene) -> None:
        self.setTitle(f"Brightness: {scene.brightness}%")
        for level, item in self._items.items():
            item.setChecked(level == scene.brightness)


class MotionMenu(QMenu):
    def __init__(self, actions: Actions, parent: QMenu) -> None:
        super().__init__("Motion", parent)
        self._items = {
            motion: _item(self, _word(motion), actions, Change(motion=motion)) for motion in Motion
        }

    def show_scene(self, scene: Scene) -> None:
        self.setTitle(f"Motion: {_word(scene.motion)}")
        for motion, item in self._items.items():
            item.setChecked(motion is scene.motion)


def _word(motion: Motion) -> str:
    return "Still" if motion is Motion.NONE else motion.capitalize()


def _item(menu: QMenu, text: str, actions: Actions, change: Change) -> QAction:
    item = menu.addAction(text, partial(actions.change, change))
    item.setCheckable(True)
    item.triggered.connect(actions.stale)  # choosing it again would leave it unticked
    return item
