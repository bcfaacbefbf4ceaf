"""swaybg cannot be asked, but its command line says what it shows."""

import asyncio
import getopt
import os
from pathlib import Path

from app.desktop.colours import parse_colour
from app.desktop.wallpaper.source import EVERY_MONITOR, Lookup, Shown, Source, local_path


def source(processes: list[Path]) -> Source:
    async def read(lookup: Lookup) -> Shown:
        shown: dict[str, Shown] = {}
        for process in processes:  # A later one draws over an earlier one.
            shown |= await asyncio.to_thread(_shown_by, process)
        return lookup.choose(dict(sorted(shown.items(), key=lambda item: item[0] == EVERY_MONITOR)))

    return Source("swaybg", read)


def _shown_by(process: Path) -> dict[str, Shown]:
    arguments = os.fsdecode((process / "cmdline").read_bytes()).split("\0")[1:]
    try:
        options, _ = getopt.gnu_getopt(arguments, "o:i:c:m:", ["output=", "image=", "color=", "mode="])
    except getopt.GetoptError as error:
        raise ValueError(error.msg) from error
    shown: dict[str, Shown] = {}
    monitor = EVERY_MONITOR
    for option, value in options:
        if option in ("-o", "--output"):
            monitor = value
        elif option in ("-i", "--image"):
            shown[monitor] = (process / "cwd").readlink() / local_path(value)
        elif option in ("-c", "--color"):
            shown.setdefault(monitor, parse_colour(value))
    return shown
