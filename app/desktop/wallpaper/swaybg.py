"""swaybg cannot be asked, but its command line says what it shows."""

import getopt
import os
from pathlib import Path

from app.desktop.colours import parse_colour
from app.desktop.wallpaper.monitors import on_screen
from app.desktop.wallpaper.processes import Process
from app.desktop.wallpaper.source import EVERY_MONITOR, Lookup, Shown, Source, local_path


def source(processes: list[Process]) -> Source:
    async def read(lookup: Lookup) -> Shown:
        shown: dict[str, Shown] = {}
        for process in processes:  # A later one draws over an earlier one.
            shown |= _shown_by(process)
        chosen = await on_screen(lookup, shown)
        if (
            isinstance(chosen, Path) and chosen.is_symlink()
        ):  # Omarchy's way: the link moves, then it restarts.
            lookup.files.add(chosen)
            return Path(os.path.realpath(chosen))
        return chosen

    return Source("swaybg", read)


def draws(process: Process) -> bool:
    return any(word.startswith(("-i", "-c", "--image", "--color")) for word in process.arguments)


def _shown_by(process: Process) -> dict[str, Shown]:
    try:
        options, _ = getopt.gnu_getopt(
            process.arguments, "o:i:c:m:", ["output=", "image=", "color=", "mode="]
        )
    except getopt.GetoptError as error:
        raise ValueError(error.msg) from error
    shown: dict[str, Shown] = {}
    monitor = EVERY_MONITOR
    for option, value in options:
        if option in ("-o", "--output"):
            monitor = value
        elif option in ("-i", "--image"):
            shown[monitor] = process.folder / local_path(value)
        elif option in ("-c", "--color"):
            shown.setdefault(monitor, parse_colour(value))
    return shown
