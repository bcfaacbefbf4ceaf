"""The demo's simulated case: what the LEDs physically show, whatever OpenRGB reports."""

from math import cos, sin, tau

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QRadialGradient
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from app.colour.led import Calibration, split_leds
from app.lighting.fixture import Fixture
from app.service.requests import Upset, UpsetDemo
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.widgets.basic import button, card, column, label, named
from app.ui.widgets.leds import UNLIT, draw_dot, glow_colour
from app.ui.widgets.theme import theme

SIDE = 200


class DemoCard(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()

        def upsets(text: str, how: Upset) -> QPushButton:
            return button(text, lambda: actions.send(UpsetDemo(how)))

        self.case = named(_Case(), "The simulated case")
        self._cooler = upsets("", Upset.COOLER)
        self._wiring = upsets("", Upset.WIRING)
        self._wiring.setToolTip("A wrong name, length, mode and channel order, for trying the guided set-up")
        faults = QGridLayout()
        faults.addWidget(upsets("Another app changes the fans", Upset.RIVAL), 0, 0, 1, 2)
        faults.addWidget(upsets("Sleep and wake", Upset.SLEEP), 1, 0)
        faults.addWidget(self._cooler, 1, 1)
        faults.addWidget(self._wiring, 2, 0, 1, 2)
        self.setLayout(
            column(card(column(label("What the LEDs really show", "heading"), self.case, faults, spacing=6)))
        )

    def draw(self, now: Snapshot) -> None:
        if not (demo := now.demo):
            return
        self._cooler.setText("Unplug the cooler" if demo.cooler_plugged_in else "Plug the cooler in")
        self._wiring.setText("Put the wiring right" if demo.rewired else "Rewire the case wrongly")
        if demo.case != self.case.lights:
            self.case.lights = demo.case
            self.case.update()


class _Case(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lights: tuple[tuple[Fixture, bytes | str], ...] = ()
        self.setFixedHeight(SIDE + 12)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme().well))
            painter.drawRoundedRect(self.rect(), 9, 9)
            painter.translate((self.width() - SIDE) / 2, 6)
            painter.scale(SIDE / 100, SIDE / 100)
            painter.setPen(QPen(QColor(UNLIT), 0.6))
            for outline, fill in ((QRectF(6, 1, 91, 74), "#12141b"), (QRectF(10, 22, 58, 45), "#171a23")):
                painter.setBrush(QColor(fill))
                painter.drawRoundedRect(outline, 2.5, 2.5)
            for fixture, light in self.lights:
                _draw(painter, fixture, _colours(fixture, light))


def _colours(fixture: Fixture, light: bytes | str) -> list[QColor]:
    if isinstance(light, bytes):
        return [glow_colour(led, Calibration()) for led in split_leds(light)]
    if light == "Off":
        return [QColor(UNLIT)] * fixture.leds
    return [QColor.fromHsvF((led / 16 + fixture.box[0] / 40) % 1, 1, 1) for led in range(fixture.leds)]


def _draw(painter: QPainter, fixture: Fixture, colours: list[QColor]) -> None:
    box = QRectF(*fixture.box)
    painter.setPen(Qt.PenStyle.NoPen)
    if fixture.shape == "fans":
        _draw_fans(painter, box, colours)
        return
    for cell, colour in zip(_cells(fixture, box), colours, strict=True):
        halo = QColor(colour)
        halo.setAlpha(40)
        painter.setBrush(halo)
        painter.drawRoundedRect(cell.adjusted(-0.8, -0.5, 0.8, 0.5), 1.2, 1.2)
        painter.setBrush(colour)
        painter.drawRoundedRect(cell, 0.6, 0.6)


def _cells(fixture: Fixture, box: QRectF) -> list[QRectF]:
    lines = fixture.keys or ("x",) * fixture.leds
    width, height = box.width() / len(lines[0]), box.height() / len(lines)
    gap = 0.7 if len(lines) > 1 else 0
    size = QSizeF(width - gap if fixture.keys else width, height - gap)
    return [
        QRectF(box.topLeft() + QPointF(x * width, y * height), size)
        for y, line in enumerate(lines)
        for x, key in enumerate(line)
        if key != "."
    ]


def _draw_fans(painter: QPainter, box: QRectF, colours: list[QColor]) -> None:
    size = min(box.width(), box.height())
    fans = round(max(box.width(), box.height()) / size)
    step = QPointF(size, 0) if box.width() > box.height() else QPointF(0, size)
    each = len(colours) // fans
    for led, colour in enumerate(colours):
        centre = box.topLeft() + QPointF(size / 2, size / 2) + step * (led // each)
        angle = tau * (led % each) / each
        spot = centre + QPointF(sin(angle), -cos(angle)) * size * 0.39
        glow, inner = QRadialGradient(spot, size * 0.36), QColor(colour)
        for stop, alpha in ((0, 42), (1, 0)):
            inner.setAlpha(alpha)
            glow.setColorAt(stop, inner)
        painter.setBrush(glow)
        painter.drawEllipse(spot, size * 0.36, size * 0.36)
        draw_dot(painter, spot, 0.85, colour)
