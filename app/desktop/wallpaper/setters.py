"""Under a bare window manager any program may have set the wallpaper. What runs now is believed first."""

import asyncio
import re
from collections.abc import Callable
from functools import partial

from app.desktop.wallpaper import hyprpaper, noctalia, processes, records, swaybg, swww, wpaperd
from app.desktop.wallpaper.processes import Process
from app.desktop.wallpaper.source import CHOOSE, Lookup, Shown, Source, agreed, local_path, on_wayland
from app.errors import HoldlightError

QUICKSHELL = ("qs", "quickshell")
UNASKABLE = ("mpvpaper", "gslapper", "glpaper", "linux-wallpaperengine", "xwinwrap", "xfdesktop")


def _wbg(process: Process) -> Source:
    async def read(_: Lookup) -> Shown:
        return process.folder / local_path(process.arguments[-1])

    return Source("wbg", read)


def _unaskable(process: Process) -> Source:
    async def read(_: Lookup) -> Shown:
        raise HoldlightError(
            f"{process.name} draws the wallpaper, and cannot be asked what it shows. {CHOOSE}"
        )

    return Source(process.name, read)


DAEMONS: dict[str, Callable[[Process], Source]] = {
    "awww-daemon": partial(swww.source, "awww"),
    "swww-daemon": partial(swww.source, "swww"),
    "hyprpaper": hyprpaper.source,
    "wpaperd": wpaperd.source,
    "noctalia": lambda _: noctalia.NOCTALIA_5,
    "dms": lambda _: records.SHELLS["dms"].source,
    "wbg": _wbg,
    **dict.fromkeys(UNASKABLE, _unaskable),
}


async def setter(lookup: Lookup) -> Source | None:
    if on_wayland():
        lookup.poll()  # No daemon announces its start or its end.
    running = await asyncio.to_thread(processes.running, [*DAEMONS, *QUICKSHELL, "swaybg"])
    drawing = {source.name: source for source in map(_source_of, running) if source}
    # sway starts a swaybg of its own, even with nothing to show. A later daemon covers it.
    swaybgs = [each for each in running if each.name == "swaybg" and swaybg.draws(each)]
    covered = [swaybg.source(swaybgs)] if swaybgs else []
    if swaybgs and not any(map(_source_of, running[running.index(swaybgs[-1]) :])):
        drawing["swaybg"] = covered.pop()
    for sources in (list(drawing.values()), covered):
        if source := await agreed(lookup, sources, "Stop the one that you do not use."):
            return source
    quickshells = [process for process in running if process.name in QUICKSHELL]
    return next(iter(drawing.values()), None) or await records.believed(lookup, quickshells)


def _source_of(process: Process) -> Source | None:
    if process.name in QUICKSHELL:
        return _shell(process)
    return DAEMONS[process.name](process) if process.name in DAEMONS else None


def _shell(quickshell: Process) -> Source | None:
    """Quickshell is told which shell to run, by name or by folder."""
    words = set(re.split(r"[^a-z]+", " ".join(quickshell.arguments).lower()))
    named = (record for name, record in records.SHELLS.items() if {name, record.source.name.lower()} & words)
    return next((record.source for record in named), None)
