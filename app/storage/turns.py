"""Chat turns in the journal. They are also the chat's memory, so a follow-up works from any front end."""

import time

from msgspec import Struct

from app.storage.database import Database

REMEMBERED_TURNS = 6
REMEMBERED_SECONDS = 3600


class StoredTurn(Struct, frozen=True):
    request: str
    answer: str
    verdict: str
    cost: int = 0
    detail: str = "{}"  # JSON, which only the assistant reads


class Turns:
    def __init__(self, database: Database) -> None:
        self._database = database

    def recent(self) -> list[StoredTurn]:
        """Oldest first."""
        query = """SELECT request, reply, verdict, cost, CAST(detail AS TEXT) FROM turns
            WHERE at > ? ORDER BY id DESC LIMIT ?"""
        rows = self._database.run(query, time.time() - REMEMBERED_SECONDS, REMEMBERED_TURNS)
        return [StoredTurn(*row) for row in reversed(rows)]

    def add(self, turn: StoredTurn) -> int:
        insert = "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id"
        row = (time.time(), turn.request, turn.answer, turn.verdict, turn.cost, turn.detail.encode())
        return int(self._database.run(insert, *row)[0][0])

    def complete(self, id: int, turn: StoredTurn) -> None:
        update = "UPDATE turns SET reply = ?, verdict = ?, cost = ?, detail = ? WHERE id = ?"
        self._database.run(update, turn.answer, turn.verdict, turn.cost, turn.detail.encode(), id)
