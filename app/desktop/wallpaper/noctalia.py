"""noctalia 4 keeps a light and a dark picture for each monitor in a file. Version 5 can be asked."""

import os
from pathlib import Path

import platformdirs

from app.desktop.colours import qt_colour
from app.desktop.wallpaper.monitors import connected, on_screen
from app.desktop.wallpaper.source import EVERY_MONITOR, Lookup, NothingSet, Shown, Source, ask, local_path

DEFAULT_COLOUR = "#1a1a2e"


def record() -> Path:
    folder = os.environ.get("NOCTALIA_CACHE_DIR") or platformdirs.user_cache_path() / "noctalia"
    return Path(folder, "wallpapers.json")


async def _read(lookup: Lookup) -> Shown:
    folder = os.environ.get("NOCTALIA_CONFIG_DIR") or platformdirs.user_config_path() / "noctalia"
    settings = await lookup.json(Path(folder, "settings.json"))
    wallpaper = settings.get("wallpaper", {})
    if not wallpaper.get("enabled", True):
        raise NothingSet("noctalia's wallpaper is turned off.")
    if wallpaper.get("useSolidColor"):
        return qt_colour(wallpaper.get("solidColor", DEFAULT_COLOUR))
    dark = settings.get("colorSchemes", {}).get("darkMode", True)
    saved = await lookup.json(record())
    by_monitor = {name: _variant(entry, dark) for name, entry in saved.get("wallpapers", {}).items()}
    pictures = {name: picture for name, picture in by_monitor.items() if picture}
    return local_path(await on_screen(lookup, pictures or {EVERY_MONITOR: saved.get("defaultWallpaper", "")}))


def _variant(entry: str | dict[str, str], dark: bool) -> str:
    if isinstance(entry, str):
        return entry
    wanted, other = ("dark", "light") if dark else ("light", "dark")
    return entry.get(wanted) or entry.get(other, "")


async def _ask(lookup: Lookup) -> Shown:
    monitors = await connected(lookup)
    monitor = lookup.choose({name: name for name in monitors}) if monitors else lookup.monitor
    shown = (
        await ask("noctalia", "noctalia", "msg", "wallpaper-get", *([monitor] if monitor else []))
    ).strip()
    return qt_colour(shown.removeprefix("color:")) if shown.startswith("color:") else local_path(shown)


NOCTALIA = Source("noctalia", _read)
NOCTALIA_5 = Source("noctalia 5", _ask)
