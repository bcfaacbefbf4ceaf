"""The log file, which several processes may write at once."""

import logging
import os
import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from app import __version__
from app.redaction import without_keys

LARGEST = 512 * 1024  # bytes, after which it becomes the one older file
WAIT_SECONDS = 10  # for another process to finish its entries
STARTS = "holdlight.starts"  # the logger whose lines are for the file alone


def record_start(what: str) -> None:
    python = sys.version.split()[0]
    logging.getLogger(STARTS).info(
        "Started %s: Holdlight %s, Python %s, %s", what, __version__, python, sys.platform
    )


def unexpected(problem: BaseException, log: Path) -> str:
    """What to tell the owner of an exception that is a bug."""
    return without_keys(
        f"Holdlight met an unexpected error ({type(problem).__name__}: {problem}). "
        f"The details are in the log, {log}. `holdlight status` shows what is true now."
    )


def append(log: Path, text: str) -> None:
    """Opens the file each time, since another process may have rotated it or the owner deleted it."""
    log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (
        # On Windows an append is a seek and then a write, which another process can come between.
        _lock(log, WAIT_SECONDS) if sys.platform == "win32" else nullcontext(),
        open(log, "ab", buffering=0, opener=lambda path, flags: os.open(path, flags, 0o600)) as file,
    ):
        file.write(text.encode(errors="backslashreplace"))  # one write, so that entries do not mingle
        is_full = file.tell() > LARGEST
    if is_full:
        _rotate(log)


def tail(log: Path, lines: int) -> list[str]:
    text = ""
    for path in (_older(log), log):
        if path.exists():
            text += path.read_text(encoding="utf-8", errors="replace")
    return text.splitlines()[-lines:]


def _rotate(log: Path) -> None:
    try:
        with _lock(log, 0):
            if log.exists() and log.stat().st_size > LARGEST:
                log.replace(_older(log))
    except (TimeoutError, PermissionError):  # another process is at it, or on Windows has the file open
        return


def _lock(log: Path, seconds: float) -> AbstractContextManager[object]:
    from filelock import FileLock

    return FileLock(log.with_suffix(".lock"), timeout=seconds, mode=0o600)


def _older(log: Path) -> Path:
    return log.with_suffix(".log.1")
