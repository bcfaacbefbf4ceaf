"""Zones and colours in an owner's words."""

import colorsys
from collections.abc import Iterable, Sequence

from app.lighting.report import Layout, Report, State, ZoneReport, counted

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
    (340, "pink"),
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
    return _lowered(layout.title) if layout.facts.name else layout.title


def exact_names(zones: Sequence[ZoneReport], report: Report) -> list[str]:
    """The fewest names that mean these zones and no other that is in use: "RAM" is all of the RAM."""
    wanted = {zone.ref for zone in zones}
    in_use = [
        zone for zone in report.zones if zone.theirs or zone.state not in (State.UNMANAGED, State.EMPTY)
    ]

    def name(layout: Layout) -> str:
        of_its_kind = {zone.ref for zone in in_use if zone.layout.kind == layout.kind}
        of_its_group = {zone.ref for zone in in_use if zone.layout.facts.group == layout.facts.group}
        if layout.facts.group and len(of_its_group) > 1 and of_its_group <= wanted:
            return _lowered(layout.facts.group)
        kind_says_it = not layout.facts.name or (len(of_its_kind) > 1 and layout.kind != "motherboard")
        if layout.kind in KINDS and kind_says_it and of_its_kind and of_its_kind <= wanted:
            return KINDS[layout.kind]
        return _lowered(layout.title) if layout.facts.name else _by_its_device(layout, report)

    return list(dict.fromkeys(name(zone.layout) for zone in zones))


def _by_its_device(layout: Layout, report: Report) -> str:
    """Such as "motherboard's chipset accent", if the device is the only one of its kind, and unnamed."""
    devices = {zone.layout.device_label for zone in report.zones if zone.layout.kind == layout.kind}
    if layout.kind not in KINDS or devices != {layout.device} or layout.title == layout.device:
        return layout.title
    return f"{KINDS[layout.kind]}'s {' '.join(map(_lowered, layout.label.split()))}"


def _lowered(name: str) -> str:
    return name.lower() if name[1:].islower() else name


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
    return joined(map(colour_word, colours))


def joined(names: Iterable[str]) -> str:
    """Such as "red, green and blue", with each name once."""
    words = list(dict.fromkeys(names))
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
