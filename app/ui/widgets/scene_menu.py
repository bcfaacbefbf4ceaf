"""The menu of named scenes, for the tray and the window."""

from collections.abc import Sequence
from functools import lru_cache, partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QLinearGradient, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QInputDialog, QMenu, QMessageBox, QWidget

from app.service.requests import Apply, DeleteScene, RecoverScene, SaveScene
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
            painter.setPen(QPen(QColor(128, 128, 128, 80), 3))  # so that white shows on white
            painter.setBrush(gradient(colours, 48))
            painter.drawEllipse(2, 2, 44, 44)
    return QIcon(picture)


class SceneMenu(QMenu):
    def __init__(self, actions: Actions, parent: QWidget | None = None) -> None:
        super().__init__("Scenes", parent)
        self._actions = actions
        self._deleting, self._recovering = QMenu("Delete", self), QMenu("Recover", self)
        self.aboutToShow.connect(self._fill)
        self.addAction("…")  # some trays hide a menu that starts empty

    def _fill(self) -> None:
        send, now = self._actions.send, self._actions.now
        for menu in (self, self._deleting, self._recovering):
            menu.clear()
        for name, scene in now.scenes.scenes.items():
            self.addAction(palette_icon(scene.palette), literal(name), partial(send, Apply(scene=name)))
        for name in now.scenes.saved:
            self._deleting.addAction(literal(name), partial(send, DeleteScene(name)))
        for name in now.scenes.recoverable:
            self._recovering.addAction(literal(name), partial(send, RecoverScene(name)))
        self.addSeparator()
        self.addAction("Save this scene…", self.ask_name).setEnabled(now.report.revision is not None)
        for menu in (self._deleting, self._recovering):
            if not menu.isEmpty():
                self.addMenu(menu)

    def ask_name(self) -> None:
        self._naming = QInputDialog()
        self._naming.setWindowTitle("Save this scene")
        self._naming.setLabelText("Name")
        self._naming.textValueSelected.connect(self._save)
        self._naming.open()

    def _save(self, name: str) -> None:
        send, now = self._actions.send, self._actions.now
        if (taken := now.scenes.replaced_by(name, now.report.scene)) is None:
            send(SaveScene(name, may_replace=False))
            return
        question = self._question = QMessageBox(textFormat=Qt.TextFormat.PlainText)
        question.setWindowTitle("Save this scene")
        way_back = "Recover, in the Scenes menu, brings it back"
        if taken not in now.scenes.saved:
            way_back = "It is built in, and comes back if you delete yours"
        question.setText(f"A different scene is already called {taken}. Replace it?\n\n{way_back}.")
        replace = question.addButton("Replace", QMessageBox.ButtonRole.DestructiveRole)
        replace.clicked.connect(lambda: send(SaveScene(name)))
        question.setDefaultButton(question.addButton(QMessageBox.StandardButton.Cancel))
        question.open()
