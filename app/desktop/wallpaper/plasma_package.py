"""A Plasma wallpaper package holds one design, light and dark, in several shapes named WIDTHxHEIGHT."""

import asyncio
import math
import re
from pathlib import Path
from urllib.parse import urldefrag

from app.desktop import kde_config
from app.desktop.colours import parse_colour
from app.desktop.wallpaper.owner_choice import pictures_in
from app.desktop.wallpaper.plasma_daylight import is_night
from app.desktop.wallpaper.source import Lookup, local_path

Size = tuple[int, int]

ORDINARY_SCREEN = (1920, 1080)
DARK_BELOW = 192  # Plasma calls a theme dark by the grey of its windows.
SHAPE_WEIGHT = 25000


async def picture(lookup: Lookup, location: str, screen: str) -> Path:
    """The file that Plasma shows for a setting, which may be empty, a picture or a package."""
    theme = await kde_config.theme(lookup)
    location, variant = urldefrag(location) if location.startswith("file:") else (location, "")
    location = location or await _default_name(lookup, theme)
    path = local_path(location)
    if not path.is_absolute():
        path = kde_config.data_file(f"wallpapers/{location}")
    size = _size(screen) or ORDINARY_SCREEN
    light = await asyncio.to_thread(_best_fit, path / "contents/images", size)
    dark = await asyncio.to_thread(_best_fit, path / "contents/images_dark", size)
    if not (light and dark):
        return light or dark or path
    if variant == "day-night":
        return dark if await is_night(lookup) else light
    return {"light": light, "dark": dark}.get(variant, dark if _is_dark(theme) else light)


async def _default_name(lookup: Lookup, theme: kde_config.Groups) -> str:
    """Until the owner picks a wallpaper, the global theme names one."""
    return (await kde_config.look_and_feel(lookup, theme)).get("Wallpaper", {}).get("image", "Next")


def _is_dark(theme: kde_config.Groups) -> bool:
    if not (window := theme.get("Colors:Window", {}).get("backgroundnormal")):
        return "dark" in theme.get("General", {}).get("colorscheme", "").lower()
    red, green, blue = bytes.fromhex(parse_colour(window)[1:])
    return (red * 11 + green * 16 + blue * 5) / 32 < DARK_BELOW


def _best_fit(folder: Path, screen: Size) -> Path | None:
    pictures = pictures_in(folder) if folder.is_dir() else []
    return min(pictures, key=lambda each: _misfit(_size(each.name), screen), default=None)


def _misfit(size: Size | None, screen: Size) -> float:
    """As Plasma weighs it: shape above all, then width, with too narrow twice as bad as too wide."""
    if not size:
        return math.inf
    spare = size[0] - screen[0]
    return abs(size[0] / size[1] - screen[0] / screen[1]) * SHAPE_WEIGHT + max(spare, -2 * spare)


def _size(text: str) -> Size | None:
    found = re.match(r"([1-9]\d*)x([1-9]\d*)", text)
    return (int(found[1]), int(found[2])) if found else None
