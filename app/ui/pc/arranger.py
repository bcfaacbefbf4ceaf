"""The picture in which figures are dragged about."""

from enum import Enum, auto

from PySide6.QtCore import QLineF, QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen

from app.lighting.places import Place
from app.lighting.refs import Ref
from app.ui.pc import moves
from app.ui.pc.figures import Figure, figure_at
from app.ui.pc.marks import draw_ring
from app.ui.pc.picture import Picture
from app.ui.widgets.theme import DARK

HANDLE = 1.3
NUDGES = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
LONG_NUDGE = 5


class Grip(Enum):
    BODY = auto()
    START = auto()
    END = auto()


class Arranger(Picture):
    picked = Signal(Ref)
    placed = Signal(Place)  # where the current figure is now
    dropped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.current_ref: Ref | None = None
        self._held: tuple[Grip, QPointF, Place] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAccessibleName("Picture of your PC: arrows move the chosen light, and further with Shift")

    @property
    def current(self) -> Figure | None:
        return next((figure for figure in self.figures if figure.ref == self.current_ref), None)

    @property
    def dragging(self) -> bool:
        return self._held is not None

    def _grip_at(self, point: QPointF) -> tuple[Figure, Grip] | None:
        if figure := self.current:
            for grip, end in ((Grip.START, figure.place.start), (Grip.END, figure.place.end)):
                if QLineF(point, QPointF(*end)).length() < HANDLE * 1.5:
                    return figure, grip
        figure = figure_at(self.figures, point)
        return (figure, Grip.BODY) if figure else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.point_at(event.position())
        if event.button() == Qt.MouseButton.LeftButton and (found := self._grip_at(point)):
            figure, grip = found
            self.picked.emit(figure.ref)
            self._held = grip, point, figure.place

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.point_at(event.position())
        if self._held is None:
            self._show_grip(point)
            return
        grip, pressed, place = self._held
        if grip is Grip.BODY:
            self.placed.emit(
                moves.moved(place, round(point.x() - pressed.x()), round(point.y() - pressed.y()))
            )
        else:
            self.placed.emit(moves.with_end_at(place, (point.x(), point.y()), start=grip is Grip.START))

    def _show_grip(self, point: QPointF) -> None:
        if found := self._grip_at(point):
            self.setCursor(
                Qt.CursorShape.SizeAllCursor if found[1] is Grip.BODY else Qt.CursorShape.CrossCursor
            )
        else:
            self.unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        self.dropped.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (figure := self.current) and event.key() in NUDGES:
            step = LONG_NUDGE if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            right, down = NUDGES[Qt.Key(event.key())]
            self.placed.emit(moves.moved(figure.place, right * step, down * step))
        else:
            super().keyPressEvent(event)

    def draw_over(self, painter: QPainter) -> None:
        if not (figure := self.current):
            return
        draw_ring(painter, figure.outline(0.9), DARK.accent if self.hasFocus() else DARK.text)
        ends = [figure.place.start, figure.place.end]
        if figure.leds[0] > figure.leds[-1]:
            ends.reverse()
        painter.setPen(QPen(QColor(DARK.text), 0.4))
        for end, fill in zip(ends, (DARK.text, DARK.well), strict=True):
            painter.setBrush(QColor(fill))
            painter.drawEllipse(QPointF(*end), HANDLE, HANDLE)
