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
    lookup.poll()  # A plain colour changes only the registry.
    if colour := _plain_colour():
        return colour
    copies = await asyncio.to_thread(lambda: sorted(themes.glob("Transcoded_[0-9][0-9][0-9]")))
    if lookup.monitor and copies:
        return lookup.choose({str(int(copy.name[-3:])): copy for copy in copies})
    return themes / "TranscodedWallpaper"


def _plain_colour() -> str:
    colour = ""
    if sys.platform == "win32":
        import winreg

        def setting(group: str, name: str) -> str:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, rf"Control Panel\{group}") as key:
                return str(winreg.QueryValueEx(key, name)[0])

        if not setting("Desktop", "WallPaper"):
            colour = hex_colour(setting("Colors", "Background").split())
    return colour


WINDOWS = Source("Windows", _read)
