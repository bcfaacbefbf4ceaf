"""Picks the source. The running desktop comes first, as a setter's files outlive the setter."""

import asyncio
import logging
import os
import sys

from app.desktop.wallpaper.source import Lookup, Source
from app.errors import HoldlightError

log = logging.getLogger(__name__)


async def detect(lookup: Lookup) -> Source:
    if sys.platform == "win32":
        from app.desktop.wallpaper.windows import WINDOWS

        return WINDOWS
    if sys.platform == "darwin":
        from app.desktop.wallpaper.macos import MACOS

        return MACOS
    desktop = os.environ.get("XDG_CURRENT_DESKTOP", "")
    source = await _desktop(lookup, desktop.lower().split(":")) or await _setter(lookup, desktop.lower())
    if source is None:
        raise HoldlightError(
            f"Holdlight cannot tell which wallpaper {desktop or 'this desktop'} shows. "
            "Choose a picture or a folder to follow."
        )
    return source


async def _desktop(lookup: Lookup, names: list[str]) -> Source | None:
    from app.desktop.bus import BusError, connect, owner_changed
    from app.desktop.wallpaper import cosmic, gsettings, plasma, xfce

    by_name = {
        "gnome": gsettings.GNOME,
        "budgie": gsettings.GNOME,
        "pantheon": gsettings.GNOME,
        "cinnamon": gsettings.CINNAMON,
        "x-cinnamon": gsettings.CINNAMON,
        "mate": gsettings.MATE,
        "kde": plasma.PLASMA,
        "xfce": xfce.XFCE,
        "cosmic": cosmic.COSMIC,
    }
    if any(names):
        return next((by_name[name] for name in names if name in by_name), None)

    # A service started before the desktop has none of its variables, but can see it arrive on the bus.
    by_bus_name = {
        "org.Cinnamon": gsettings.CINNAMON,
        "org.gnome.Shell": gsettings.GNOME,
        "org.mate.SettingsDaemon": gsettings.MATE,
        "org.kde.plasmashell": plasma.PLASMA,
        "org.xfce.SessionManager": xfce.XFCE,
        "com.system76.CosmicSession": cosmic.COSMIC,
    }
    lookup.signals += map(owner_changed, by_bus_name)
    try:
        async with connect() as bus:
            running = await bus.names()
    except BusError as error:
        log.debug("No desktop was looked for on the bus. %s", error)
        return None
    return next((source for name, source in by_bus_name.items() if name in running), None)


async def _setter(lookup: Lookup, desktop: str) -> Source | None:
    from app.desktop.wallpaper import feh, nitrogen, omarchy, pywal, wayland

    records = {pywal.record(): pywal.PYWAL}
    if "hyprland" in desktop and await omarchy.link(lookup):
        return omarchy.OMARCHY
    if os.environ.get("WAYLAND_DISPLAY"):
        if daemon := await wayland.running_daemon(lookup):
            return daemon
    else:
        records |= {feh.record(): feh.FEH, nitrogen.record(): nitrogen.NITROGEN}
    lookup.files.update(records)
    written = await asyncio.to_thread(
        lambda: {path: path.stat().st_mtime for path in records if path.exists()}
    )
    return records[max(written, key=written.__getitem__)] if written else None
