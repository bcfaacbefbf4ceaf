"""swww, and awww as it is now called."""

import re

import platformdirs

from app.desktop.colours import parse_colour
from app.desktop.wallpaper.processes import Process
from app.desktop.wallpaper.source import CHOOSE, Lookup, Shown, Source, ask, local_path
from app.errors import HoldlightError

LINE = re.compile(r"(?m)([^\s:]+): \d+x\d+,.*?currently displaying: (image|color): (.*)$")


def source(client: str, _: Process) -> Source:
    async def read(lookup: Lookup) -> Shown:
        lookup.files.add(platformdirs.user_cache_path() / client)
        answer = await ask(client, client, "query")
        if not (lines := LINE.findall(answer)):
            raise HoldlightError(f"{client} does not say what it shows ({answer.strip()[:80]!r}). {CHOOSE}")
        kind, value = lookup.choose({monitor: (kind, value) for monitor, kind, value in lines})
        return local_path(value) if kind == "image" else parse_colour(value)

    return Source(client, read)
