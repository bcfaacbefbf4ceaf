"""The one SQLite file. Several processes may have it open."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from app.errors import HoldlightError

VERSION = 1
SCHEMA = """
CREATE TABLE revisions (number INTEGER PRIMARY KEY, at REAL, author TEXT, undo_to INTEGER, scene BLOB);
CREATE TABLE scenes (key TEXT PRIMARY KEY, name TEXT, scene BLOB);
CREATE TABLE events (id INTEGER PRIMARY KEY, at REAL, kind TEXT, author TEXT, text TEXT);
CREATE TABLE state (key TEXT PRIMARY KEY, value BLOB);
CREATE TABLE flash (
    day TEXT, device TEXT, writes INTEGER, automatic INTEGER, held INTEGER, PRIMARY KEY (day, device)
);
CREATE TABLE turns (
    id INTEGER PRIMARY KEY, at REAL, request TEXT, reply TEXT, verdict TEXT, cost INTEGER, detail BLOB
);
CREATE TABLE spend (id INTEGER PRIMARY KEY, day TEXT, model TEXT, amount INTEGER, settled INTEGER);
CREATE INDEX spend_by_day ON spend (day)
"""


class StorageError(HoldlightError):
    """One of Holdlight's own files could not be read or written."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._explained():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = sqlite3.connect(path, timeout=5, isolation_level=None)
        try:
            self._prepare()
        except StorageError:
            self.close()
            raise

    def _prepare(self) -> None:
        if (version := self._version()) > VERSION:
            raise StorageError(
                f"{self.path} has format {version}, from a newer Holdlight. Upgrade to open it."
            )
        # A commit survives a crash of the app without making the window wait for the disk.
        self.run("PRAGMA journal_mode = WAL")
        self.run("PRAGMA synchronous = NORMAL")
        if version == 0:
            with self.transaction():
                if self._version() == 0:
                    for statement in SCHEMA.split(";"):
                        self.run(statement)
                    self.run(f"PRAGMA user_version = {VERSION}")

    def _version(self) -> int:
        return int(self.run("PRAGMA user_version")[0][0])

    def run(self, statement: str, *values: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Shuts out other processes' writes from its start."""
        with self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as problem:
            damaged = type(problem) is sqlite3.DatabaseError
            fix = (
                "Move it aside to start afresh."
                if damaged
                else "Check the disk's free space and permissions."
            )
            raise StorageError(f"Cannot use {self.path}: {problem}. {fix}") from problem
