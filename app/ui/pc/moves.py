"""Ways to change a place. Each keeps it inside the picture."""

from math import cos, dist, radians, sin

from msgspec.structs import replace

from app.lighting.places import SIDE, Place, Point

SHORTEST = 2
SNAP = 1.5  # an end this close to level or upright with the other is made so


def moved(place: Place, right: float, down: float) -> Place:
    """It stops at an edge without changing its shape."""
    (x0, y0), (x1, y1) = place.start, place.end
    right = max(-min(x0, x1), min(right, SIDE - max(x0, x1)))
    down = max(-min(y0, y1), min(down, SIDE - max(y0, y1)))
    return replace(place, start=_inside(x0 + right, y0 + down), end=_inside(x1 + right, y1 + down))


def turned(place: Place, degrees: float) -> Place:
    """Clockwise, about its middle."""
    right, down = _half(place)
    cosine, sine = cos(radians(degrees)), sin(radians(degrees))
    return _about_its_middle(place, right * cosine - down * sine, right * sine + down * cosine)


def resized(place: Place, factor: float) -> Place:
    right, down = _half(place)
    if right == down == 0:
        return _about_its_middle(place, SHORTEST / 2, 0)
    factor = max(factor, SHORTEST / dist(place.start, place.end))
    return _about_its_middle(place, right * factor, down * factor)


def mirrored(place: Place) -> Place:
    (x0, y0), (x1, y1) = place.start, place.end
    return replace(place, start=(x1, y0), end=(x0, y1))


def with_end_at(place: Place, point: Point, *, start: bool) -> Place:
    fixed = place.end if start else place.start
    x, y = (other if abs(own - other) < SNAP else own for own, other in zip(point, fixed, strict=True))
    if dist(end := _inside(x, y), fixed) < SHORTEST:
        return place
    return replace(place, start=end) if start else replace(place, end=end)


def _half(place: Place) -> tuple[float, float]:
    return (place.end[0] - place.start[0]) / 2, (place.end[1] - place.start[1]) / 2


def _about_its_middle(place: Place, right: float, down: float) -> Place:
    x, y = place.at(0.5)
    x, y = max(abs(right), min(x, SIDE - abs(right))), max(abs(down), min(y, SIDE - abs(down)))
    return replace(place, start=_inside(x - right, y - down), end=_inside(x + right, y + down))


def _inside(x: float, y: float) -> Point:
    return round(max(0, min(x, SIDE)), 1), round(max(0, min(y, SIDE)), 1)
