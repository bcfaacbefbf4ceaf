"""Line icons, drawn in the theme's colours so that no font has to have them."""

from enum import Enum

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QPushButton

from app.ui.widgets.theme import theme

GRID = 16


class Icon(Enum):
    """Strokes on a 16 by 16 grid. Each is a start, then lines (2 numbers) and curves (6)."""

    PLUS = "8 3, 8 13; 3 8, 13 8"
    UNDO = "6 2.5, 2.5 6, 6 9.5; 2.5 6, 9.5 6, 15 6 15 13.5 9.5 13.5, 7 13.5"
    REDO = "10 2.5, 13.5 6, 10 9.5; 13.5 6, 6.5 6, 1 6 1 13.5 6.5 13.5, 9 13.5"
    RIGHT = "3 8, 13 8; 9 4, 13 8, 9 12"
    LEFT = "3 8, 13 8; 7 4, 3 8, 7 12"
    UP = "8 3, 8 13; 4 7, 8 3, 12 7"
    DOWN = "8 3, 8 13; 4 9, 8 13, 12 9"
    EACH = "2 4, 6 4; 10 4, 14 4; 2 8, 6 8; 10 8, 14 8; 2 12, 6 12; 10 12, 14 12"
    FOLDED = "6.5 4.5, 10 8, 6.5 11.5"
    UNFOLDED = "4.5 6.5, 8 10, 11.5 6.5"
    PIN = "5.5 2.5, 10.5 2.5; 6.3 2.5, 6.3 6.5, 4 9.5, 12 9.5, 9.7 6.5, 9.7 2.5; 8 9.5, 8 14"


def draw_icon(painter: QPainter, icon: Icon, centre: QPointF, colour: str) -> None:
    path = QPainterPath()
    for stroke in icon.value.split(";"):
        start, *steps = ([float(number) for number in step.split()] for step in stroke.split(","))
        path.moveTo(*start)
        for step in steps:
            if len(step) == 2:
                path.lineTo(*step)
            else:
                path.cubicTo(*step)
    path.translate(centre - QPointF(GRID / 2, GRID / 2))
    pen = QPen(QColor(colour), 1.5, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.strokePath(path, pen)


class IconButton(QPushButton):
    def __init__(self, icon: Icon, name: str, role: str = "icon") -> None:
        super().__init__()
        self._icon = icon
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setProperty("role", role)
        self.setAutoDefault(True)
        self.setFixedWidth(30)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours = theme()
        with QPainter(self) as painter:
            painter.setOpacity(1 if self.isEnabled() else 0.3)
            colour = colours.accent if self.isChecked() else colours.text
            draw_icon(painter, self._icon, self.rect().toRectF().center(), colour)
