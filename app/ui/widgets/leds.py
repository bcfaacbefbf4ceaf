"""Draws LEDs as the eye would see them, so that equal bytes look equal."""

import math
from collections.abc import Collection
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPixmap

from app.colour.led import Calibration, as_seen, split_leds
from app.lighting.report import Layout
from app.ui.widgets.theme import DARK

UNLIT = "#2a2d38"
SMALLEST_DOT = 6
LARGEST_PITCH = 15
INSET = 5
HALO = 60
DIMMING = QColor(24, 26, 34, 170)
DARK_LED = bytes(3)
Matrix = tuple[tuple[int | None, ...], ...]


@lru_cache(maxsize=2048)
def glow_colour(duty: bytes, calibration: Calibration) -> QColor:
    return QColor(as_seen(duty, calibration) if any(duty) else UNLIT)


def draw_dot(painter: QPainter, centre: QPointF, radius: float, colour: QColor) -> None:
    halo = QColor(colour)
    halo.setAlpha(HALO)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(halo)
    painter.drawEllipse(centre, radius * 1.45, radius * 1.45)
    painter.setBrush(colour)
    painter.drawEllipse(centre, radius, radius)


def led_cells(area: QRectF, matrix: Matrix, count: int) -> dict[int, QRectF]:
    """Where each LED is drawn."""
    inner = _lit_area(area, matrix, count)
    grid = matrix or (tuple(range(count)),)
    width, height = inner.width() / max(len(grid[0]), 1), inner.height() / len(grid)
    return {
        led: QRectF(inner.left() + x * width, inner.top() + y * height, width, height)
        for y, line in enumerate(grid)
        for x, led in enumerate(line)
        if led is not None and led < count
    }


def draw_leds(
    painter: QPainter,
    area: QRectF,
    layout: Layout,
    frame: bytes,
    *,
    marked: Collection[int] = (),
    dimmed: bool = False,
) -> None:
    """One pixel for each LED, stretched, and seen through a stencil: cheap enough for lights that move."""
    count, matrix = len(frame) // 3, layout.matrix
    if not count or area.width() <= 2 * INSET or (matrix and not matrix[0]):
        return
    area = QRectF(area.toRect())
    pixels, columns, lines = _pixels(frame, layout.calibration), count, 1
    if matrix:
        leds, columns, lines = split_leds(pixels), len(matrix[0]), len(matrix)
        pixels = b"".join(
            [DARK_LED if led is None or led >= count else leds[led] for on in matrix for led in on]
        )
    image = QImage(
        pixels.ljust(3 * columns * lines), columns, lines, 3 * columns, QImage.Format.Format_RGB888
    )
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)  # neighbours must not mix
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawImage(_lit_area(area, matrix, count), image.convertToFormat(QImage.Format.Format_RGB32))
    if dimmed:
        painter.fillRect(_lit_area(area, matrix, count), DIMMING)
    ratio = painter.device().devicePixelRatioF()
    painter.drawPixmap(area.topLeft(), _stencil(area.width(), area.height(), matrix, count, ratio))
    if marked:
        _mark(painter, area, matrix, count, marked)


def forget_drawings() -> None:
    for cached in (as_seen, glow_colour, _stencil):
        cached.cache_clear()


def _lit_area(area: QRectF, matrix: Matrix, count: int) -> QRectF:
    inner = area.adjusted(INSET, INSET - 1, -INSET, 1 - INSET)
    if not matrix:
        inner.setWidth(min(inner.width(), LARGEST_PITCH * count))
    return inner


@lru_cache(maxsize=32)
def _channel_tables(calibration: Calibration) -> tuple[bytes, ...]:
    greys = b"".join(bytes.fromhex(as_seen(bytes([duty] * 3), calibration)[1:]) for duty in range(256))
    return tuple(greys[channel::3] for channel in range(3))


def _pixels(frame: bytes, calibration: Calibration) -> bytes:
    seen = bytearray(len(frame))
    for channel, table in enumerate(_channel_tables(calibration)):
        seen[channel::3] = frame[calibration.order.index("RGB"[channel]) :: 3].translate(table)
    if DARK_LED not in seen:
        return bytes(seen)
    unlit = bytes.fromhex(UNLIT[1:])
    return b"".join([unlit if led == DARK_LED else led for led in split_leds(bytes(seen))])


@lru_cache(maxsize=64)
def _stencil(width: float, height: float, matrix: Matrix, count: int, ratio: float) -> QPixmap:
    """The dark well, with a hole for each LED, or one slot where they are too many for dots."""
    area = QRectF(0, 0, width, height)
    inner = _lit_area(area, matrix, count)
    stencil = QPixmap(math.ceil(width * ratio), math.ceil(height * ratio))
    stencil.setDevicePixelRatio(ratio)
    stencil.fill(Qt.GlobalColor.transparent)
    with QPainter(stencil) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(DARK.well))
        radius = 7 if matrix else height / 2
        painter.drawRoundedRect(QRectF(0, 0, inner.right() + INSET, height), radius, radius)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
        if not matrix and inner.width() / count < SMALLEST_DOT:
            for inset, strength in ((0.5, HALO), (2.5, 255)):
                slot = inner.adjusted(0.5, inset, -0.5, -inset)
                painter.setBrush(QColor(0, 0, 0, strength))
                painter.drawRoundedRect(slot, slot.height() / 2, slot.height() / 2)
            return stencil
        for cell in led_cells(area, matrix, count).values():
            if matrix:
                painter.drawRoundedRect(cell.adjusted(0.9, 0.9, -0.9, -0.9), 1.5, 1.5)
            else:
                draw_dot(painter, cell.center(), min(cell.width() * 0.36, 4.2), QColor(0, 0, 0))
    return stencil


def _mark(painter: QPainter, area: QRectF, matrix: Matrix, count: int, marked: Collection[int]) -> None:
    if matrix:
        cells = led_cells(area, matrix, count)
        painter.setPen(QPen(Qt.GlobalColor.white, 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRects([cells[led].adjusted(0.8, 0.8, -0.8, -0.8) for led in marked if led in cells])
        return
    inner, warning = _lit_area(area, matrix, count), QColor(DARK.warning)
    pitch = inner.width() / count
    firsts = sorted(led for led in marked if led - 1 not in marked)
    lasts = sorted(led for led in marked if led + 1 not in marked)
    for first, last in zip(firsts, lasts, strict=True):
        left, width = inner.left() + first * pitch, max((last + 1 - first) * pitch, 2)
        for top in (area.top() + 1, area.bottom() - 3):
            painter.fillRect(QRectF(left, top, width, 2), warning)


def differing(target: bytes, reported: bytes) -> set[int]:
    pairs = zip(split_leds(target), split_leds(reported), strict=False)
    return {led for led, (ours, theirs) in enumerate(pairs) if ours != theirs}
