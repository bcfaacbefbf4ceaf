"""Tells when files change, however they are saved."""

import asyncio
import logging
import os
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

log = logging.getLogger(__name__)

SETTLE_SECONDS = 0.01
POLL_SECONDS = 2.0
WRITES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]
# Windows reports a folder that has gone as a deleted file.
GOING: list[type[events.FileSystemEvent]] = [
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.FileDeletedEvent,
]

Stamp = tuple[int, ...] | None


async def watch_files(paths: Iterable[Path], on_change: Callable[[], None]) -> None:
    """Until cancelled, calls `on_change` when a file, or a folder's entry, is written, created or removed."""
    watched = [path.absolute() for path in paths]
    await _watch(watched, on_change, _stamps(watched))


async def follow_files(paths: Iterable[Path], on_change: Callable[[], None]) -> None:
    """As `watch_files`, with one more call as soon as the watch is in place, so that nothing slips by."""
    await _watch([path.absolute() for path in paths], on_change, None)


def stamp(path: Path) -> Stamp:
    """A value that differs once the file has been written or replaced; None while there is no such file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


async def _watch(paths: list[Path], on_change: Callable[[], None], seen: dict[Path, Stamp] | None) -> None:
    loop = asyncio.get_running_loop()
    stirred = asyncio.Event()
    folders = _Folders(paths, lambda: loop.call_soon_threadsafe(stirred.set))
    try:
        while True:
            stirred.clear()
            has_events = await asyncio.to_thread(folders.aim)
            if (now := await asyncio.to_thread(_stamps, paths)) != seen:
                seen = now
                on_change()
            if has_events:
                await stirred.wait()
            await asyncio.sleep(SETTLE_SECONDS if has_events else POLL_SECONDS)
    finally:
        await asyncio.to_thread(folders.close)


class _Folders(events.FileSystemEventHandler):
    """Watches the folders that hold the paths, since a watch on a file ends when it is renamed over."""

    def __init__(self, paths: list[Path], stir: Callable[[], object]) -> None:
        self._paths = paths
        self._stir = stir
        self._names: set[Path] = set()
        self._watched: dict[Path, int] = {}
        self._stale = False  # a folder that is made again can get its old inode, but not its watch
        self._failure = ""
        self._moving = threading.Lock()  # Cancelling the task does not stop `aim` in its thread.
        self._observer = Observer()
        self._observer.start()

    def aim(self) -> bool:
        """Moves the watches as folders and links come and go. False if the system refuses them."""
        try:
            with self._moving:
                if self._observer.is_alive():
                    self._move_watches()
        except (OSError, ValueError) as error:
            if str(error) != self._failure:
                log.warning("Checking files every %g s, as they cannot be watched: %s", POLL_SECONDS, error)
            self._failure = str(error)
            return False
        return True

    def _move_watches(self) -> None:
        names = {name for path in self._paths for name in _names_of(path)}
        holders = {_nearest_folder(name.parent) for name in names}
        inner = holders | set(filter(Path.is_dir, names))
        outer = {folder.parent for folder in holders}  # a folder's own watch does not see it moved away
        wanted = {path: path.stat().st_ino for path in inner | outer}
        self._names = names
        ended = not all(each.is_alive() for each in self._observer.emitters)
        if wanted != self._watched or self._stale or ended:
            self._watched, self._stale = {}, False
            self._observer.unschedule_all()
            for folder in wanted:
                self._observer.schedule(self, str(folder), event_filter=WRITES if folder in inner else GOING)
            self._watched = wanted
            self._stir()  # A folder may have appeared while the watches were being moved.

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in (Path(os.fsdecode(each)) for each in (event.src_path, event.dest_path) if each):
            if path in self._watched and isinstance(event, tuple(GOING)):
                self._stale = True
            if path.parent in self._names or any(name.is_relative_to(path) for name in self._names):
                self._stir()

    def close(self) -> None:
        with self._moving:
            self._observer.stop()
            self._observer.join()


def _names_of(path: Path) -> set[Path]:
    """The file that the path leads to, and every symbolic link on the way there."""
    names = {Path(os.path.realpath(path))}
    pending = [path]
    while pending:
        step = pending.pop()
        for part in filter(Path.is_symlink, (step, *step.parents)):
            link = Path(os.path.realpath(part.parent), part.name)
            if link not in names:
                names.add(link)
                pending.append(link.parent / link.readlink())
    return names


def _nearest_folder(path: Path) -> Path:
    return next(filter(Path.is_dir, (path, *path.parents)), path)


def _stamps(paths: list[Path]) -> dict[Path, Stamp]:
    return {each: stamp(each) for path in paths for each in (path, *_entries(path))}


def _entries(path: Path) -> list[Path]:
    try:
        return list(path.iterdir())
    except (OSError, ValueError):  # A file, or a folder that is absent for now.
        return []
