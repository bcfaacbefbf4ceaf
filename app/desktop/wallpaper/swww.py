"""swww, and awww as it is now called."""

import re

import platformdirs

from app.desktop.colours import parse_colour
from app.desktop.programs import output
from app.desktop.wallpaper.source import Lookup, Shown, Source, local_path

LINE = re.compile(r"(?m)([^\s:]+): \d+x\d+,.*?currently displaying: (image|color): (.*)$")


def source(client: str) -> Source:
    async def read(lookup: Lookup) -> Shown:
        lookup.files.add(platformdirs.user_cache_path() / client)
        lines = LINE.findall(await output(client, "query"))
        kind, value = lookup.choose({monitor: (kind, value) for monitor, kind, value in lines})
        return local_path(value) if kind == "image" else parse_colour(value)

    return Source(client, read)
