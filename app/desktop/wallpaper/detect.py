"""Picks the source. The running desktop comes first, as a setter's files outlive the setter."""

import asyncio
import logging
import os
import sys

from app.desktop.environment import desktop_names
from app.desktop.wallpaper.source import CHOOSE, COMPOSITORS, Lookup, Source, agreed
from app.errors import HoldlightError

log = logging.getLogger(__name__)


async def detect(lookup: Lookup) -> Source:
    if sys.platform == "win32":
        from app.desktop.wallpaper import wallpaper_engine, windows

        lookup.poll()  # Wallpaper Engine announces neither its start nor its end.
        engine = await asyncio.to_thread(wallpaper_engine.running)
        return await agreed(lookup, [engine] if engine else [], CHOOSE) or windows.WINDOWS
    if sys.platform == "darwin":
        from app.desktop.wallpaper.macos import MACOS

        return MACOS
    desktop = os.environ.get("XDG_CURRENT_DESKTOP", "")
    source = await _desktop(lookup, desktop_names())
    if source is None:
        from app.desktop.wallpaper.setters import setter

        source = await setter(lookup)
    if source is None:
        raise HoldlightError(
            f"Holdlight cannot tell which wallpaper {desktop or 'this desktop'} shows. {CHOOSE}"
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
    if names[0] in COMPOSITORS - set(by_name):  # As in "sway:GNOME", which only borrows GNOME's programs.
        return None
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
