"""A wheel of hue and saturation, worked by the pointer or the arrow keys."""

import math

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QConicalGradient,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QRadialGradient,
)
from PySide6.QtWidgets import QWidget

from app.ui.widgets.theme import theme

RADIUS, RIM = 72, 11
CENTRE = QPointF(RADIUS + RIM, RADIUS + RIM)
KEY_STEPS: dict[int, tuple[float, float]] = {
    Qt.Key.Key_Right: (1 / 72, 0),
    Qt.Key.Key_Left: (-1 / 72, 0),
    Qt.Key.Key_Up: (0, 0.05),
    Qt.Key.Key_Down: (0, -0.05),
}


class ColourWheel(QWidget):
    moved = Signal()
    released = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.hue = self.saturation = 0.0  # each from 0 to 1
        self.held = False
        self.setFixedSize(2 * (RADIUS + RIM), 2 * (RADIUS + RIM))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAccessibleName("Colour wheel")
        self.setAccessibleDescription("Left and Right change the hue. Up and Down change the saturation.")

    def place(self, hue: float, saturation: float) -> None:
        self.hue, self.saturation = hue % 1, min(max(saturation, 0), 1)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.held = event.button() == Qt.MouseButton.LeftButton
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.held:
            way = event.position() - CENTRE
            self.place(math.atan2(-way.y(), way.x()) / math.tau, math.hypot(way.x(), way.y()) / RADIUS)
            self.moved.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.held = False
        self.released.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := KEY_STEPS.get(event.key()):
            self.place(self.hue + step[0], self.saturation + step[1])
            self.moved.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        hues, paling = QConicalGradient(CENTRE, 0), QRadialGradient(CENTRE, RADIUS)
        for sixth in range(7):
            hues.setColorAt(sixth / 6, QColor.fromHsvF(sixth % 6 / 6, 1, 1))
        paling.setColorAt(0, QColor(255, 255, 255))
        paling.setColorAt(1, QColor(255, 255, 255, 0))
        angle = self.hue * math.tau
        knob = CENTRE + QPointF(math.cos(angle), -math.sin(angle)) * (self.saturation * RADIUS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for brush in (hues, paling):
                painter.setBrush(brush)
                painter.drawEllipse(CENTRE, RADIUS, RADIUS)
            if self.hasFocus():
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.setPen(QPen(QColor(theme().accent), 1))
                painter.drawEllipse(CENTRE, RADIUS + 4, RADIUS + 4)
            painter.setBrush(QColor.fromHsvF(self.hue, self.saturation, 1))
            for pen in (QPen(QColor(0, 0, 0, 110), 4.5), QPen(Qt.GlobalColor.white, 2.5)):
                painter.setPen(pen)
                painter.drawEllipse(knob, 8, 8)
