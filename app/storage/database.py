"""The one SQLite file. Several processes may have it open, and it may be deleted or replaced meanwhile."""

import logging
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from app.storage import rescue
from app.storage.checkpoints import Checkpoints
from app.storage.failures import StorageError, explained, is_locked, refuse_broken_link
from app.storage.schema import SCHEMA, VERSION

__all__ = ["Database", "StorageError"]

log = logging.getLogger(__name__)

WRITE = re.compile(r"\s*(?:(?:INSERT|REPLACE)\b.*?\bINTO|UPDATE|DELETE FROM)\s+(\w+)", re.IGNORECASE)
PRECIOUS_TABLES = {"scenes"}  # seldom written, and worth waiting for the disk
LOCK_WAIT_MS = 5000
REPEATED_LOCK_WAIT_MS = 50  # or each record would hold the app up for as long as the lock stays


class Database:
    def __init__(self, path: Path, sole_writer: bool = False) -> None:
        """The `sole_writer` of scenes and state writes them out again if the file is lost under it."""
        self.path, self._sole_writer = path, sole_writer
        self.on_file_change: Callable[[], None] = lambda: None
        self._held: rescue.Rows = {}
        self._written: set[str] = set()  # the tables, since the last commit
        self._lock_wait = LOCK_WAIT_MS
        self._lost = ""  # why there is no file; reads then come from a copy in memory
        self._closed = False
        with explained(path):
            self._connection, self._checkpoints = self._open()

    @property
    def problem(self) -> str:
        return self._lost or self._checkpoints.problem

    def run(self, statement: str, *values: object) -> list[Any]:
        if write := WRITE.match(statement):
            with self.transaction():
                self._written.add(write[1])
                return self._connection.execute(statement, values).fetchall()
        with explained(self.path):
            if not self._lost:
                self.follow_file()
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Shuts out other processes' writes from its start. Inside another, it is part of that one."""
        with explained(self.path):
            if self._connection.in_transaction:
                yield
                return
            self.follow_file()
            if self._lost:
                raise StorageError(self._lost)
            self._written.clear()
            with self._not_waiting_for_disk(), self._connection:
                self._begin()
                yield
            if self._sole_writer:
                self._held |= rescue.essentials(self._connection, self._written)
        if self._written & PRECIOUS_TABLES:
            self.flush()
        elif self._written:
            self._checkpoints.soon()

    def flush(self) -> None:
        """Waits until every commit is in the file itself, and on the disk. Any thread may call it."""
        if not self._checkpoints.log_is_empty:
            self._checkpoints.now()

    def follow_file(self) -> None:
        """If the file was deleted or replaced, moves to the one that its path now leads to."""
        if self._connection.in_transaction or not (self._lost or self._checkpoints.disturbed):
            return
        try:
            with explained(self.path):
                if not self._lost:
                    self._let_go()
                opened = self._open()
        except StorageError as problem:
            known, self._lost = self._lost, str(problem)
            if self._lost != known:
                self.on_file_change()
            return
        self._connection.close()
        self._connection, self._checkpoints = opened
        self._lost = ""
        self.flush()
        self.on_file_change()

    def close(self) -> None:
        if self._closed:
            return
        self.on_file_change = lambda: None
        self.follow_file()
        if self._lost:
            log.warning("%s", self._lost)
        self.flush()
        self._closed = True
        self._checkpoints.close()
        self._connection.close()

    def _open(self) -> tuple[sqlite3.Connection, Checkpoints]:
        refuse_broken_link(self.path)
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        connection = sqlite3.connect(self.path, timeout=self._lock_wait / 1000, isolation_level=None)
        try:
            self._prepare(connection)
            held = rescue.essentials(connection) if self._sole_writer else {}
            checkpoints = Checkpoints(self.path)
        except BaseException:
            connection.close()
            raise
        self._held = held
        if not checkpoints.log_is_empty:
            checkpoints.soon()
        return connection, checkpoints

    def _prepare(self, connection: sqlite3.Connection) -> None:
        if (version := _version(connection)) > VERSION:
            raise StorageError(
                f"{self.path} has format {version}, from a newer Holdlight. Upgrade to open it."
            )
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA wal_autocheckpoint = 0")
        if version == 0 or self._held:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                _create_tables(connection)
                rescue.put_back(connection, self._held)

    def _let_go(self) -> None:
        """Leaves a stand-in in memory, so that the app can still read if no file can be opened."""
        if self._checkpoints.moved:
            log.warning("%s was deleted or replaced while in use.", self.path)
            if self._sole_writer:
                self._hold_everything()
            self._checkpoints.now()  # the next file at this path must not find this one's log
        self._checkpoints.close()
        self._connection.close()
        self._connection = sqlite3.connect(":memory:", isolation_level=None)
        _create_tables(self._connection)
        rescue.put_back(self._connection, self._held)

    def _hold_everything(self) -> None:
        try:
            self._held = rescue.everything(self._connection)  # a deleted file can be read while it is open
        except sqlite3.Error as problem:
            log.warning("Its history cannot be carried over: %s.", problem)

    @contextmanager
    def _not_waiting_for_disk(self) -> Iterator[None]:
        """A commit waits for the disk only to start the log anew, lest a power cut mix old pages with new.

        An empty log has no old pages, so that wait can go. Checkpoints, which alone write to the file
        itself, always sync.
        """
        if not self._checkpoints.log_is_empty:
            yield
            return
        self._connection.execute("PRAGMA synchronous = OFF")
        try:
            yield
        finally:
            self._connection.execute("PRAGMA synchronous = NORMAL")

    def _begin(self) -> None:
        try:
            self._connection.execute("BEGIN IMMEDIATE")
        except sqlite3.Error as problem:
            if is_locked(problem):
                self._wait_for_locks(REPEATED_LOCK_WAIT_MS)
            raise
        self._wait_for_locks(LOCK_WAIT_MS)

    def _wait_for_locks(self, milliseconds: int) -> None:
        if milliseconds != self._lock_wait:
            self._connection.execute(f"PRAGMA busy_timeout = {milliseconds}")
            self._lock_wait = milliseconds


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _create_tables(connection: sqlite3.Connection) -> None:
    if _version(connection) == 0:
        for statement in SCHEMA.split(";"):
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {VERSION}")
