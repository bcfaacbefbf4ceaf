"""A button that is a block of one colour."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QPushButton, QSizePolicy

from app.ui.widgets.theme import theme


class ColourBlock(QPushButton):
    def __init__(self, colour: str, size: QSize) -> None:
        super().__init__()
        self._colour, self._size, self._ringed = colour, size, False
        self.setAutoDefault(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_colour(self, colour: str, ringed: bool) -> None:
        self._colour, self._ringed = colour, ringed
        self.update()

    def sizeHint(self) -> QSize:
        return self._size

    def minimumSizeHint(self) -> QSize:
        return QSize(18, self._size.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.rect().toRectF()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._ringed or self.hasFocus():
                painter.setPen(QPen(QColor(theme().text), 1.5))
                painter.drawRoundedRect(area.adjusted(0.75, 0.75, -0.75, -0.75), 10, 10)
            painter.setPen(QColor(128, 128, 128, 70))  # so that white and black show in either theme
            painter.setBrush(QColor(self._colour))
            painter.drawRoundedRect(area.adjusted(3, 3, -3, -3), 8, 8)
