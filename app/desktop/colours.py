"""Colours as desktops store them, as #rrggbb."""

import re
from collections.abc import Iterable


def hex_colour(channels: Iterable[float | str], full: float = 255) -> str:
    red, green, blue, *_ = (min(255, max(0, round(float(each) * 255 / full))) for each in channels)
    return f"#{red:02x}{green:02x}{blue:02x}"


def parse_colour(text: str) -> str:
    """Hex digits, with one, two or four to a channel; or decimal channels, as in `rgb(1,2,3)` and `1,2,3`."""
    if "," in text:
        return hex_colour(re.findall(r"[\d.]+", text))
    digits = text.removeprefix("#")
    width = len(digits) // 3
    if not width:
        raise ValueError(f"{text!r} is not a colour")
    return hex_colour((int(digits[n * width : (n + 1) * width], 16) for n in range(3)), 16**width - 1)


def qt_colour(text: str) -> str:
    """As `parse_colour`, but Qt may put two digits of opacity first."""
    return parse_colour(text[3:] if len(text) == len("#aarrggbb") else text)
