"""What the owner can do about a zone that is not confirmed."""

from collections.abc import Sequence
from itertools import groupby

from app.lighting.report import State, Why, ZoneReport, counted

EMPTY_HEADERS = (
    "Light them without counting: holdlight headers --light\n"
    "Mark them all unused: holdlight headers --unused\n"
    "Set one up: holdlight zone NAME --leds N"
)
NO_DEVICES = "Check that OpenRGB itself lists your devices; it may lack permission to reach USB and I2C."
RESTORE = "To restore it, press Restore or run `holdlight apply`"
BY_WHY = {
    Why.RIVAL: f"{RESTORE}, and close any other lighting program.",
    Why.REFUSED: f"{RESTORE}. If it still does not hold, try it in OpenRGB itself.",
    Why.CONFLICT: "Choose something that this device can show, or leave the zone alone.",
    Why.SLEPT: f"{RESTORE}.",
    Why.UNCONFIRMABLE: "Only your eyes can check these lights.",
}
BY_STATE = {
    State.MISSING: "Check its cable, then rescan in OpenRGB. If it is gone: holdlight zone NAME --forget",
    State.AWAY: "Plug the device in or switch it on.",
    State.UNKNOWN: "Answer any question in `holdlight status`; otherwise restart OpenRGB.",
    State.DEFERRED: "Wait until midnight, or run `holdlight apply` to spend a write now.",
    State.EMPTY: "Give the header its number of LEDs with Set up, or `holdlight headers`.",
    State.UNMANAGED: "Holdlight writes only to zones that it manages and has colours for.",
}


def remedy_for(zone: ZoneReport) -> str:
    return BY_WHY[zone.why] if zone.why else BY_STATE.get(zone.state, "")


def list_headers(empty: Sequence[ZoneReport]) -> str:
    """One sentence for them all, device by device."""
    by_device = groupby((zone.layout for zone in empty), lambda layout: layout.device_label)
    named = "; ".join(
        f"{device}: {', '.join(layout.label for layout in layouts)}" for device, layouts in by_device
    )
    return f"Holdlight cannot light or darken {counted(len(empty), 'header')} with no LEDs set up. {named}."
