"""The menu of named scenes, for the tray and the window."""

from collections.abc import Sequence
from functools import lru_cache, partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QLinearGradient, QPainter, QPixmap
from PySide6.QtWidgets import QMenu, QWidget

from app.service.requests import Apply, Scenes
from app.ui.actions import Actions
from app.ui.widgets.plain_text import literal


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
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(gradient(colours, 48))
            painter.drawEllipse(2, 2, 44, 44)
    return QIcon(picture)


class SceneMenu(QMenu):
    def __init__(self, actions: Actions, parent: QWidget | None = None) -> None:
        super().__init__("Scenes", parent)
        self._actions = actions
        self._deleting = QMenu("Delete", self)
        self.aboutToShow.connect(lambda: actions.attempt(self._fill))
        self.addAction("…")  # some trays hide a menu that starts empty

    def _fill(self) -> None:
        send, service = self._actions.send, self._actions.service
        self.clear()
        self._deleting.clear()
        for name, scene in service.scenes.all_named().items():
            self.addAction(palette_icon(scene.palette), literal(name), partial(send, Apply(scene=name)))
        for name in service.scenes.saved.all():
            self._deleting.addAction(literal(name), partial(send, Scenes(delete=name)))
        self.addSeparator()
        self.addAction("Save this scene…", self._ask_name).setEnabled(service.scenes.current is not None)
        if not self._deleting.isEmpty():
            self.addMenu(self._deleting)

    def _ask_name(self) -> None:
        from PySide6.QtWidgets import QInputDialog  # PySide builds a class when it is first imported

        self._dialog = QInputDialog()
        self._dialog.setWindowTitle("Save this scene")
        self._dialog.setLabelText("Name")
        self._dialog.textValueSelected.connect(lambda name: self._actions.send(Scenes(save=name or " ")))
        self._dialog.open()
