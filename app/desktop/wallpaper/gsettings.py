"""GNOME, Cinnamon and MATE: the same keys under three schemas."""

import ast
import re
from functools import partial

from app.desktop.colours import parse_colour
from app.desktop.programs import output
from app.desktop.wallpaper import slideshow
from app.desktop.wallpaper.source import Lookup, Shown, Source, local_path


async def _read(schema: str, folder: str, key: str, lookup: Lookup) -> Shown:
    lookup.dconf(folder)
    background = await _strings(schema)
    if f"{key}-dark" in background:
        lookup.dconf("/org/gnome/desktop/interface/color-scheme")
        if "prefer-dark" in await output("gsettings", "get", "org.gnome.desktop.interface", "color-scheme"):
            key += "-dark"
    if background["picture-options"] == "none" or not background[key]:
        return parse_colour(background["primary-color"])
    path = local_path(background[key])
    return await slideshow.current_slide(lookup, path) if path.suffix == ".xml" else path


async def _strings(schema: str) -> dict[str, str]:
    listing = await output("gsettings", "list-recursively", schema)
    return {key: ast.literal_eval(text) for key, text in re.findall(r"""(?m)^\S+ (\S+) (['"].*)$""", listing)}


GNOME = Source(
    "GNOME", partial(_read, "org.gnome.desktop.background", "/org/gnome/desktop/background/", "picture-uri")
)
CINNAMON = Source(
    "Cinnamon",
    partial(_read, "org.cinnamon.desktop.background", "/org/cinnamon/desktop/background/", "picture-uri"),
)
MATE = Source(
    "MATE", partial(_read, "org.mate.background", "/org/mate/desktop/background/", "picture-filename")
)
