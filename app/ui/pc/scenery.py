"""All in the picture that gives no light: the desk, the case and each device's body."""

from collections.abc import Sequence
from math import dist

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainter, QPainterPath, QPen, QRadialGradient

from app.lighting.places import RING
from app.ui.pc.figures import BAR, RIM_INSIDE, RIM_OUTSIDE, Figure

DESK = 76.5
CASE = QRectF(5, 0.6, 93, 74.6)
BOARD = QRectF(23, 20.5, 53.5, 42)
EDGE, METAL, PLASTIC, UNLIT = "#2e3342", "#191c26", "#0b0c11", "#20232e"
BLADES = 7
MOST_KEYS = 600  # a denser grid is drawn as one picture


def draw_behind(painter: QPainter, room: QRectF, figures: Sequence[Figure]) -> None:
    """`room` is all that shows, which may be wider or taller than the picture."""
    painter.fillRect(room, _fading(room, "#090a0f", "#10121a"))
    desk = QRectF(room.left(), DESK, room.width(), room.bottom() - DESK)
    painter.fillRect(desk, _fading(desk, "#191b24", "#0e0f15"))
    painter.fillRect(QRectF(desk.left(), DESK, desk.width(), 0.25), QColor(EDGE))
    for left in (CASE.left() + 6, CASE.right() - 16):
        _slab(painter, QRectF(left, CASE.bottom() - 1, 10, DESK - CASE.bottom() + 1), PLASTIC, corner=0.6)
    _slab(painter, CASE, _fading(CASE, "#12141c", "#0c0d13"), corner=2.6, edge="#3a4053")
    _draw_board(painter)
    _draw_mice(painter, figures)
    for figure in figures:
        painter.save()
        _draw_body(painter, figure)
        painter.restore()


def draw_in_front(painter: QPainter, figures: Sequence[Figure]) -> None:
    """What stands between the light and the eye: blades, hubs and the gaps between keys.

    `figures` come largest first, so that a small one can show through a large one.
    """
    painter.setPen(Qt.PenStyle.NoPen)
    for figure in figures:
        painter.save()
        painter.setTransform(figure.axes(), combine=True)
        _clear_the_view(painter, figure)
        for fan in range(figure.fans):
            centre = QPointF((fan + 0.5) * figure.fan_width, 0)
            _draw_fan_face(painter, centre, figure.fan_width, is_pump=_is_pump(figure, figures))
        if figure.is_grid and len(figure.leds) <= MOST_KEYS:
            painter.fillPath(_between_keys(figure), QColor(8, 9, 13, 205))
        painter.restore()


def _clear_the_view(painter: QPainter, figure: Figure) -> None:
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
    painter.setBrush(Qt.GlobalColor.black)
    for fan in range(figure.fans):
        radius = figure.fan_width * RIM_OUTSIDE
        painter.drawEllipse(QPointF((fan + 0.5) * figure.fan_width, 0), radius, radius)
    if not figure.fans:
        painter.drawRoundedRect(figure.body(), BAR / 2, BAR / 2)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)


def _is_pump(figure: Figure, figures: Sequence[Figure]) -> bool:
    """A lone ring with another light at its centre, which a hub would hide."""
    centre = figure.place.at(0.5)
    return figure.fans == 1 and any(
        other.length < figure.length and dist(other.place.at(0.5), centre) < figure.length / 6
        for other in figures
    )


def _draw_board(painter: QPainter) -> None:
    _slab(painter, BOARD, "#13161f", corner=1.2, edge="#20242f")
    for sink in (QRectF(24, 22, 3.6, 24), QRectF(29, 21.5, 18, 2.6), QRectF(62, 49.5, 12, 9)):
        _slab(painter, sink, METAL, corner=0.7, edge="#222632")
    _slab(painter, QRectF(32, 29, 12, 12), METAL, corner=1, edge="#262b38")
    for top in (51.5, 59):
        _slab(painter, QRectF(27, top, 30, 1.1), PLASTIC, corner=0.4, edge="#20242f")


def _draw_mice(painter: QPainter, figures: Sequence[Figure]) -> None:
    """One body for each, around its first light."""
    mice = {figure.ref.device: figure for figure in reversed(figures) if figure.kind == "mouse"}
    for figure in mice.values():
        x, y = figure.place.at(0.5)
        _slab(painter, QRectF(x - 4.5, y - 9.5, 9, 15), METAL, corner=4.5)
        painter.drawLine(QPointF(x, y - 9.5), QPointF(x, y - 4))


def _draw_body(painter: QPainter, figure: Figure) -> None:
    if figure.is_grid:
        painter.setPen(QPen(QColor(EDGE), 0.3))
        painter.setBrush(QColor(METAL))
        painter.drawPath(figure.outline())
        return
    painter.setTransform(figure.axes(), combine=True)
    body = figure.body()
    for fan in range(figure.fans):
        width = figure.fan_width
        frame = QRectF(fan * width, -width / 2, width, width).adjusted(0.2, 0.2, -0.2, -0.2)
        _slab(painter, frame, METAL, corner=width / 8)
        painter.setPen(QPen(QColor(UNLIT), width / 14))
        painter.setBrush(QColor(PLASTIC))
        painter.drawEllipse(frame.center(), width * RING / 2, width * RING / 2)
    if figure.fans:
        return
    if figure.kind == "ram":
        _slab(painter, body.adjusted(-0.9, -0.6, 0.9, 0.6), METAL, corner=0.6)
    elif figure.kind == "gpu":
        _slab(painter, body.adjusted(-2, -1.6, 2, 1.6), METAL, corner=1.2)
    _slab(painter, body, UNLIT, corner=body.height() / 2, edge=UNLIT)


def _draw_fan_face(painter: QPainter, centre: QPointF, width: float, *, is_pump: bool) -> None:
    painter.save()
    painter.translate(centre)
    painter.scale(width, width)
    shade = QRadialGradient(QPointF(), RIM_INSIDE)
    shade.setColorAt(0.3, QColor(6, 7, 11, 250 if is_pump else 175))
    shade.setColorAt(1, QColor(6, 7, 11, 200 if is_pump else 85))
    painter.setBrush(shade)
    painter.drawEllipse(QPointF(), RIM_INSIDE, RIM_INSIDE)
    if not is_pump:
        _draw_rotor(painter)
    painter.restore()


def _draw_rotor(painter: QPainter) -> None:
    blade = QPainterPath(QPointF(0.08, -0.03))
    blade.quadTo(0.22, -0.09, 0.345, 0.02)
    blade.quadTo(0.335, 0.11, 0.295, 0.18)
    blade.quadTo(0.2, 0.05, 0.07, 0.05)
    for _ in range(BLADES):
        painter.fillPath(blade, QColor(6, 7, 11, 125))
        painter.rotate(360 / BLADES)
    painter.setBrush(QColor(PLASTIC))
    painter.drawEllipse(QPointF(), 0.125, 0.125)


def _between_keys(figure: Figure) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(figure.body().adjusted(-0.1, -0.1, 0.1, 0.1), 0.3, 0.3)
    for y, line in enumerate(figure.matrix):
        for x, led in enumerate(line):
            if led is not None:
                path.addRoundedRect(QRectF(x + 0.12, y + 0.12, 0.76, 0.76), 0.18, 0.18)
    return path


def _slab(painter: QPainter, box: QRectF, fill: str | QBrush, *, corner: float, edge: str = EDGE) -> None:
    painter.setPen(QPen(QColor(edge), 0.3))
    painter.setBrush(QColor(fill) if isinstance(fill, str) else fill)
    painter.drawRoundedRect(box, corner, corner)


def _fading(box: QRectF, top: str, bottom: str) -> QBrush:
    gradient = QLinearGradient(box.topLeft(), box.bottomLeft())
    gradient.setColorAt(0, top)
    gradient.setColorAt(1, bottom)
    return QBrush(gradient)
