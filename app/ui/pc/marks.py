"""Rings and badges around figures. Colour is the data, so each state has a glyph as well."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from app.lighting.report import State
from app.ui.pc.figures import Figure
from app.ui.pc.lights import Light
from app.ui.widgets.theme import DARK  # the picture is dark in both themes

BADGE = 15  # pixels
EFFECT_GLYPH = "≈"


def draw_ring(painter: QPainter, outline: QPainterPath, colour: str, *, dashed: bool = False) -> None:
    pen = QPen(QColor(colour), 1.2 if dashed else 1.8)
    pen.setCosmetic(True)
    if dashed:
        pen.setDashPattern([3, 3])
    painter.strokePath(outline, pen)


def draw_flag(painter: QPainter, figure: Figure, light: Light) -> None:
    if light.flag:
        colour, glyph = DARK.of_state(light.flag), light.flag.glyph
    elif light.effect:
        colour, glyph = DARK.muted, EFFECT_GLYPH
    else:
        return
    outline = figure.outline(0.9)
    if light.flag or not light.colours:
        draw_ring(painter, outline, colour, dashed=light.flag is not State.DRIFTED)
    corner = outline.boundingRect().topRight() + QPointF(-1, 1)
    size = min(BADGE, painter.transform().m11() * 5)
    badge = QRectF(0, 0, size, size)
    badge.moveCenter(painter.transform().map(corner))
    painter.save()
    painter.resetTransform()
    painter.setPen(QPen(QColor(DARK.well), 1.5))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(badge)
    font = painter.font()
    font.setPixelSize(max(1, round(size * 0.62)))
    font.setBold(True)
    painter.setFont(font)
    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, glyph)
    painter.restore()
