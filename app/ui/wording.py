"""Zones and colours in an owner's words."""

import colorsys
from collections.abc import Sequence

from app.lighting.report import Report, State, ZoneReport, counted

KINDS = {
    "ram": "RAM",
    "gpu": "graphics card",
    "motherboard": "motherboard",
    "cooler": "cooler",
    "keyboard": "keyboard",
    "mouse": "mouse",
}
# Each name holds up to that many degrees of hue.
HUES = (
    (12, "red"),
    (42, "orange"),
    (68, "yellow"),
    (150, "green"),
    (175, "teal"),
    (198, "cyan"),
    (252, "blue"),
    (288, "purple"),
    (312, "magenta"),
    (348, "pink"),
    (360, "red"),
)


def your(zones: Sequence[ZoneReport], report: Report) -> str:
    """Such as "your radiator", "your RAM and keyboard" or "7 zones"."""
    names = dict.fromkeys(_in_a_sentence(zone, zones, report) for zone in zones)
    return f"your {' and '.join(names)}" if len(names) <= 2 else counted(len(zones), "zone")


def _in_a_sentence(zone: ZoneReport, among: Sequence[ZoneReport], report: Report) -> str:
    """The owner's name for it, unless its kind says more in fewer words."""
    layout = zone.layout
    named = sum(each.layout.kind == layout.kind for each in among)
    in_use = sum(
        each.layout.kind == layout.kind and each.state is not State.UNMANAGED for each in report.zones
    )
    all_of_them = named > 1 and named >= in_use
    # What a board's header lights is rarely the board.
    if layout.kind in KINDS and (all_of_them or not (layout.facts.name or layout.kind == "motherboard")):
        return KINDS[layout.kind]
    return layout.title.lower() if layout.facts.name and layout.title[1:].islower() else layout.title


def colour_word(colour: str) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*(byte / 255 for byte in bytes.fromhex(colour[1:])))
    if value < 0.08:
        return "black"
    if saturation < 0.15:
        return "white" if value > 0.7 else "grey"
    word = next(name for most, name in HUES if hue * 360 <= most)
    if saturation < 0.45:
        return "warm white" if word in ("orange", "yellow") else f"pale {word}"
    return word


def colour_words(colours: Sequence[str]) -> str:
    words = list(dict.fromkeys(map(colour_word, colours)))
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
