"""Chat turns in the journal. They are also the chat's memory, so a follow-up works from any front end."""

import time

from msgspec import Struct

from app.storage.database import Database

REMEMBERED_TURNS = 6
REMEMBERED_SECONDS = 3600
SHOWN_TURNS = 10
RECALLED_REQUESTS = 100
COLUMNS = "request, reply, verdict, cost, CAST(detail AS TEXT)"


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
        query = f"SELECT {COLUMNS} FROM turns WHERE at > ? ORDER BY id DESC LIMIT ?"
        rows = self._database.run(query, time.time() - REMEMBERED_SECONDS, REMEMBERED_TURNS)
        return [StoredTurn(*row) for row in reversed(rows)]

    def latest(self) -> dict[int, StoredTurn]:
        """By number, oldest first, however long ago."""
        rows = self._database.run(f"SELECT id, {COLUMNS} FROM turns ORDER BY id DESC LIMIT ?", SHOWN_TURNS)
        return {id: StoredTurn(*row) for id, *row in reversed(rows)}

    def requests(self) -> tuple[str, ...]:
        """Each once, newest first."""
        rows = self._database.run("SELECT request FROM turns ORDER BY id DESC LIMIT ?", RECALLED_REQUESTS)
        return tuple(dict.fromkeys(request for (request,) in rows))

    def add(self, turn: StoredTurn) -> int:
        insert = "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?) RETURNING id"
        row = (time.time(), turn.request, turn.answer, turn.verdict, turn.cost, turn.detail.encode())
        return int(self._database.run(insert, *row)[0][0])

    def complete(self, id: int, turn: StoredTurn) -> None:
        update = "UPDATE turns SET reply = ?, verdict = ?, cost = ?, detail = ? WHERE id = ?"
        self._database.run(update, turn.answer, turn.verdict, turn.cost, turn.detail.encode(), id)
