"""Sends warnings, errors and uncaught exceptions to the log file and to stderr, without any API key."""

import logging
import sys
import threading
from pathlib import Path
from types import TracebackType

from app.cli.output import say
from app.desktop import log_file
from app.redaction import without_keys

LONGEST_ENTRY = 32_000  # characters
TOLD = "holdlight.told"  # the logger for what the owner hears of in other words

log = logging.getLogger("holdlight")


def start_logging(path: Path) -> None:
    """Touches no file until there is something to write."""
    logging.basicConfig(handlers=[_ToFile(path), _ToStderr()], format="%(message)s")
    logging.getLogger(log_file.STARTS).setLevel(logging.INFO)
    logging.captureWarnings(True)
    # asyncio reports through logging by itself, and Qt reports a slot's exception to sys.excepthook.
    sys.excepthook = _uncaught
    threading.excepthook = _uncaught_in_thread
    sys.unraisablehook = _unraisable


class _ToFile(logging.Handler):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._has_failed = False
        self.setFormatter(logging.Formatter("%(asctime)s [%(process)d] %(levelname)s %(name)s: %(message)s"))

    def emit(self, record: logging.LogRecord) -> None:
        # ANTHROPIC_LOG=debug lowers the SDK's own level, and what it then says holds whole conversations.
        if record.levelno < logging.WARNING and record.name != log_file.STARTS:
            return
        try:
            log_file.append(self._path, _text_of(record, self) + "\n")
        except OSError as problem:
            if not self._has_failed:
                self._has_failed = True
                log.warning("The log %s cannot be written: %s.", self._path, problem.strerror)


class _ToStderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.name in (log_file.STARTS, TOLD):
            return
        try:
            say(_text_of(record, self))
        except (OSError, ValueError):  # stderr is closed, which leaves the file
            return


def _text_of(record: logging.LogRecord, handler: logging.Handler) -> str:
    try:
        text = handler.format(record)
    except Exception as problem:  # noqa: BLE001
        text = f"{record.name}: {record.msg!r} cannot be formatted: {problem!r}"
    text = without_keys(text)
    if len(text) > LONGEST_ENTRY:  # a traceback ends in what matters most
        return f"{text[: LONGEST_ENTRY // 2]}\n…\n{text[-LONGEST_ENTRY // 2 :]}"
    return text


def _uncaught(kind: type[BaseException], problem: BaseException, trace: TracebackType | None) -> None:
    log.error("Uncaught exception", exc_info=(kind, problem, trace))


def _uncaught_in_thread(failure: threading.ExceptHookArgs) -> None:
    if failure.exc_type is not SystemExit:
        log.error("Uncaught exception in %s", failure.thread, exc_info=failure.exc_value)


def _unraisable(failure: "sys.UnraisableHookArgs") -> None:
    log.error("%s", failure.err_msg or "Exception ignored", exc_info=failure.exc_value)
