"""Reads one of the desktop's settings, and reads it again whenever something that it depends on changes."""

import asyncio
import contextlib
import logging
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from app.errors import HoldlightError

log = logging.getLogger(__name__)

T = TypeVar("T")

MERGE_SECONDS = 0.025
# What comes of parsing the files and answers of other programs, which can be in any shape.
UNREADABLE = (OSError, ValueError, SyntaxError, LookupError, TypeError, AttributeError, OverflowError)


@dataclass
class Watch:
    """One look at the desktop. A reader notes here, before it reads, what should prompt the next."""

    files: set[Path] = field(default_factory=set)
    signals: list[dict[str, str]] = field(default_factory=list)
    registry_keys: list[str] = field(default_factory=list)
    seconds: float | None = None

    def again_in(self, seconds: float) -> None:
        self.seconds = seconds if self.seconds is None else min(seconds, self.seconds)

    def dconf(self, path: str) -> None:
        self.signals.append({"interface": "ca.desrt.dconf.Writer", "member": "Notify", "arg0path": path})

    async def text(self, path: Path) -> str:
        """The file's text, empty while it does not exist. The file is watched from now on."""
        self.files.add(path)
        try:
            return await asyncio.to_thread(path.read_text, "utf-8-sig", "surrogateescape")
        except FileNotFoundError:
            return ""

    def registry_value(self, key: str, name: str) -> str:
        """A value of the Windows user's, as text. Its key is watched from now on."""
        if sys.platform == "win32":
            from app.desktop import registry

            if key not in self.registry_keys:
                self.registry_keys.append(key)
            return registry.value(key, name)
        raise HoldlightError("Only Windows has a registry.")


async def keep_reading(
    read: Callable[[], Awaitable[tuple[T, Watch]]], on_change: Callable[[T], None]
) -> None:
    """Until cancelled, calls `on_change` with the first reading, and with each that differs from the last."""
    stirred = asyncio.Event()
    last = None
    watching = Watch()
    watchers: list[asyncio.Task[None]] = []
    async with asyncio.TaskGroup() as tasks:
        while True:
            stirred.clear()
            now, watch = await read()
            if now != last:
                last = now
                on_change(now)
            if _subjects(watch) != _subjects(watching):
                for watcher in watchers:
                    watcher.cancel()
                watchers = _start_watchers(tasks, watch, stirred.set)
            watching = watch
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(watch.seconds):
                    await stirred.wait()
                await asyncio.sleep(MERGE_SECONDS)


def _subjects(watch: Watch) -> object:
    return watch.files, watch.signals, watch.registry_keys


def _start_watchers(
    tasks: asyncio.TaskGroup, watch: Watch, stir: Callable[[], None]
) -> list[asyncio.Task[None]]:
    """Each stirs once it is in place, which catches a change made since the reading."""
    watchers = []
    if watch.files:
        from app.desktop.files import follow_files

        watchers.append(follow_files(watch.files, stir))
    if watch.signals:
        watchers.append(_follow_signals(watch.signals, stir))
    if sys.platform == "win32":
        from app.desktop import registry

        watchers += [registry.follow_key(key, stir) for key in watch.registry_keys]
    return [tasks.create_task(watcher) for watcher in watchers]


async def _follow_signals(rules: list[dict[str, str]], stir: Callable[[], None]) -> None:
    from app.desktop.bus import Bus, stay_connected

    async def listen(bus: Bus) -> None:
        next_signal = await bus.signals(*rules)
        while True:
            stir()
            await next_signal()

    def poll_instead(reason: str) -> None:
        log.debug("Reading the desktop's settings at each attempt to connect. %s", reason)
        stir()

    await stay_connected(listen, poll_instead)
