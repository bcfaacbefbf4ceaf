"""Carries the running app's records over when its journal is deleted or replaced."""

import sqlite3
from collections.abc import Iterable
from typing import Any

from app.storage.schema import TABLES

Rows = dict[str, list[Any]]  # by table

# What is kept in memory, since a file that is copied over leaves nothing to read.
ESSENTIALS = {
    "revisions": "WHERE number IN (0, (SELECT max(number) FROM revisions)) ORDER BY number",
    "scenes": "",
    "state": "",
    "flash": "WHERE day >= date('now', '-1 day')",
    "spend": "WHERE day >= date('now', '-1 day')",
}


def essentials(connection: sqlite3.Connection, tables: Iterable[str] = TABLES) -> Rows:
    return {
        table: connection.execute(f"SELECT * FROM {table} {ESSENTIALS[table]}").fetchall()
        for table in tables
        if table in ESSENTIALS
    }


def everything(connection: sqlite3.Connection) -> Rows:
    return {table: connection.execute(f"SELECT * FROM {table} ORDER BY rowid").fetchall() for table in TABLES}


def put_back(connection: sqlite3.Connection, rows: Rows) -> None:
    """The file keeps its scenes and history, and gains those that it lacks. The app's state wins."""
    for table, kept in rows.items():
        verb = "REPLACE" if table in ("state", "flash") else "INSERT OR IGNORE"
        for row in kept:
            connection.execute(f"{verb} INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    if declared := [row for row in rows.get("revisions", ()) if row[0] > 0]:
        _make_latest(connection, declared[-1])


def _make_latest(connection: sqlite3.Connection, revision: Any) -> None:
    """The scene on the lights must be the one that the next start finds."""
    _, at, author, _, scene = revision
    ((last, last_scene),) = connection.execute("SELECT max(number), scene FROM revisions")
    if last_scene != scene:
        connection.execute(
            "INSERT INTO revisions VALUES (?, ?, ?, ?, ?)", (last + 1, at, author, last, scene)
        )
