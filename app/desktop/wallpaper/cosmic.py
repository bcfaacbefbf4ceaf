"""COSMIC keeps what each monitor last showed, slideshows included, in a state file written in RON."""

import re
from pathlib import Path

import platformdirs

from app.desktop.colours import hex_colour
from app.desktop.wallpaper.monitors import on_screen
from app.desktop.wallpaper.source import EVERY_MONITOR, Lookup, Shown, Source, local_path

FOLDER = "cosmic/com.system76.CosmicBackground/v1"
SHOWN = r'(?:Path\(\s*"(?P<path>(?:[^"\\]|\\.)*)"|Color\([^\d]*(?P<colour>[\d.,\s]+))'
ENTRY = re.compile(rf'\(\s*"(?P<monitor>[^"]*)",\s*{SHOWN}')


async def _read(lookup: Lookup) -> Shown:
    text = await lookup.text(platformdirs.user_state_path() / FOLDER / "wallpapers")
    state = {entry["monitor"]: _shown(entry) for entry in ENTRY.finditer(text)}
    shared = await _set_for_all(lookup)
    if isinstance(shared, Path) and shared.is_dir():  # A slideshow: only the state knows which slide is up.
        folder = shared.resolve()
        slides = {name: each for name, each in state.items() if Path(each).resolve().is_relative_to(folder)}
        state = slides or state
    elif shared:
        state = {EVERY_MONITOR: shared}
    return await on_screen(lookup, state)


async def _set_for_all(lookup: Lookup) -> Shown | None:
    settings = platformdirs.user_config_path() / FOLDER
    if "false" in await lookup.text(settings / "same-on-all"):
        return None
    found = re.search(rf"source:\s*{SHOWN}", await lookup.text(settings / "all"))
    return _shown(found) if found else None


def _shown(found: re.Match[str]) -> Shown:
    if found["colour"]:
        return hex_colour(re.findall(r"[\d.]+", found["colour"]), full=1)
    return local_path(re.sub(r"\\(.)", r"\1", found["path"]))


COSMIC = Source("COSMIC", _read)
