"""Whom a command is run for: this process, or a thin client whose command line the running app has taken."""

import os
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from app.service.socket_server import AskForCaller


class Client(NamedTuple):
    folder: str
    at_terminal: bool
    ask: "AskForCaller"
    printed: list[tuple[str, Any]]  # what it is to print, by the name of the function that does so


class LeftToClient(BaseException):
    """The command has changed nothing, and is to run in the client's own process. It is no failure."""


class _Thread(threading.local):
    client: Client | None = None


this_thread = _Thread()


def at_terminal() -> bool:
    return this_thread.client.at_terminal if this_thread.client else sys.stdout.isatty()


def as_typed(path: str) -> Path:
    """Absolute, as the running app has a working folder of its own."""
    return Path(this_thread.client.folder, path) if this_thread.client else Path(path).absolute()


def is_file(path: str) -> bool:
    return os.path.isfile(as_typed(path))  # noqa: PTH113 - Path's raises for a long name or a closed folder


def left_to_client(function: str, *arguments: object) -> bool:
    if client := this_thread.client:
        client.printed.append((function, arguments))
    return client is not None
