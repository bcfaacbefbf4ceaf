"""caelestia saves the path of the one picture that all monitors show."""

from pathlib import Path

import platformdirs

from app.desktop.wallpaper.source import Lookup, NothingSet, Shown, Source, local_path


def record() -> Path:
    return platformdirs.user_state_path() / "caelestia/wallpaper/path.txt"


async def _read(lookup: Lookup) -> Shown:
    settings = await lookup.json(platformdirs.user_config_path() / "caelestia/shell.json")
    background = settings.get("background", {})
    if not (background.get("enabled", True) and background.get("wallpaperEnabled", True)):
        raise NothingSet("caelestia's wallpaper is turned off.")
    return local_path((await lookup.text(record())).strip())


CAELESTIA = Source("caelestia", _read)
