"""What the drift notification says, in an owner's words."""

from collections.abc import Sequence

from app.lighting.report import State, Why, ZoneReport

LISTED = 4


def headline(wrong: Sequence[ZoneReport], contested: bool) -> str:
    drifted = [zone for zone in wrong if zone.state is State.DRIFTED]
    if not drifted:
        return "A light is missing" if len(wrong) == 1 else "Some lights are missing"
    if all(zone.why is Why.REFUSED for zone in drifted):
        return "Your colours did not hold"
    return "Something keeps changing your lights" if contested else "Something changed your lights"


def body(wrong: Sequence[ZoneReport]) -> str:
    lines = [f"{zone.layout.title}: {_trouble(zone)}" for zone in wrong[:LISTED]]
    if len(wrong) > LISTED:
        lines.append(f"and {len(wrong) - LISTED} more")
    return "\n".join(lines)


def _trouble(zone: ZoneReport) -> str:
    if zone.state is State.MISSING:
        return "OpenRGB cannot find it"
    if zone.reported_effect and zone.reported_effect != zone.target_effect:
        return f"now running {zone.reported_effect}"
    return "not as you set it"
