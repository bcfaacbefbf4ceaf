"""Where LEDs are, in a side view of the case with the desk below it."""

from functools import lru_cache
from math import cos, sin, tau
from typing import Annotated

from msgspec import Meta, Struct

SIDE = 100
MOST_FANS = 16
Coordinate = Annotated[float, Meta(ge=0, le=SIDE)]
Point = tuple[Coordinate, Coordinate]  # from the top left
Matrix = tuple[tuple[int | None, ...], ...]
RING = 0.8  # of a fan's width


class Place(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, cache_hash=True):
    """A line from the first LED to the last, a matrix's opposite corners, or the ends of a row of fans."""

    start: Point
    end: Point
    fans: Annotated[int, Meta(ge=0, le=MOST_FANS)] = 0

    def at(self, share: float) -> Point:
        (left, top), (right, bottom) = self.start, self.end
        return left + (right - left) * share, top + (bottom - top) * share

    def section(self, first: int, leds: int, total: int) -> "Place":
        """The place of some of its `total` LEDs."""
        if self.fans:
            fans = max(1, round(self.fans * leds / total))
            return Place(self.at(first / total), self.at((first + leds) / total), fans)
        gaps = max(total - 1, 1)
        return Place(self.at(first / gaps), self.at((first + leds - 1) / gaps))


@lru_cache(maxsize=1024)
def points_of(place: Place, leds: int, matrix: Matrix = ()) -> tuple[Point, ...]:
    if leds < 2:
        return (place.at(0.5),) * leds
    if place.fans:
        return _on_fans(place, leds)
    points = [place.at(led / (leds - 1)) for led in range(leds)]
    for row_number, row in enumerate(matrix):
        _, y = place.at(row_number / (len(matrix) - 1) if len(matrix) > 1 else 0.5)
        for column, led in enumerate(row):
            if led is not None and led < leds:
                points[led] = place.at(column / (len(row) - 1) if len(row) > 1 else 0.5)[0], y
    return tuple(points)


def _on_fans(place: Place, leds: int) -> tuple[Point, ...]:
    """Each fan's LEDs run clockwise, from the side that faces the start."""
    fans = min(place.fans, leds)
    back_x, back_y = (
        (start - end) / fans / 2 * RING for start, end in zip(place.start, place.end, strict=True)
    )
    points = []
    for fan in range(fans):
        x, y = place.at((fan + 0.5) / fans)
        count = (fan + 1) * leds // fans - fan * leds // fans
        for led in range(count):
            cosine, sine = cos(tau * led / count), sin(tau * led / count)
            points.append((x + back_x * cosine - back_y * sine, y + back_x * sine + back_y * cosine))
    return tuple(points)
