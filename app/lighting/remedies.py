"""What the owner can do about a zone that is not confirmed."""

import sys
from collections.abc import Sequence
from itertools import groupby

from app.lighting.report import State, Why, ZoneReport, counted

EMPTY_HEADERS = (
    "Light them without counting: holdlight headers --light\n"
    "Mark them all unused: holdlight headers --unused\n"
    "Set one up: holdlight zone NAME --leds N"
)
ON_WINDOWS = sys.platform == "win32"
NEED_RIGHTS = {"ram": "RAM", "motherboard": "motherboard"}  # by kind; Windows guards the bus that they are on
WINDOWS_RIGHTS = (
    "On Windows, OpenRGB reaches RAM and many motherboards only with administrator rights, which Holdlight "
    "does not give it. Close OpenRGB and choose Run as administrator, or run its installer again and choose "
    "Install System Service. OpenRGB 1.0 also needs PawnIO, from pawnio.eu."
)
NO_DEVICES = "Check that OpenRGB itself lists your devices" + (
    f". {WINDOWS_RIGHTS}" if ON_WINDOWS else "; it may lack permission to reach USB and I2C."
)
IF_GONE = "If it is gone: holdlight zone NAME --forget"
RESTORE = "To restore it, press Restore or run `holdlight apply`"
BY_WHY = {
    Why.RIVAL: f"{RESTORE}, and close any other lighting program.",
    Why.REFUSED: f"{RESTORE}. If it still does not hold, try it in OpenRGB itself.",
    Why.CONFLICT: "Choose something that this device can show, or leave the zone alone.",
    Why.SLEPT: f"{RESTORE}.",
    Why.UNCONFIRMABLE: "Only your eyes can check these lights.",
}
BY_STATE = {
    State.MISSING: f"Check its cable, then rescan in OpenRGB. {IF_GONE}",
    State.AWAY: "Plug the device in or switch it on.",
    State.UNKNOWN: "Answer any question in `holdlight status`; otherwise restart OpenRGB.",
    State.DEFERRED: "Wait until midnight, or run `holdlight apply` to spend a write now.",
    State.EMPTY: "Give the header its number of LEDs with Set up, or `holdlight headers`.",
    State.UNMANAGED: "Holdlight writes only to zones that it manages and has colours for.",
}


def remedy_for(zone: ZoneReport) -> str:
    if ON_WINDOWS and zone.state is State.MISSING and zone.layout.kind in NEED_RIGHTS:
        return f"{WINDOWS_RIGHTS} {IF_GONE}"
    return BY_WHY[zone.why] if zone.why else BY_STATE.get(zone.state, "")


def unseen_for_lack_of_rights(zones: Sequence[ZoneReport]) -> list[str]:
    """What OpenRGB has never listed, and on Windows cannot as an ordinary user."""
    known = {zone.layout.kind for zone in zones}
    return [name for kind, name in NEED_RIGHTS.items() if ON_WINDOWS and kind not in known]


def list_headers(empty: Sequence[ZoneReport]) -> str:
    """One sentence for them all, device by device."""
    by_device = groupby((zone.layout for zone in empty), lambda layout: layout.device_label)
    named = "; ".join(
        f"{device}: {', '.join(layout.label for layout in layouts)}" for device, layouts in by_device
    )
    return f"Holdlight cannot light or darken {counted(len(empty), 'header')} with no LEDs set up. {named}."
