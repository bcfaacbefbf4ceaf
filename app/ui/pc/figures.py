"""The things in the picture, and the room that each takes up."""

from collections.abc import Iterable, Sequence
from math import atan2, degrees, dist

from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QTransform

from app.lighting.places import RING, Matrix, Place
from app.lighting.refs import Ref
from app.lighting.report import Layout
from app.lighting.rig import ref_of

BAR = 1.5  # the thickness of a strip
RIM_INSIDE, RIM_OUTSIDE = RING / 2 - 0.04, RING / 2 + 0.04  # of a fan's width
SMALLEST_KEY = 0.2


class Figure(Struct, frozen=True):
    ref: Ref
    title: str
    kind: str  # of its device
    place: Place
    leds: Sequence[int]  # in its zone's frame, from the start of its place
    matrix: Matrix = ()

    @property
    def fans(self) -> int:
        return min(self.place.fans, len(self.leds))

    @property
    def is_grid(self) -> bool:
        return bool(self.matrix and self.matrix[0]) and not self.fans

    @property
    def length(self) -> float:
        return dist(self.place.start, self.place.end)

    @property
    def fan_width(self) -> float:
        return self.length / self.fans

    def axes(self) -> QTransform:
        """From its own coordinates, which have their origin at its start. A grid's unit is one key."""
        (left, top), (right, bottom) = self.place.start, self.place.end
        if not self.is_grid:
            return QTransform().translate(left, top).rotate(degrees(atan2(bottom - top, right - left)))
        across, down = _pitch(right - left, len(self.matrix[0])), _pitch(bottom - top, len(self.matrix))
        if len(self.matrix) == 1:
            top, down = (top + bottom) / 2, abs(across)
        return QTransform().translate(left, top).scale(across, down).translate(-0.5, -0.5)

    def body(self) -> QRectF:
        """In its own coordinates."""
        if self.is_grid:
            return QRectF(0, 0, len(self.matrix[0]), len(self.matrix))
        if self.fans:
            return QRectF(0, -self.fan_width / 2, self.length, self.fan_width)
        return QRectF(-BAR / 2, -BAR / 2, self.length + BAR, BAR)

    def outline(self, margin: float = 0) -> QPainterPath:
        path = QPainterPath()
        if self.is_grid:
            box = self.axes().mapRect(self.body())
            path.addRoundedRect(box.adjusted(-margin - 1, -margin - 1, margin + 1, margin + 1), 2, 2)
            return path
        corner = margin + (self.fan_width / 8 if self.fans else BAR / 2)
        path.addRoundedRect(self.body().adjusted(-margin, -margin, margin, margin), corner, corner)
        return self.axes().map(path)


def _pitch(span: float, keys: int) -> float:
    pitch = span / max(keys - 1, 1)
    return pitch if abs(pitch) >= SMALLEST_KEY else SMALLEST_KEY


def figures_of(layout: Layout) -> list[Figure]:
    """One for each piece. What the owner has told Holdlight to leave alone is not drawn."""
    names = {ref_of(layout.ref, part): part.name for part in layout.facts.parts}
    return [
        Figure(
            ref=piece.ref,
            title=names.get(piece.ref, layout.title),
            kind=layout.kind,
            place=piece.place,
            leds=piece.indexes,
            matrix=layout.matrix if len(layout.pieces) == 1 else (),
        )
        for piece in layout.pieces
        if not layout.ignored
    ]


def figure_at(figures: Iterable[Figure], point: QPointF) -> Figure | None:
    """The smallest that is there, so that a logo can be picked out of its ring; or else one close by."""
    figures = sorted(figures, key=_area)
    for margin in (0.6, 2.5):
        for figure in figures:
            if figure.outline(margin).contains(point):
                return figure
    return None


def largest_first(figures: Iterable[Figure]) -> tuple[Figure, ...]:
    return tuple(sorted(figures, key=_area, reverse=True))


def _area(figure: Figure) -> float:
    box = figure.outline().boundingRect()
    return box.width() * box.height()
