"""XFCE, from xfconf itself: its XML file lags by seconds."""

import re
from typing import Any

from app.desktop.bus import Remote, connect, owner_changed
from app.desktop.colours import hex_colour
from app.desktop.wallpaper import monitors
from app.desktop.wallpaper.source import Lookup, Shown, Source, ask, local_path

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
    workspace = await _workspace(lookup, settings)
    pattern = re.compile(rf"(/backdrop/screen0/monitor(.+)/workspace{workspace})/[^/]+")
    backdrops = {
        found[2]: _backdrop(settings, found[1])
        for key in sorted(settings)
        if (found := pattern.fullmatch(key))
    }
    # Settings stay for every monitor ever plugged in, and for the numbered ones of old versions.
    named = {name: backdrop for name, backdrop in backdrops.items() if not name.isdecimal()}
    if named:
        colour, picture = monitors.among(lookup, named, await monitors.connected(lookup))
    else:
        colour, picture = lookup.choose(backdrops)
    return colour or local_path(picture)


async def _workspace(lookup: Lookup, settings: dict[str, Any]) -> int:
    if settings.get("/backdrop/single-workspace-mode", True):
        return int(settings.get("/backdrop/single-workspace-number", 0))
    lookup.poll()
    answer = await ask("XFCE", "xprop", "-root", "_NET_CURRENT_DESKTOP")
    return int(answer.rpartition("=")[2])


def _backdrop(settings: dict[str, Any], prefix: str) -> tuple[str, str]:
    """Its plain colour, or else its picture."""
    if settings.get(f"{prefix}/image-style") == NO_IMAGE:
        return hex_colour(settings.get(f"{prefix}/rgba1", (0, 0, 0)), full=1), ""
    return "", settings.get(f"{prefix}/last-image", "")


XFCE = Source("XFCE", _read)
