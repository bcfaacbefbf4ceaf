"""Tells a file that an editor is still saving from one that is finished."""

import time
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from app.desktop.open_files import open_for_writing
from app.errors import BadInput
from app.storage.text_files import read_text

STILL_SECONDS = 2.0  # a file that has lost something is believed once it has been left alone this long
PATIENCE_SECONDS = 5.0
POLL_SECONDS = 0.1


class StillSaving(BadInput):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is still being saved by another program.")


def read_finished(path: Path, known: str, every_key_counts: bool) -> str | None:
    """Raises StillSaving. `known` is the file's last finished text."""
    text = read_text(path)
    if text is None:
        return None
    if open_for_writing(path) or read_text(path) != text:
        raise StillSaving(path)
    # Some programs close the file between pieces, and macOS does not tell of one that has it open.
    if text != known and _is_fresh(path):
        cut_short = known.startswith(text) and known[len(text) :].strip()
        if cut_short or (every_key_counts and _loses_keys(known, text)):
            raise StillSaving(path)
    return text


def wait_until_finished(path: Path, known: str, every_key_counts: bool) -> str | None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return read_finished(path, known, every_key_counts)
        except StillSaving:
            if time.monotonic() > deadline:
                raise
        time.sleep(POLL_SECONDS)


def _is_fresh(path: Path) -> bool:
    try:
        return abs(time.time() - path.stat().st_mtime) < STILL_SECONDS
    except OSError:
        return True  # it was there a moment ago


def _loses_keys(known: str, text: str) -> bool:
    try:
        return not set(_keys(tomllib.loads(known))) <= set(_keys(tomllib.loads(text)))
    except (ValueError, RecursionError):
        return False  # a mistake is never taken in, and is reported with its line


def _keys(table: dict[str, Any], place: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    for key, value in table.items():
        yield (*place, key)
        if isinstance(value, dict):
            yield from _keys(value, (*place, key))
