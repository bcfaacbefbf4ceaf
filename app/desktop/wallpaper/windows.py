"""Windows keeps a copy of the picture on show, slideshows included, and one for each monitor."""

import asyncio
import os
import sys
from pathlib import Path

from app.desktop.colours import hex_colour
from app.desktop.wallpaper.source import Lookup, Shown, Source


async def _read(lookup: Lookup) -> Shown:
    themes = Path(os.environ["APPDATA"], "Microsoft/Windows/Themes")
    lookup.files.add(themes)
    if sys.platform == "win32" and not lookup.registry_value(r"Control Panel\Desktop", "WallPaper"):
        return hex_colour(lookup.registry_value(r"Control Panel\Colors", "Background").split())
    copies = await asyncio.to_thread(lambda: sorted(themes.glob("Transcoded_[0-9][0-9][0-9]")))
    if lookup.monitor and copies:
        return lookup.choose({str(int(copy.name[-3:])): copy for copy in copies})
    return themes / "TranscodedWallpaper"


WINDOWS = Source("Windows", _read)
