"""XFCE, from xfconf itself: its XML file lags by seconds."""

import logging
import re

from app.desktop.bus import Remote, connect, owner_changed
from app.desktop.colours import hex_colour
from app.desktop.programs import output
from app.desktop.wallpaper.source import Lookup, Shown, Source, local_path
from app.errors import HoldlightError

log = logging.getLogger(__name__)

XFCONF = Remote("org.xfce.Xfconf", "/org/xfce/Xfconf", "org.xfce.Xfconf")
CHANNEL = "xfce4-desktop"
NO_IMAGE = 0


async def _read(lookup: Lookup) -> Shown:
    lookup.signals += [
        XFCONF.signal(member, arg0=CHANNEL) for member in ("PropertyChanged", "PropertyRemoved")
    ]
    lookup.signals.append(owner_changed(XFCONF.name))
    async with connect() as bus:
        settings = await bus.call(XFCONF, "GetAllProperties", "ss", CHANNEL, "/")
    workspace = settings.get("/backdrop/single-workspace-number", 0)
    pattern = re.compile(rf"(/backdrop/screen0/monitor(.+)/workspace{workspace})/[^/]+")
    backdrops = {found[2]: found[1] for key in sorted(settings) if (found := pattern.fullmatch(key))}
    # Settings stay for every monitor ever plugged in, and for the numbered ones of old versions.
    names = [name for name in await _monitors() if name in backdrops] or sorted(backdrops, key=str.isdecimal)
    backdrop = lookup.choose({name: backdrops[name] for name in names})
    if settings.get(f"{backdrop}/image-style") == NO_IMAGE:
        return hex_colour(settings.get(f"{backdrop}/rgba1", (0, 0, 0)), full=1)
    return local_path(settings.get(f"{backdrop}/last-image", ""))


async def _monitors() -> list[str]:
    """The connected monitors, the primary one first."""
    try:
        listing = await output("xrandr", "--current", "--listmonitors")
    except HoldlightError as error:
        log.debug("The primary monitor is unknown. %s", error)
        return []
    monitors = re.findall(r"(?m)^\s*\d+: \+?(\*?)(\S+)", listing)
    return [name for _, name in sorted(monitors, key=lambda monitor: not monitor[0])]


XFCE = Source("XFCE", _read)
