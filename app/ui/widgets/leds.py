"""Draws LEDs as the eye would see them, so that equal bytes look equal."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from app.colour.led import Calibration, as_seen, split_leds
from app.lighting.report import Layout
from app.ui.widgets.theme import DARK, theme

UNLIT = "#2a2d38"
SMALLEST_DOT = 6
LARGEST_PITCH = 15
INSET = 5


@lru_cache(maxsize=2048)
def glow_colour(duty: bytes, calibration: Calibration) -> QColor:
    return QColor(as_seen(duty, calibration) if any(duty) else UNLIT)


def draw_dot(painter: QPainter, centre: QPointF, radius: float, colour: QColor) -> None:
    halo = QColor(colour)
    halo.setAlpha(60)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(halo)
    painter.drawEllipse(centre, radius * 1.45, radius * 1.45)
    painter.setBrush(colour)
    painter.drawEllipse(centre, radius, radius)


def led_cells(area: QRectF, layout: Layout, count: int) -> dict[int, QRectF]:
    """Where each LED is drawn."""
    inner = area.adjusted(INSET, INSET - 1, -INSET, 1 - INSET)
    if layout.matrix:
        width, height = inner.width() / max(len(layout.matrix[0]), 1), inner.height() / len(layout.matrix)
        return {
            led: QRectF(inner.left() + x * width, inner.top() + y * height, width, height)
            for y, line in enumerate(layout.matrix)
            for x, led in enumerate(line)
            if led is not None and led < count
        }
    pitch = min(LARGEST_PITCH, inner.width() / max(count, 1))
    return {
        led: QRectF(inner.left() + led * pitch, inner.top(), pitch, inner.height()) for led in range(count)
    }


def draw_leds(
    painter: QPainter, area: QRectF, layout: Layout, frame: bytes, marked: Collection[int] = ()
) -> None:
    colours = [glow_colour(led, layout.calibration) for led in split_leds(frame)]
    if not colours:
        return
    pitch = min(LARGEST_PITCH, (area.width() - 2 * INSET) / len(colours))
    well = (
        area if layout.matrix else QRectF(area.x(), area.y(), pitch * len(colours) + 2 * INSET, area.height())
    )
    radius = 6 if layout.matrix else area.height() / 2
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme().well))
    painter.drawRoundedRect(well, radius, radius)
    if not layout.matrix and pitch < SMALLEST_DOT:
        _draw_bar(painter, well, colours=colours, marked=marked, pitch=pitch)
        return
    for led, cell in led_cells(area, layout, len(colours)).items():
        size = min(cell.width() * 0.36, 4.6)
        if layout.matrix:
            painter.setPen(QPen(Qt.GlobalColor.white, 1.4) if led in marked else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(colours[led])
            painter.drawRoundedRect(cell.adjusted(0.8, 0.8, -0.8, -0.8), 1.5, 1.5)
        else:
            draw_dot(painter, cell.center(), size, colours[led])
            if led in marked:
                _mark(painter, well, cell.left(), cell.width())


def _draw_bar(
    painter: QPainter, well: QRectF, colours: Sequence[QColor], marked: Collection[int], pitch: float
) -> None:
    """Too many LEDs for dots: each is a sliver of one bar."""
    line = QImage(len(colours), 1, QImage.Format.Format_RGB32)
    for led, colour in enumerate(colours):
        line.setPixelColor(led, 0, colour)
    bar = QRectF(well.left() + INSET, well.center().y() - 3.5, pitch * len(colours), 7)
    painter.drawImage(bar, line)
    if pitch >= 3:
        for led in range(1, len(colours)):
            painter.fillRect(QRectF(bar.left() + led * pitch - 0.5, bar.top(), 1, 7), QColor(theme().well))
    for left in {int(led * pitch) for led in marked}:
        _mark(painter, well, bar.left() + left, max(pitch + 1, 2))


def _mark(painter: QPainter, well: QRectF, left: float, width: float) -> None:
    for top in (well.top() + 1, well.bottom() - 3):
        painter.fillRect(QRectF(left, top, width, 2), QColor(DARK.warning))


def differing(target: bytes, reported: bytes) -> set[int]:
    pairs = zip(split_leds(target), split_leds(reported), strict=False)
    return {led for led, (ours, theirs) in enumerate(pairs) if ours != theirs}
