"""hyprpaper lists `MONITOR = path` or, in later versions, `MONITOR: path`."""

import re

from app.desktop.programs import output
from app.desktop.wallpaper.source import EVERY_MONITOR, Lookup, Shown, Source, local_path


async def _read(lookup: Lookup) -> Shown:
    lines = re.findall(r"(?m)^(.*?)(?: =|:) ([/~].*)$", await output("hyprctl", "hyprpaper", "listactive"))
    named_first = sorted(lines, key=lambda line: not line[0])
    return local_path(lookup.choose({monitor or EVERY_MONITOR: path for monitor, path in named_first}))


HYPRPAPER = Source("hyprpaper", _read)
