"""Wallpaper Engine draws over the Windows wallpaper while it runs. Each item comes with a preview picture."""

import getpass
from pathlib import Path

import psutil

from app.desktop.wallpaper.owner_choice import SUFFIXES
from app.desktop.wallpaper.source import CHOOSE, Lookup, Shown, Source
from app.errors import HoldlightError

PROGRAMS = {"wallpaper32.exe", "wallpaper64.exe"}


def running() -> Source | None:
    for process in psutil.process_iter():
        try:
            if process.name().lower() in PROGRAMS:
                return source(Path(process.exe()).parent)
        except (psutil.Error, OSError):
            continue  # It has just ended, or it is another user's.
    return None


def source(folder: Path) -> Source:
    async def read(lookup: Lookup) -> Shown:
        config = await lookup.json(folder / "config.json")
        users = {name.casefold(): each for name, each in config.items() if isinstance(each, dict)}
        user = users.get(getpass.getuser().casefold())
        if user is None and len(users) != 1:
            raise HoldlightError(f"Wallpaper Engine has no settings for this user. {CHOOSE}")
        general = (user or next(iter(users.values()))).get("general", {})
        selected = general.get("wallpaperconfig", {}).get("selectedwallpapers", {})
        files = {name.removeprefix("Monitor"): each.get("file") for name, each in sorted(selected.items())}
        item: Path = folder / lookup.choose({number: file for number, file in files.items() if file})
        if preview := (await lookup.json(item.with_name("project.json"))).get("preview"):
            return item.parent / str(preview)
        if item.suffix.lower() in SUFFIXES:
            return item
        raise HoldlightError(f"Wallpaper Engine has no preview picture of {item}. {CHOOSE}")

    return Source("Wallpaper Engine", read)
