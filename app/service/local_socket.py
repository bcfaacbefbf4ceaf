"""How commands reach a running Holdlight: a socket in a private folder, or a named pipe on Windows."""

import asyncio
import contextlib
import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError
from multiprocessing.connection import Client, Listener
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from app.desktop.places import Places
from app.errors import BadInput, HoldlightError, Unreachable
from app.service.requests import Reply, Request

MAX_REQUEST = 64 * 1024
MAX_CALLERS = 64
REQUEST_SECONDS = 5
REPLY_SECONDS = 120
ERRORS = {error.exit_status: error for error in (HoldlightError, BadInput, Unreachable)}


class Envelope(Struct, frozen=True):
    request: Request
    server: str = ""  # the one that the command named


class Answer(Struct, frozen=True):
    reply: Reply | None = None
    error: str = ""
    exit_status: int = 1


def address_file(places: Places) -> Path:
    return places.data / "socket-address"


def pack(envelope: Envelope) -> bytes:
    """Also checks it, so that a request means the same with and without a running app."""
    try:
        data = msgspec.json.encode(envelope)
        if len(data) > MAX_REQUEST:
            raise BadInput(f"The request is longer than the limit of {MAX_REQUEST // 1024} KiB.")
        msgspec.json.decode(data, type=Envelope)
    except (msgspec.MsgspecError, UnicodeError, OverflowError) as problem:
        raise BadInput(f"The request cannot be understood: {problem}.") from problem
    return data


def call(places: Places, data: bytes) -> Reply | None:
    """None if nothing is listening."""
    try:
        connection = Client(address_file(places).read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None
    try:
        with connection:
            connection.send_bytes(data)
            if not connection.poll(REPLY_SECONDS):
                raise TimeoutError
            answer = msgspec.json.decode(connection.recv_bytes(), type=Answer)
    except (OSError, EOFError, msgspec.DecodeError) as problem:
        raise HoldlightError(
            "The running Holdlight gave no answer, so what came of this is unknown. See `holdlight status`."
        ) from problem
    if answer.reply is None:
        raise ERRORS[answer.exit_status](answer.error)
    return answer.reply


class SocketServer:
    """Only the holder of the lock makes one."""

    def __init__(self, places: Places, handle: Callable[[Envelope], Awaitable[Reply]]) -> None:
        self._handle, self._file = handle, address_file(places)
        self._loop = asyncio.get_running_loop()
        self._callers = threading.BoundedSemaphore(MAX_CALLERS)
        self._closing = False
        with contextlib.suppress(OSError):  # usually no crash has left one
            stale = Path(self._file.read_text(encoding="utf-8"))
            if stale.is_socket():
                stale.unlink()
                stale.parent.rmdir()
        self._listener = Listener(backlog=MAX_CALLERS)
        self._file.write_text(str(self._listener.address), encoding="utf-8")
        self._thread = threading.Thread(target=self._accept, name="local socket", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing = True
        self._file.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # only wakes the thread, which ends with the process anyway
            Client(self._listener.address).close()
        self._thread.join(1)
        self._listener.close()

    def _accept(self) -> None:
        while True:
            connection = self._listener.accept()
            if self._closing:
                connection.close()
                return
            if self._callers.acquire(blocking=False):
                threading.Thread(target=self._serve, args=(connection,), daemon=True).start()
            else:
                connection.close()

    def _serve(self, connection: Any) -> None:
        try:
            with connection:
                if connection.poll(REQUEST_SECONDS):
                    work = self._answer(connection.recv_bytes(MAX_REQUEST))
                    answer = asyncio.run_coroutine_threadsafe(work, self._loop).result(REPLY_SECONDS)
                    connection.send_bytes(msgspec.json.encode(answer))
        except (OSError, EOFError, CancelledError) as problem:
            logging.getLogger(__name__).info("A caller got no answer: %r", problem)
        finally:
            self._callers.release()

    async def _answer(self, data: bytes) -> Answer:
        try:
            envelope = msgspec.json.decode(data, type=Envelope)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as problem:
            return Answer(error=f"The request cannot be understood: {problem}.", exit_status=2)
        try:
            return Answer(await self._handle(envelope))
        except HoldlightError as problem:
            return Answer(error=str(problem), exit_status=problem.exit_status)
