"""Draws light. A figure costs the same however many LEDs it has, as only some of them are sampled."""

from collections.abc import Sequence
from functools import lru_cache
from math import atan2, tau

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QLinearGradient, QPainter, QTransform

from app.ui.pc.figures import BAR, RIM_OUTSIDE, Figure

RING_SAMPLES, BAR_SAMPLES = 16, 48
GRID_SAMPLES = 32  # each way
DISC = 12  # pixels across, before it is stretched
BLOOM_PIXELS = 72
NO_KEY = bytes(4)
SMOOTH = Qt.TransformationMode.SmoothTransformation
STRETCHED = Qt.AspectRatioMode.IgnoreAspectRatio


def draw_light(painter: QPainter, figure: Figure, colours: bytes) -> None:
    if len(colours) < 3 * (max(figure.leds[0], figure.leds[-1]) + 1):
        return
    painter.save()
    painter.setTransform(figure.axes(), combine=True)
    if figure.fans:
        _draw_fans(painter, figure, colours)
    elif figure.is_grid:
        _draw_grid(painter, figure, colours)
    else:
        _draw_bar(painter, figure, colours)
    painter.restore()


def bloom_of(lights: QImage) -> QImage:
    """The haze that these lights throw. Shrinking and stretching is a blur that costs almost nothing."""
    near = lights.scaledToHeight(BLOOM_PIXELS, SMOOTH)
    near.setDevicePixelRatio(1)
    bloom = QImage(near.size(), QImage.Format.Format_RGB32)
    bloom.fill(Qt.GlobalColor.black)
    with QPainter(bloom) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Plus)
        for shrink, strength in ((2, 0.35), (5, 0.45), (10, 0.55)):
            far = near.scaled(near.size() / shrink, STRETCHED, SMOOTH)
            half_way = far.scaled(far.size() * 1.6, STRETCHED, SMOOTH)  # or the stretch shows its squares
            painter.setOpacity(strength)
            painter.drawImage(0, 0, half_way.scaled(near.size(), STRETCHED, SMOOTH))
    return bloom


def _draw_fans(painter: QPainter, figure: Figure, colours: bytes) -> None:
    """Each is a whole disc, which the scenery in front dims inside its rim."""
    width, leds, fans = figure.fan_width, figure.leds, figure.fans
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setPen(Qt.PenStyle.NoPen)
    for fan in range(fans):
        samples = _sampled(leds[fan * len(leds) // fans : (fan + 1) * len(leds) // fans], RING_SAMPLES)
        ring = [colours[led * 3 : led * 3 + 3] for led in samples]
        pixels = b"".join([ring[led] for led in _nearest_leds(len(ring))])
        brush = QBrush(QImage(pixels, DISC, DISC, QImage.Format.Format_RGB888).copy())
        brush.setTransform(QTransform().translate(fan * width, -width / 2).scale(width / DISC, width / DISC))
        painter.setBrush(brush)
        painter.drawEllipse(QPointF((fan + 0.5) * width, 0), width * RIM_OUTSIDE, width * RIM_OUTSIDE)


@lru_cache(maxsize=RING_SAMPLES)
def _nearest_leds(leds: int) -> tuple[int, ...]:
    """For each pixel of a disc. Stretching so few is far cheaper than a conical gradient."""
    middle = (DISC - 1) / 2
    turns = (atan2(middle - y, middle - x) / tau for y in range(DISC) for x in range(DISC))
    return tuple(round(turn * leds) % leds for turn in turns)


def _draw_bar(painter: QPainter, figure: Figure, colours: bytes) -> None:
    samples = _sampled(figure.leds, BAR_SAMPLES)
    gradient = QLinearGradient(0, 0, max(figure.length, BAR), 0)
    for step, led in enumerate(samples):
        gradient.setColorAt(step / max(len(samples) - 1, 1), _colour(colours, led))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(gradient)
    painter.drawRoundedRect(figure.body(), BAR / 2, BAR / 2)


def _draw_grid(painter: QPainter, figure: Figure, colours: bytes) -> None:
    def pixel(key: int | None) -> bytes:
        if key is None or key >= len(figure.leds):
            return NO_KEY
        start = figure.leds[key] * 3
        return colours[start : start + 3] + b"\xff"

    rows, columns = (_sampled(range(len(each)), GRID_SAMPLES) for each in (figure.matrix, figure.matrix[0]))
    pixels = b"".join([pixel(figure.matrix[y][x]) for y in rows for x in columns])
    image = QImage(pixels, len(columns), len(rows), QImage.Format.Format_RGBA8888)
    painter.drawImage(figure.body(), image, QRect(0, 0, len(columns), len(rows)))


def _sampled(leds: Sequence[int], most: int) -> Sequence[int]:
    if len(leds) <= most:
        return leds
    return [leds[step * (len(leds) - 1) // (most - 1)] for step in range(most)]


def _colour(colours: bytes, led: int) -> QColor:
    return QColor.fromRgb(int.from_bytes(colours[led * 3 : led * 3 + 3], "big"))
