"""A light as an LED shows it: an OKLab hue in degrees, and how much white is mixed in."""

from colorsys import hsv_to_rgb
from math import atan2, degrees

from app.colour.space import Triple, to_oklab

HALVINGS = 18  # enough to settle every byte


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
    wanted = (hue - red) % 360
    low, high = 0.0, 1.0
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        if (hue_of(hsv_to_rgb(middle, 1 - whiteness, 1)) - red) % 360 < wanted:
            low = middle
        else:
            high = middle
    return hsv_to_rgb(low, 1 - whiteness, 1)
