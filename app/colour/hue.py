"""A light as an LED shows it: an OKLab hue in degrees, and how much white is mixed in."""

from colorsys import hsv_to_rgb
from math import atan2, degrees

from app.colour.space import Triple, to_oklab

HALVINGS = 13  # enough to settle every byte


def hue_of(light: Triple) -> float:
    _, a, b = to_oklab(light)
    return degrees(atan2(b, a)) % 360


def whiteness_of(light: Triple) -> float:
    """From 0 for a pure colour to 1 for white or grey."""
    return min(light) / (max(light) or 1)


def turn(start: float, end: float) -> float:
    """The shorter way from one hue to another, from -180 to 180."""
    return (end - start + 180) % 360 - 180


def light_of(hue: float, whiteness: float) -> Triple:
    """At full brightness. OKLab has no formula for this, so it searches round the colours from red."""
    red = hue_of(hsv_to_rgb(0, 1 - whiteness, 1))

    def short_of_it(place: float) -> bool:
        return (hue_of(hsv_to_rgb(place, 1 - whiteness, 1)) - red) % 360 < (hue - red + 1e-3) % 360

    # Hue doubles back just before pure blue, so the search starts from a primary or secondary colour.
    place = max((sixth / 6 for sixth in range(6) if short_of_it(sixth / 6)), default=0)
    for halving in range(1, HALVINGS + 1):
        if short_of_it(further := place + 1 / 6 / 2**halving):
            place = further
    return hsv_to_rgb(place, 1 - whiteness, 1)
