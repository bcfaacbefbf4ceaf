"""DankMaterialShell. It copies the light or the dark choice into the keys that are read here."""

from pathlib import Path

import platformdirs

from app.desktop.colours import qt_colour
from app.desktop.wallpaper.monitors import on_screen
from app.desktop.wallpaper.source import EVERY_MONITOR, Lookup, NothingSet, Shown, Source, local_path


def record() -> Path:
    return platformdirs.user_state_path() / "DankMaterialShell/session.json"


async def _read(lookup: Lookup) -> Shown:
    settings = await lookup.json(platformdirs.user_config_path() / "DankMaterialShell/settings.json")
    if settings.get("screenPreferences", {}).get("wallpaper") == []:
        raise NothingSet("DankMaterialShell's wallpaper is turned off.")
    session = await lookup.json(record())
    by_monitor = session.get("monitorWallpapers", {}) if session.get("perMonitorWallpaper") else {}
    if shared := session.get("wallpaperPath"):
        by_monitor[EVERY_MONITOR] = shared
    shown = await on_screen(lookup, by_monitor)
    return qt_colour(shown) if shown.startswith("#") else local_path(shown)


DANK = Source("DankMaterialShell", _read)
