"""The log file, which several processes may write at once."""

import logging
import os
import sys
from pathlib import Path

from app import __version__
from app.redaction import without_keys

LARGEST = 512 * 1024  # bytes, after which it becomes the one older file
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
    with open(log, "ab", buffering=0, opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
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
    from filelock import FileLock, Timeout

    try:
        with FileLock(log.with_suffix(".lock"), blocking=False, mode=0o600):
            if log.exists() and log.stat().st_size > LARGEST:
                log.replace(_older(log))
    except (Timeout, PermissionError):  # another process is at it, or on Windows has the file open
        return


def _older(log: Path) -> Path:
    return log.with_suffix(".log.1")
