"""Moves commits from SQLite's write-ahead log into the journal's own file, so that a copy of it is whole."""

import logging
import os
import sqlite3
import threading
from pathlib import Path

from msgspec import Struct

from app.storage.failures import StorageError, explained

log = logging.getLogger(__name__)

DELAY_SECONDS = 0.1  # lets the writes of one request go together
PATIENCE_SECONDS = 0.02  # with another program's reader; our own writes wait meanwhile


class Stamp(Struct, frozen=True):
    inode: int
    size: int
    written: int


class Checkpoints:
    """It has a connection and a thread of its own, so that nobody else waits for the disk."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._log = Path(f"{path.resolve()}-wal")
        self._connection = sqlite3.connect(
            path, timeout=PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
        )
        self._connection.execute("PRAGMA user_version")  # opens the log now, while it is this file's
        self._working = threading.Lock()
        self._due, self._closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._work, name="checkpoints", daemon=True)
        self._left_as = _stamp(path)
        self.problem = ""
        self._thread.start()

    @property
    def moved(self) -> bool:
        """Whether the path now leads to another file, or to none."""
        now = _stamp(self._path)
        return now is None or self._left_as is None or now.inode != self._left_as.inode

    @property
    def disturbed(self) -> bool:
        """Whether somebody else has moved the file or written to it."""
        if not self._working.acquire(blocking=False):
            return self.moved
        try:
            return _stamp(self._path) != self._left_as
        finally:
            self._working.release()

    @property
    def log_is_empty(self) -> bool:
        """On the disk too, and not only in the system's cache."""
        stamp = _stamp(self._log)
        return stamp is not None and stamp.size == 0 and not self._working.locked() and not self.problem

    def soon(self) -> None:
        self._due.set()

    def now(self, give_way: bool = False) -> None:
        """May be called from any thread. A failure loses nothing, as the commits are still in the log."""
        with self._working:
            if self._closed.is_set():
                return
            try:
                with explained(self._path):
                    self._empty_log(give_way)
                self.problem = ""
            except StorageError as problem:
                if str(problem) != self.problem:
                    log.warning("%s", problem)
                self.problem = str(problem)

    def close(self) -> None:
        with self._working:
            self._closed.set()
            self._due.set()  # lets the thread end
            self._connection.close()

    def _work(self) -> None:
        while self._due.wait() and not self._closed.wait(DELAY_SECONDS):
            self._due.clear()
            self.now(give_way=True)
            if self._closed.is_set():
                return

    def _empty_log(self, give_way: bool) -> None:
        moved = self.moved
        if not moved and _stamp(self._path) != self._left_as:
            return  # it may be a backup now, which our pages do not fit; the next statement opens it anew
        self._connection.execute("PRAGMA wal_checkpoint(PASSIVE)")  # the slow part, which blocks no writer
        if not moved:
            self._left_as = _stamp(self._path)
            if give_way and self._due.is_set():
                return  # more is being written, which the next step would hold up; another turn is due
        # A log that is left with pages in it would be played over a backup that is put in the file's place.
        ((blocked, _, _),) = self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if moved:
            return
        self._left_as = _stamp(self._path)
        if blocked:
            self.soon()
        else:
            with self._log.open("r+b") as emptied:
                os.fsync(emptied.fileno())


def _stamp(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns)
