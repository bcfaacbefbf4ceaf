"""The tray icon: a ring of LEDs in the palette, with a badge for drift and another for no connection."""

from enum import Enum, auto
from math import cos, sin, tau

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap, QPolygonF

from app.colour.led import Calibration, as_seen, split_leds
from app.lighting.report import Report
from app.lighting.spread import Tone, spread
from app.ui.widgets.leds import draw_dot
from app.ui.widgets.theme import DARK

SIZE = 64
LEDS = 8
IDLE = ("#8a90a3",) * LEDS
CROSS = ((39, 39, 52, 52), (52, 39, 39, 52))
BARS = ((41, 40, 41, 51), (50, 40, 50, 51))


class Badge(Enum):
    DRIFT = auto()
    OFFLINE = auto()
    PAUSED = auto()


def icon_inputs(report: Report) -> tuple[tuple[str, ...], Badge | None]:
    """The ring's colours and the badge."""
    scene, colours = report.shown, IDLE
    if scene.palette and scene.power and report.protocol:
        tone = Tone(
            brightness=100, warmth=scene.warmth, saturation=scene.saturation, calibration=Calibration()
        )
        frame = spread(scene.palette, LEDS, tone, ring=True)
        colours = tuple(as_seen(led, Calibration()) for led in split_leds(frame))
    if report.protocol is None:
        return colours, Badge.OFFLINE if report.problem else None
    if report.alarming:
        return colours, Badge.DRIFT
    return colours, Badge.PAUSED if report.paused else None


def draw_icon(colours: tuple[str, ...], badge: Badge | None) -> QIcon:
    picture = QPixmap(SIZE, SIZE)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(DARK.well))
        painter.drawEllipse(0, 0, SIZE, SIZE)
        for led, colour in enumerate(colours):
            angle = tau * led / LEDS
            draw_dot(painter, QPointF(32 + 21 * sin(angle), 32 - 21 * cos(angle)), 7, QColor(colour))
        painter.setPen(QPen(QColor(DARK.well), 4, j=Qt.PenJoinStyle.RoundJoin))
        if badge is Badge.DRIFT:
            painter.setBrush(QColor(DARK.warning))
            painter.drawPolygon(QPolygonF([QPointF(43, 25), QPointF(63, 62), QPointF(23, 62)]))
            painter.drawLine(43, 40, 43, 50)
            painter.drawPoint(43, 56)
        elif badge:
            painter.setBrush(QColor(DARK.bad if badge is Badge.OFFLINE else DARK.text))
            painter.drawEllipse(QRectF(29, 29, 33, 33))
            for line in CROSS if badge is Badge.OFFLINE else BARS:
                painter.drawLine(*line)
    return QIcon(picture)
