"""The lock that makes a process the one writer, and that deleting a file does not undo.

Anyone can make a deleted lock file anew and lock that. So a second lock stands before it: on Linux a
socket's name, which is in no folder, and elsewhere a file in another folder.
"""

import errno
import logging
import os
import socket
import sys
from collections.abc import Callable
from pathlib import Path

from app.desktop.places import Places

Unlock = Callable[[], None]

if sys.platform == "win32":

    def _try_to_lock(path: Path) -> Unlock | None:
        from filelock import FileLock, Timeout

        lock = FileLock(path, blocking=False, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            return None
        return lock.release

else:
    import fcntl

    def _try_to_lock(path: Path) -> Unlock | None:
        """The lock that filelock takes here, without the wait for its import in every command."""
        file = path.open("ab")
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as problem:
            file.close()
            if isinstance(problem, BlockingIOError):
                return None
            raise
        return file.close


class WriterLock:
    def __init__(self, places: Places) -> None:
        self.path = places.data / "lock"
        self._name = places.instance
        self._socket: socket.socket | None = None
        paths = [self.path] if sys.platform == "linux" else [places.cache / "lock", self.path]
        self._files = [_LockFile(path) for path in paths]

    def acquire(self) -> bool:
        """False if another process holds it. Does not wait."""
        held = False
        try:
            held = self._take_name() and all(file.acquire() for file in self._files)
        finally:
            if not held:
                self.release()
        return held

    def is_free(self) -> bool:
        """Creates no file."""
        try:
            return self._take_name() and all(file.acquire() for file in self._files if file.path.exists())
        finally:
            self.release()

    def release(self) -> None:
        for file in reversed(self._files):
            file.release()
        if self._socket:
            self._socket.close()
            self._socket = None

    @property
    def paths(self) -> list[Path]:
        return [file.path for file in self._files]

    def is_intact(self) -> bool:
        return all(file.is_intact() for file in self._files)

    def mend(self) -> None:
        """For the holder: locks the files that have taken the place of deleted ones."""
        for file in self._files:
            if not file.is_intact():
                file.release()
                if not file.acquire():
                    raise OSError(errno.EBUSY, "another process holds it", str(file.path))

    def show_life(self) -> None:
        """For a holder with no socket: tells those who wait that it is slow and not stuck."""
        try:
            os.utime(self.path)
        except OSError as problem:
            logging.getLogger(__name__).info("Those who wait get no sign of life: %s", problem)

    def last_sign_of_life(self) -> int | None:
        try:
            return self.path.stat().st_mtime_ns
        except OSError:  # deleted under its holder
            return None

    def _take_name(self) -> bool:
        if sys.platform == "linux":
            self._socket = socket.socket(socket.AF_UNIX)  # never listens, so nobody can connect to it
            try:
                self._socket.bind(f"\0{self._name}-{os.getuid()}")
            except OSError as problem:
                if problem.errno == errno.EADDRINUSE:
                    return False
                raise
        return True


class _LockFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._unlock: Unlock | None = None
        self._locked: os.stat_result | None = None

    def acquire(self) -> bool:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._unlock = _try_to_lock(self.path)
        if self._unlock is None:
            return False
        self._locked = self.path.stat()
        return True

    def release(self) -> None:
        if self._unlock:
            self._unlock()
        self._unlock = self._locked = None

    def is_intact(self) -> bool:
        try:
            return self._locked is not None and os.path.samestat(self._locked, self.path.stat())
        except OSError:
            return False
