"""Readback in an owner's words. Nothing here takes text from a model."""

from collections import Counter
from collections.abc import Mapping, Sequence

from app.agent.looks import colours_of, is_dark, name_of_light, pieces, source_of
from app.agent.text import listed
from app.agent.tools.trace import answerable
from app.lighting.refs import Ref
from app.lighting.report import Report, ZoneReport, counted
from app.lighting.wording import exact_names, joined

Areas = Mapping[Ref, ZoneReport]  # zones and parts, each cut down to its own LEDs
MOST_NAMES, MOST_COLOURS = 4, 6


def says(areas: Areas, report: Report, predicate: str) -> str:
    """Such as "The RAM is red." or "The front fans are off."."""
    names = names_of(areas, report)
    if len(names) > MOST_NAMES:
        all_of_them = all(_is_covered(zone, areas) for zone in in_use(report))
        return f"{'The lights' if all_of_them else counted(len(areas), 'zone')} are {predicate}."
    many = len(names) > 1 or (names[0].endswith("s") and not names[0].endswith(("ss", "us", "is")))
    return f"The {joined(names)} {'are' if many else 'is'} {predicate}."


def in_use(report: Report) -> list[ZoneReport]:
    """All that an owner means by "everything", which takes in what is left to another program."""
    return [zone for zone in report.zones if zone.theirs] + answerable(report.zones, named=False)


def names_of(areas: Areas, report: Report) -> list[str]:
    whole = [zone for zone in report.zones if _is_covered(zone, areas)]
    covered = {zone.ref for zone in whole}
    parts = [
        area.layout.title.removeprefix("The ") for ref, area in areas.items() if ref.whole not in covered
    ]
    return [*exact_names(whole, report), *dict.fromkeys(parts)]


def _is_covered(zone: ZoneReport, areas: Areas) -> bool:
    if (area := areas.get(zone.ref)) and area.layout is zone.layout:
        return True
    return pieces(zone).keys() <= areas.keys()


def appearance(areas: Areas, report: Report) -> str:
    """Such as "red", "off" or "running Rainbow"."""
    zones = list(areas.values())
    if all(map(is_dark, zones)):
        return "off"
    effects = [f"running {zone.reported_effect}" for zone in zones if zone.reported_effect]
    seen = Counter(name_of_light(colour) for zone in zones for colour in colours_of(zone))
    scene = report.shown
    declared = list(dict.fromkeys(name_of_light(each) for ref in areas for each in source_of(scene, ref)))
    partly_dark = ["partly off"] if "black" not in declared and seen.pop("black", 0) else []
    if len(seen) > len(declared) > 1 and all(word in seen for word in declared):
        return joined([f"a blend of {joined(declared)}", *effects, *partly_dark])
    commonest = dict(seen.most_common(MOST_COLOURS))
    others = ["other colours"] if len(seen) > MOST_COLOURS else []
    in_order = (word for word in (*declared, *seen) if word in commonest)
    return joined([*in_order, *others, *effects, *partly_dark])


def why_not(zones: Sequence[ZoneReport]) -> list[str]:
    """A line for each reason why zones are unconfirmed."""
    reasons: dict[str, list[str]] = {}
    for zone in zones:
        reasons.setdefault(f"{zone.state.word.lower()} ({zone.reason})", []).append(zone.layout.title)
    return [f"{listed(titles)}: {reason}." for reason, titles in reasons.items()]


def in_force(report: Report) -> str:
    """What lies over the owner's scene."""
    overlays, night = report.overlays, report.overlays.night
    lines = [
        f"{overlays.describe()}." if overlays.absence or overlays.rule else "",
        f"Night hours keep the lights dim and warm until {night.until}." if night else "",
    ]
    return " ".join(filter(None, lines))
