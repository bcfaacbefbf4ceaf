"""Why one of Holdlight's own files cannot be used, and what the owner can do about it."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from app.errors import BadInput, HoldlightError

LOCKED = "Another program has it locked, such as a database browser or a backup. Close that, and try again."
READ_ONLY = "It or its folder is read-only. Let your user write to both."
FULL = "Free some space on its disk."
START_AFRESH = "Put a backup in its place, or move it aside to start afresh."
DAMAGED = f"It is damaged, and was left as it is. {START_AFRESH}"
SQLITE_FIXES = {
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_LOCKED: LOCKED,
    sqlite3.SQLITE_PROTOCOL: LOCKED,
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_PERM: READ_ONLY,
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_ERROR: DAMAGED,  # a table or a column is missing
}


class StorageError(HoldlightError):
    """One of Holdlight's own files could not be read or written."""


class BrokenLink(StorageError, BadInput):
    """Not a first start: the real file may be on a disk that is not mounted yet."""


def refuse_broken_link(path: Path) -> None:
    for step in (path, *path.parents):
        if os.path.exists(step):  # noqa: PTH110 (Path.exists raises inside a folder that is closed to us)
            return
        if os.path.islink(step):  # noqa: PTH114
            raise BrokenLink(
                f"{step} is a link to {step.readlink()}, which is not there. "
                "Bring that back, or remove the link to start afresh."
            )


@contextmanager
def explained(journal: Path) -> Iterator[None]:
    """Turns a failure of SQLite or the system into one that names its fix."""
    try:
        yield
    except sqlite3.Error as problem:
        fix = SQLITE_FIXES.get(_primary_code(problem)) or _obstacle(journal)
        raise StorageError(f"Cannot use {journal}: {problem}. {fix}") from problem
    except OSError as problem:
        fix = FULL if problem.errno in (errno.ENOSPC, errno.EDQUOT) else _obstacle(journal)
        raise StorageError(f"Cannot use {journal}: {problem.strerror}. {fix}") from problem


def is_locked(problem: sqlite3.Error) -> bool:
    return _primary_code(problem) == sqlite3.SQLITE_BUSY


def _primary_code(problem: sqlite3.Error) -> int:
    return getattr(problem, "sqlite_errorcode", 0) & 0xFF


def _obstacle(journal: Path) -> str:
    """SQLite says "unable to open" or "I/O error" for many causes, so look for the one at hand."""
    import shutil

    nearest = next(step for step in (journal, *journal.parents) if os.access(step, os.F_OK))
    if nearest == journal and journal.is_dir():
        return "A folder has its name. Move that aside."
    if nearest != journal and not nearest.is_dir():
        return f"{nearest} should be a folder. Move it aside."
    folder = journal.resolve().parent if nearest == journal else nearest
    if not os.access(nearest, os.R_OK):
        return f"Your user may not read {nearest}. Change its owner or permissions."
    if not os.access(nearest, os.W_OK) or not os.access(folder, os.W_OK):
        return READ_ONLY
    if shutil.disk_usage(folder).free < 1024 * 1024:
        return f"The disk is full. {FULL}"
    return "Check that its disk is connected and sound, and is not a network share."
