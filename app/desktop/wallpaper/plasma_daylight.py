"""Whether Plasma's day and night wallpapers show the night, by the schedule that they go by."""

import time

from app.desktop.bus import BusError, Remote, connect
from app.desktop.wallpaper.slideshow import LONGEST_WAIT_SECONDS
from app.desktop.wallpaper.source import CHOOSE, Lookup
from app.errors import HoldlightError

NIGHT_TIME = Remote("org.kde.NightTime", "/org/kde/NightTime/Manager", "org.kde.NightTime.Manager")
UNKNOWN = "Plasma does not say whether it shows the day or the night picture."


async def is_night(lookup: Lookup) -> bool:
    lookup.again_in(LONGEST_WAIT_SECONDS)
    try:
        async with connect() as bus:  # the subscription ends with the connection
            _, cycles = (await bus.call(NIGHT_TIME, "Subscribe", "a{sv}", {}))["Schedule"]
    except BusError as error:
        raise HoldlightError(f"{UNKNOWN} {error} {CHOOSE}") from error
    now = time.time() * 1000
    # Times are in milliseconds. Some versions put a time zone after each.
    days = [[each for each in cycle if isinstance(each, int)] for cycle in cycles]
    if not days:
        raise HoldlightError(f"{UNKNOWN} {CHOOSE}")
    # Dawn and dusk are cross-fades, which count as each picture for half of their time.
    return not any(
        (dawn + sunrise) / 2 <= now < (sunset + dusk) / 2 for _noon, dawn, sunrise, sunset, dusk in days
    )
