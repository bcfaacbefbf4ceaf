"""The menu of named scenes, for the tray and the window."""

from collections.abc import Sequence
from functools import lru_cache, partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QLinearGradient, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QMenu, QWidget

from app.lighting.scene import Feed
from app.service.requests import Apply, DeleteScene, RecoverScene
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.widgets.plain_text import literal
from app.ui.widgets.scene_dialogs import SceneDialogs

UNKNOWN = ("#8088a0",)


def gradient(colours: Sequence[str], width: float) -> QLinearGradient:
    blend = QLinearGradient(0, 0, width, 0)
    for index, colour in enumerate(colours):
        blend.setColorAt(index / max(len(colours) - 1, 1), colour)
    return blend


@lru_cache(maxsize=128)
def palette_icon(colours: tuple[str, ...]) -> QIcon:
    picture = QPixmap(48, 48)
    picture.fill(Qt.GlobalColor.transparent)
    if colours:
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(128, 128, 128, 80), 3))  # so that white shows on white
            painter.setBrush(gradient(colours, 48))
            painter.drawEllipse(2, 2, 44, 44)
    return QIcon(picture)


def scene_icon(name: str, now: Snapshot) -> QIcon:
    """A scene that follows something wears its latest colours, where those are known."""
    scene, shown, wallpaper = now.scenes.scenes[name], now.report.shown, now.wallpaper.picture
    if scene.follows is Feed.WALLPAPER and wallpaper:
        return palette_icon(wallpaper.palette)
    return palette_icon(
        shown.palette if scene.follows and scene.follows is shown.follows else scene.palette or UNKNOWN
    )


class SceneMenu(QMenu):
    def __init__(self, actions: Actions, parent: QWidget | None = None) -> None:
        super().__init__("Scenes", parent)
        self._actions, self.dialogs = actions, SceneDialogs(actions)
        self._submenus = QMenu("Rename", self), QMenu("Delete", self), QMenu("Recover", self)
        self.aboutToShow.connect(self._fill)
        self.addAction("…")  # some trays hide a menu that starts empty

    def _fill(self) -> None:
        send, now, dialogs = self._actions.send, self._actions.now, self.dialogs
        renaming, deleting, recovering = self._submenus
        for menu in (self, *self._submenus):
            menu.clear()
        active = now.report.active
        for name in now.scenes.scenes:
            is_active = bool(active and active.name == name)
            text = f"{active} ✔" if is_active else name  # most trays draw either an icon or a tick
            self.addAction(scene_icon(name, now), literal(text), partial(send, Apply(scene=name)))
        for name in now.scenes.saved:
            renaming.addAction(literal(name), partial(dialogs.rename, name))
            deleting.addAction(literal(name), partial(send, DeleteScene(name)))
        for name in now.scenes.recoverable:
            recovering.addAction(literal(name), partial(send, RecoverScene(name)))
        self.addSeparator()
        self.addAction("Save this scene…", dialogs.save).setEnabled(now.report.revision is not None)
        self.addAction("Save what OpenRGB shows…", dialogs.capture).setEnabled(bool(now.report.protocol))
        self.addAction("Save an OpenRGB profile…", lambda: self._actions.run(dialogs.from_profile()))
        for menu in self._submenus:
            if not menu.isEmpty():
                self.addMenu(menu)
