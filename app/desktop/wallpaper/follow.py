"""Reads the source in use, and reads it again whenever something that it depends on changes."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from app.desktop.files import Stamp, follow_files, stamp
from app.desktop.wallpaper import owner_choice
from app.desktop.wallpaper.detect import detect
from app.desktop.wallpaper.source import Lookup
from app.errors import HoldlightError

log = logging.getLogger(__name__)

MERGE_SECONDS = 0.025


@dataclass(frozen=True)
class Wallpaper:
    """Exactly one of `path`, `colour` and `problem` is set. `live` is False if there is no source."""

    source: str
    path: Path | None = None
    colour: str | None = None
    problem: str = ""
    live: bool = True


async def current_wallpaper(named: Path | None = None, monitor: str = "") -> Wallpaper:
    wallpaper, _ = await _read(Lookup(monitor), named)
    return wallpaper


async def follow_wallpaper(
    on_change: Callable[[Wallpaper], None], named: Path | None = None, monitor: str = ""
) -> None:
    """Until cancelled, calls `on_change` now and whenever the wallpaper, or its file's content, changes."""
    stirred = asyncio.Event()
    last = None
    watching = Lookup()
    files: asyncio.Task[None] | None = None
    signals: asyncio.Task[None] | None = None
    async with asyncio.TaskGroup() as tasks:
        while True:
            stirred.clear()
            lookup = Lookup(monitor)
            if (now := await _read(lookup, named)) != last:
                last = now
                on_change(now[0])
            # Each new watch stirs once it is in place, which catches a change made since the reading.
            if lookup.files != watching.files:
                if files:
                    files.cancel()
                files = tasks.create_task(follow_files(lookup.files, stirred.set))
            if lookup.signals != watching.signals:
                if signals:
                    signals.cancel()
                signals = tasks.create_task(_follow_signals(lookup.signals, stirred.set))
            watching = lookup
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(lookup.seconds):
                    await stirred.wait()
                await asyncio.sleep(MERGE_SECONDS)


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
            raise HoldlightError(f"The wallpaper {shown} {'is not a file' if content else 'does not exist'}.")
        return Wallpaper(source.name, path=shown), content
    except HoldlightError as error:
        problem = str(error)
    except (OSError, ValueError, SyntaxError, LookupError, TypeError, OverflowError) as error:
        # Sources parse what other programs wrote, which can be in any shape.
        problem = f"The wallpaper setting cannot be read: {error}"
    return Wallpaper(source.name if source else "Unknown desktop", problem=problem, live=bool(source)), None


async def _follow_signals(rules: list[dict[str, str]], stir: Callable[[], None]) -> None:
    from app.desktop.bus import Bus, stay_connected

    async def listen(bus: Bus) -> None:
        next_signal = await bus.signals(*rules)
        while True:
            stir()
            await next_signal()

    def poll_instead(reason: str) -> None:
        log.debug("Reading the wallpaper at each attempt to connect. %s", reason)
        stir()

    await stay_connected(listen, poll_instead)
