"""Plasma 6 answers over D-Bus. Plasma 5, or a shell that has not started yet, leaves only its file."""

import asyncio
import json
import logging
import re
from pathlib import Path
from typing import Any
from urllib.parse import urldefrag

import platformdirs

from app.desktop import ini
from app.desktop.bus import BusError, Remote, connect, owner_changed
from app.desktop.colours import hex_colour
from app.desktop.wallpaper.owner_choice import pictures_in
from app.desktop.wallpaper.source import Lookup, Shown, Source, local_path
from app.errors import HoldlightError

log = logging.getLogger(__name__)

SHELL = Remote("org.kde.plasmashell", "/PlasmaShell", "org.kde.PlasmaShell")
APPLETS = "plasma-org.kde.plasma.desktop-appletsrc"
DEFAULT_COLOUR = "29,153,243"
DARK_BELOW = 192  # Plasma calls a theme dark by the grey of its windows.


async def _read(lookup: Lookup) -> Shown:
    lookup.signals += [SHELL.signal("wallpaperChanged"), owner_changed(SHELL.name)]
    # The signal misses drag and drop and plasma-apply-wallpaperimage, which do rewrite the file.
    lookup.files.add(platformdirs.user_config_path() / APPLETS)
    try:
        settings = await _ask_shell(lookup)
    except BusError as error:
        log.debug("Reading Plasma's file. %s", error)
        settings = await _saved(lookup)

    plugin = settings.get("wallpaperplugin", "org.kde.image")
    if plugin == "org.kde.color":
        colour = settings.get("color", DEFAULT_COLOUR)
        return hex_colour(colour.split(",") if isinstance(colour, str) else colour[0].to_bytes(4)[1:])
    if plugin == "org.kde.slideshow":
        lookup.poll()
    if not settings.get("image") and plugin != "org.kde.image":
        raise HoldlightError(f"Plasma does not say which picture {plugin} shows. Choose one to follow.")

    theme = await _config(lookup, "kdeglobals")
    location = settings.get("image") or await asyncio.to_thread(_default_package, theme)
    location, variant = urldefrag(location) if location.startswith("file:") else (location, "")
    window = theme.get("Colors:Window", {}).get("backgroundnormal", "255,255,255")
    dark = {"dark": True, "light": False}.get(variant, sum(map(int, window.split(",")[:3])) / 3 < DARK_BELOW)
    return await asyncio.to_thread(_picture, local_path(location), dark)


async def _ask_shell(lookup: Lookup) -> dict[str, Any]:
    async with connect() as bus:
        screen = lookup.monitor or "0"
        if not screen.isdecimal():
            script = f"print(screenForConnector({json.dumps(screen)}))"
            screen = (await bus.call(SHELL, "evaluateScript", "s", script)).strip()
        settings = await bus.call(SHELL, "wallpaper", "u", int(screen)) if screen.isdecimal() else {}
    if not settings:
        raise HoldlightError(f"Plasma has no monitor {lookup.monitor or '0'!r}.")
    return {key.lower(): value for key, value in settings.items()}


async def _saved(lookup: Lookup) -> dict[str, Any]:
    groups = await _config(lookup, APPLETS)
    connectors = (await _config(lookup, "plasmashellrc")).get("ScreenConnectors", {})
    desktops = {
        int(group["lastscreen"]): name
        for name, group in groups.items()
        if group.get("lastscreen", "").isdecimal()
        and re.fullmatch(r"Containments]\[\d+", name)
        and group.get("formfactor", "0") == "0"  # Panels are containments too.
    }
    name = lookup.choose(
        {connectors.get(str(screen), str(screen)): desktops[screen] for screen in sorted(desktops)}
    )
    plugin = groups[name].get("wallpaperplugin", "org.kde.image")
    settings = groups.get(f"{name}][Wallpaper][{plugin}][General", {})
    if expandable := settings.get("image[$e]"):
        settings["image"] = expandable.replace("$HOME", str(Path.home()))
    return settings | {"wallpaperplugin": plugin}


async def _config(lookup: Lookup, name: str) -> dict[str, dict[str, str]]:
    return ini.sections(await lookup.text(platformdirs.user_config_path() / name), name)


def _default_package(theme: dict[str, dict[str, str]]) -> str:
    """Until the owner picks a wallpaper, the global theme names one."""
    folders = list(platformdirs.PlatformDirs(multipath=True).iter_data_paths())
    package = theme.get("KDE", {}).get("lookandfeelpackage", "org.kde.breeze.desktop")
    files = (folder / "plasma/look-and-feel" / package / "contents/defaults" for folder in folders)
    defaults = next((ini.sections(file.read_text("utf-8"), str(file)) for file in files if file.exists()), {})
    name = defaults.get("Wallpaper", {}).get("image", "Next")
    return str(next(filter(Path.exists, (folder / "wallpapers" / name for folder in folders)), ""))


def _picture(path: Path, dark: bool) -> Path:
    """A package holds the picture in several sizes, each named WIDTHxHEIGHT."""
    for variant in ("images_dark", "images") if dark else ("images",):
        folder = path / "contents" / variant
        if folder.is_dir() and (pictures := pictures_in(folder)):
            return min(pictures, key=_distance_from_ordinary_screen)
    return path


def _distance_from_ordinary_screen(picture: Path) -> float:
    size = re.match(r"(\d+)x(\d+)", picture.name)
    return abs(int(size[1]) - 1920) + abs(int(size[2]) - 1080) if size else float("inf")


PLASMA = Source("Plasma", _read)
