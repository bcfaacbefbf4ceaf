"""The journal: revisions, named scenes, events, and the little state that outlives a run."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from typing import TypeVar, overload

import msgspec
from msgspec import Struct

from app.lighting.scene import Scene
from app.storage.database import Database
from app.storage.failures import START_AFRESH, StorageError

T = TypeVar("T")
KEPT_ROWS = 1000
KEPT_DAYS = 90
HISTORY_TABLES = ("revisions", "events", "turns")


class Revision(Struct, frozen=True):
    number: int
    at: float
    author: str
    undo_to: int | None
    scene: Scene


class Entry(Struct, frozen=True):
    """A line of history."""

    at: float
    kind: str
    author: str
    text: str
    revision: int | None = None
    palette: tuple[str, ...] = ()

    @property
    def heading(self) -> str:
        return self.kind if self.revision is None else f"revision {self.revision}"


class Journal:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._unkept = ""  # why the last record could not be kept

    @property
    def problem(self) -> str:
        return self.database.problem or self._unkept

    @problem.setter
    def problem(self, text: str) -> None:
        self._unkept = text

    @contextmanager
    def best_effort(self) -> Iterator[None]:
        """For records that must not stop the lights. A failure shows in every report until one succeeds."""
        try:
            yield
        except StorageError as problem:
            self._unkept = str(problem)
        else:
            self._unkept = ""

    def recheck(self) -> bool:
        """After such a failure, tries a write, so that it is not told of once it is over. True if it is."""
        if not self._unkept:
            return False
        with self.best_effort():
            self.remember("rechecked", time.time())
        return not self._unkept

    def latest(self) -> Revision | None:
        return next(iter(self._revisions("WHERE number > 0 ORDER BY number DESC LIMIT 1")), None)

    def revision(self, number: int) -> Revision | None:
        return next(iter(self._revisions("WHERE number = ?", number)), None) if 0 <= number < 2**63 else None

    def put(self, revision: Revision) -> None:
        *fields, scene = msgspec.structs.astuple(revision)
        self.database.run(
            "REPLACE INTO revisions VALUES (?, ?, ?, ?, ?)", *fields, msgspec.json.encode(scene)
        )

    def _revisions(self, clause: str, *values: object) -> list[Revision]:
        rows = self.database.run(f"SELECT * FROM revisions {clause}", *values)
        return [
            Revision(number=number, at=at, author=author, undo_to=undo_to, scene=self.decode(scene, Scene))
            for number, at, author, undo_to, scene in rows
        ]

    def add_event(self, kind: str, author: str, text: str) -> None:
        with self.best_effort():
            self.database.run("INSERT INTO events VALUES (NULL, ?, ?, ?, ?)", time.time(), kind, author, text)

    def history(self, limit: int) -> list[Entry]:
        """Newest first. The lighting from before Holdlight is always the last line."""
        events = self.database.run(
            "SELECT at, kind, author, text FROM events ORDER BY id DESC LIMIT ?", limit
        )
        turns = self.database.run(
            "SELECT at, 'chat', 'you', request || ' (' || verdict || ')' FROM turns ORDER BY id DESC LIMIT ?",
            limit,
        )
        revisions = self._revisions("WHERE number > 0 ORDER BY number DESC LIMIT ?", limit)
        entries = [*(Entry(*row) for row in events + turns), *map(_entry, revisions)]
        newest = sorted(entries, key=lambda entry: entry.at, reverse=True)[:limit]
        return newest + [_entry(before) for before in self._revisions("WHERE number = 0")]

    @overload
    def recall(self, key: str, kind: type[T], default: None) -> T | None: ...
    @overload
    def recall(self, key: str, kind: type[T], default: T) -> T: ...
    def recall(self, key: str, kind: type[T], default: T | None) -> T | None:
        rows = self.database.run("SELECT value FROM state WHERE key = ?", key)
        return self.decode(rows[0][0], kind) if rows else default

    def remember(self, key: str, value: object) -> None:
        self.database.run("REPLACE INTO state VALUES (?, ?)", key, msgspec.json.encode(value))

    def forget(self, key: str) -> None:
        self.database.run("DELETE FROM state WHERE key = ?", key)

    def prune(self) -> None:
        oldest_day = (date.today() - timedelta(days=KEPT_DAYS)).isoformat()
        with self.best_effort(), self.database.transaction():
            for table in HISTORY_TABLES:
                newest = f"(SELECT max(rowid) FROM {table})"
                self.database.run(f"DELETE FROM {table} WHERE rowid BETWEEN 1 AND {newest} - ?", KEPT_ROWS)
            for table in ("flash", "spend"):
                self.database.run(f"DELETE FROM {table} WHERE day < ?", oldest_day)

    def decode(self, stored: bytes, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(stored, type=kind)
        except msgspec.DecodeError as problem:
            raise StorageError(
                f"{self.database.path} holds a damaged record: {problem}. {START_AFRESH}"
            ) from problem


def _entry(revision: Revision) -> Entry:
    scene = revision.scene
    return Entry(
        at=revision.at,
        kind="revision",
        author=revision.author,
        text=scene.describe(),
        revision=revision.number,
        palette=scene.palette,
    )
