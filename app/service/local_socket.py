"""What passes between a command and the running Holdlight, and the command's end of it.

The command sends an Envelope. The app sends BEGUN as it takes the request up, ALIVE for as long as its event
loop turns, and at last an Answer.

To give up, the command sends WITHDRAWN and then looks for BEGUN. The app sends BEGUN and then looks for
WITHDRAWN or a closed connection. So a command that finds no BEGUN knows that nothing will ever be done.
"""

import contextlib
import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from app.desktop.places import Places
from app.errors import BadInput, HoldlightError, Unreachable
from app.service.replies import Reply
from app.service.requests import Request

if TYPE_CHECKING:
    from app.desktop.endpoint import Connection

MAX_REQUEST = 64 * 1024
BEGUN, ALIVE, WITHDRAWN = b"begun", b"alive", b"withdrawn"
GLANCE_SECONDS = 0.05  # between looks at whether the answer is still wanted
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


class Call:
    """One request to the running app. `run` blocks, while another thread may look on and `withdraw`."""

    def __init__(self, places: Places, data: bytes) -> None:
        self._places, self._data = places, data
        self._withdrawn = threading.Event()
        self.sent = False
        self.begun = False
        self.signs_of_life = 0

    def withdraw(self) -> None:
        self._withdrawn.set()

    def run(self) -> Reply | None:
        """None if it was withdrawn, or if no app began it, so that it is safe to send again."""
        if (connection := self._connect()) is None:
            return None
        try:
            with connection:
                message = self._exchange(connection)
        except (OSError, EOFError) as problem:
            if not self.begun:
                return None
            raise HoldlightError(
                "The running Holdlight ended before it answered, so what came of this is unknown. "
                "See `holdlight status`."
            ) from problem
        return None if message is None else _reply_in(message)

    def _connect(self) -> "Connection | None":
        from app.desktop.endpoint import connect, likely_addresses  # needless where no app runs

        addresses = likely_addresses(self._places)
        with contextlib.suppress(OSError):  # without the file, the likely places are left
            addresses.insert(0, os.fsdecode(address_file(self._places).read_bytes()))
        for address in addresses:
            with contextlib.suppress(OSError, ValueError):  # nothing listens there
                return connect(address)
        return None

    def _exchange(self, connection: "Connection") -> bytes | None:
        self.sent = True
        if self._withdrawn.is_set():  # connecting waits while a suspended app's queue is full
            return None
        connection.send_bytes(self._data)
        while not self._withdrawn.is_set():
            if connection.poll(GLANCE_SECONDS) and (answer := self._receive(connection)):
                return answer
        with contextlib.suppress(OSError):  # the app has hung up, perhaps after answering
            connection.send_bytes(WITHDRAWN)
        while connection.poll(0):
            if answer := self._receive(connection):
                return answer
        return None

    def _receive(self, connection: "Connection") -> bytes | None:
        """The answer, if that is what came."""
        message = connection.recv_bytes()
        self.signs_of_life += 1
        if message == BEGUN:
            self.begun = True
        return None if message in (BEGUN, ALIVE) else message


def _reply_in(message: bytes) -> Reply:
    try:
        answer = msgspec.json.decode(message, type=Answer)
    except msgspec.DecodeError as problem:
        raise HoldlightError(
            f"The running Holdlight's answer cannot be read ({problem}). After an upgrade, restart it."
        ) from problem
    if answer.reply is None:
        raise ERRORS[answer.exit_status](answer.error)
    return answer.reply
