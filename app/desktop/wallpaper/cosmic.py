"""COSMIC keeps what each monitor shows now, slideshows included, in a state file written in RON."""

import re

import platformdirs

from app.desktop.colours import hex_colour
from app.desktop.wallpaper.source import Lookup, Shown, Source, local_path

STATE = "cosmic/com.system76.CosmicBackground/v1/wallpapers"
ENTRY = re.compile(
    r"""\(\s*"(?P<monitor>[^"]*)",\s*
    (?: Path\(\s*"(?P<path>(?:[^"\\]|\\.)*)" | Color\([^\d]*(?P<colour>[\d.,\s]+) )""",
    re.VERBOSE,
)


async def _read(lookup: Lookup) -> Shown:
    text = await lookup.text(platformdirs.user_state_path() / STATE)
    entry = lookup.choose({entry["monitor"]: entry for entry in ENTRY.finditer(text)})
    if entry["colour"]:
        return hex_colour(re.findall(r"[\d.]+", entry["colour"]), full=1)
    return local_path(re.sub(r"\\(.)", r"\1", entry["path"]))


COSMIC = Source("COSMIC", _read)
