"""The picture itself. It is made of layers, and each is drawn again only when it has changed."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QHelpEvent,
    QHideEvent,
    QImage,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QTransform,
)
from PySide6.QtWidgets import QToolTip, QWidget

from app.lighting.places import SIDE
from app.lighting.refs import Ref
from app.ui.pc.figures import Figure, figure_at, largest_first
from app.ui.pc.glow import bloom_of, draw_light
from app.ui.pc.lights import Light
from app.ui.pc.marks import draw_flag
from app.ui.pc.scenery import draw_behind, draw_in_front
from app.ui.widgets.plain_text import tooltip

MARGIN = 2.5  # around the picture, in its own units
CORNER = 9
Mode = QPainter.CompositionMode


class Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.figures: Sequence[Figure] = ()
        self._stacked: Sequence[Figure] = ()  # from the back
        self.lights: Mapping[Ref, Light] = {}  # by zone
        self._scenery: tuple[QImage, QImage] | None = None
        self._lit: QImage | None = None
        self.setMinimumSize(100, 80)

    def sizeHint(self) -> QSize:
        return QSize(300, 300)

    def show_lights(self, figures: Sequence[Figure], lights: Mapping[Ref, Light]) -> None:
        if figures != self.figures:
            self._scenery, self._stacked = None, largest_first(figures)
        elif lights == self.lights:
            return
        self.figures, self.lights, self._lit = figures, lights, None
        self.update()

    def light(self, figure: Figure) -> Light:
        return self.lights.get(figure.ref.whole, Light())

    def describe(self, figure: Figure) -> str:
        light = self.light(figure)
        words = (figure.title, light.flag.word if light.flag else "", light.effect)
        return " · ".join(filter(None, words))

    def to_pixels(self) -> QTransform:
        scale = min(self.width(), self.height()) / (SIDE + 2 * MARGIN)
        left, top = (self.width() - SIDE * scale) / 2, (self.height() - SIDE * scale) / 2
        return QTransform().translate(left, top).scale(scale, scale)

    def point_at(self, pixel: QPointF) -> QPointF:
        return self.to_pixels().inverted()[0].map(pixel)

    def draw_over(self, painter: QPainter) -> None:
        """For what a subclass marks, in the picture's units."""

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip):
            return super().event(event)
        figure = figure_at(self.figures, self.point_at(QPointF(event.pos())))
        QToolTip.showText(event.globalPos(), tooltip(self.describe(figure)) if figure else "", self)
        return True

    def hideEvent(self, event: QHideEvent) -> None:
        self._scenery = self._lit = None  # a tray app is hidden for most of its life

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._scenery or self._scenery[0].size() != self._size_in_pixels():
            self._scenery, self._lit = (
                (self._layer(self._draw_behind), self._layer(self._draw_in_front)),
                None,
            )
        if not self._lit:
            self._lit = self._light_up(*self._scenery)
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._lit)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.to_pixels())
            self.draw_over(painter)
            for figure in self.figures:
                draw_flag(painter, figure, self.light(figure))

    def _size_in_pixels(self) -> QSize:
        return self.size() * self.devicePixelRatioF()

    def _layer(self, draw: Callable[[QPainter], None]) -> QImage:
        image = QImage(self._size_in_pixels(), QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(self.devicePixelRatioF())
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.to_pixels())
            draw(painter)
        return image

    def _draw_behind(self, painter: QPainter) -> None:
        room = self.to_pixels().inverted()[0].mapRect(QRectF(self.rect()))
        draw_behind(painter, room, self._stacked)

    def _draw_in_front(self, painter: QPainter) -> None:
        draw_in_front(painter, self._stacked)

    def _draw_lights(self, painter: QPainter) -> None:
        for figure in self._stacked:
            draw_light(painter, figure, self.light(figure).colours)

    def _light_up(self, behind: QImage, in_front: QImage) -> QImage:
        lights, lit = self._layer(self._draw_lights), behind.copy()
        with QPainter(lit) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing
            )
            painter.setCompositionMode(Mode.CompositionMode_Plus)
            painter.drawImage(self.rect(), bloom_of(lights))
            painter.setCompositionMode(Mode.CompositionMode_SourceOver)
            painter.drawImage(0, 0, lights)
            painter.drawImage(0, 0, in_front)
            corners = QPainterPath()
            corners.addRect(self.rect())
            corners.addRoundedRect(self.rect(), CORNER, CORNER)
            painter.setCompositionMode(Mode.CompositionMode_DestinationOut)
            painter.fillPath(corners, Qt.GlobalColor.black)
        return lit
