"""Turns in the journal. They are also the chat's memory, so a follow-up works from any front end."""

import time
from contextlib import closing
from typing import Any

import msgspec
from msgspec import Struct

from app.agent.tools.definitions import Claim
from app.agent.tools.toolbox import Call
from app.agent.verify.turn import Turn, Verdict
from app.desktop.places import Places
from app.storage.database import Database, StorageError

REMEMBERED_TURNS = 6
REMEMBERED_SECONDS = 3600


class Detail(Struct, frozen=True, omit_defaults=True):
    built_in: bool = False
    changes: str = ""
    undo_to: int | None = None
    revision: int | None = None
    unaudited: str = ""
    audit: str = ""
    calls: tuple[Call, ...] = ()
    claims: tuple[Claim, ...] = ()
    mismatches: tuple[str, ...] = ()


class Earlier(Struct, frozen=True):
    request: str
    answer: str
    verdict: str
    detail: Detail


class History:
    def __init__(self, places: Places) -> None:
        self._path = places.database

    def recent(self) -> list[Earlier]:
        """Oldest first."""
        query = "SELECT request, reply, verdict, detail FROM turns WHERE at > ? ORDER BY id DESC LIMIT ?"
        rows = self._run(query, time.time() - REMEMBERED_SECONDS, REMEMBERED_TURNS)
        try:
            return [
                Earlier(request, answer, verdict, msgspec.json.decode(detail, type=Detail))
                for request, answer, verdict, detail in reversed(rows)
            ]
        except msgspec.DecodeError as problem:
            raise StorageError(f"{self._path} holds a damaged chat turn: {problem}.") from problem

    def begin(self, request: str) -> int:
        """Written first, so that a turn that is killed is on record too."""
        insert = "INSERT INTO turns VALUES (NULL, ?, ?, '', ?, 0, '{}') RETURNING id"
        return int(self._run(insert, time.time(), request, Verdict.INCOMPLETE.value)[0][0])

    def end(self, id: int, turn: Turn) -> None:
        detail = Detail(
            turn.built_in,
            turn.receipt.changes,
            turn.receipt.undo_to,
            turn.report.revision,
            turn.unaudited,
            turn.audit,
            turn.calls,
            turn.claims,
            turn.mismatches,
        )
        update = "UPDATE turns SET reply = ?, verdict = ?, cost = ?, detail = ? WHERE id = ?"
        self._run(update, turn.answer, turn.verdict.value, turn.cost, msgspec.json.encode(detail), id)

    def _run(self, statement: str, *values: object) -> list[Any]:
        with closing(Database(self._path)) as database:
            return database.run(statement, *values)
