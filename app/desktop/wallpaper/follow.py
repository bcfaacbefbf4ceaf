"""Reads the source in use, and reads it again whenever something that it depends on changes."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from app.desktop.files import Stamp, stamp
from app.desktop.wallpaper import owner_choice
from app.desktop.wallpaper.detect import detect
from app.desktop.wallpaper.source import Lookup
from app.desktop.watching import UNREADABLE, keep_reading
from app.errors import HoldlightError


@dataclass(frozen=True)
class Wallpaper:
    """Exactly one of `path`, `colour` and `problem` is set. `live` is False if there is no source."""

    source: str
    path: Path | None = None
    colour: str | None = None
    problem: str = ""
    live: bool = True


async def current_wallpaper(named: Path | None = None, monitor: str = "") -> Wallpaper:
    wallpaper, _ = await _read(Lookup(monitor=monitor), named)
    return wallpaper


async def follow_wallpaper(
    on_change: Callable[[Wallpaper], None], named: Path | None = None, monitor: str = ""
) -> None:
    """Until cancelled, calls `on_change` now and whenever the wallpaper, or its file's content, changes."""

    async def read() -> tuple[tuple[Wallpaper, Stamp], Lookup]:
        lookup = Lookup(monitor=monitor)
        return await _read(lookup, named), lookup

    await keep_reading(read, lambda reading: on_change(reading[0]))


async def _read(lookup: Lookup, named: Path | None) -> tuple[Wallpaper, Stamp]:
    source = None
    try:
        source = owner_choice.source(named) if named else await detect(lookup)
        shown = await source.read(lookup)
        if isinstance(shown, str):
            return Wallpaper(source.name, colour=shown), None
        content = await asyncio.to_thread(stamp, shown)
        lookup.files.add(shown)
        if not await asyncio.to_thread(shown.is_file):
            fault = "is not a file" if content else "does not exist"
            raise HoldlightError(f"The wallpaper {shown} {fault}. Choose another.")
        return Wallpaper(source.name, path=shown), content
    except HoldlightError as error:
        problem = str(error)
    except UNREADABLE as error:
        problem = f"The wallpaper setting cannot be read: {error}"
    return Wallpaper(source.name if source else "Unknown desktop", problem=problem, live=bool(source)), None
