"""What passes between a command and the running Holdlight, and the command's end of it.

The command sends an Envelope, or its whole command line. The app sends BEGUN as it takes a request up, ALIVE
for as long as its event loop turns, and at last the answer.

To give up, the command sends WITHDRAWN and then looks for BEGUN. The app sends BEGUN and then looks for
WITHDRAWN or a closed connection. So a command that finds no BEGUN knows that nothing will ever be done.
"""

import contextlib
import os
import threading
from collections.abc import Callable
from pathlib import Path

from app.desktop.connection import Connection, connect, likely_addresses
from app.desktop.places import Places
from app.errors import HoldlightError
from app.service.patience import Wait

MAX_REQUEST = 64 * 1024
BEGUN, ALIVE, WITHDRAWN = b"begun", b"alive", b"withdrawn"
COMMAND_LINE = b"line "  # begins one, and the answer to it
GLANCE_SECONDS = 0.05  # between looks at whether the answer is still wanted
WITHDRAWING_SECONDS = 0.5
THE_APP = "the running Holdlight"


def address_file(places: Places) -> Path:
    return places.data / "socket-address"


class Call:
    """One message to the running app. `answer` blocks, and another thread may `withdraw` meanwhile."""

    def __init__(self, places: Places, data: bytes) -> None:
        self._places, self._data = places, data
        self._withdrawn, self._over = threading.Event(), threading.Event()
        self._outcome: bytes | Exception | None = None
        self.sent = False
        self.begun = False
        self.signs_of_life = 0

    def withdraw(self) -> None:
        self._withdrawn.set()

    def answer(self, patience: Wait, other_signs: Callable[[], object] = lambda: None) -> bytes | None:
        """None if it was withdrawn, or if no app began it, so that it is safe to send again."""
        # Connecting and sending wait for as long as a suspended app's queue is full.
        threading.Thread(target=self._keep_outcome, name="call", daemon=True).start()
        try:
            while not self._over.wait(GLANCE_SECONDS):
                if self._withdrawn.is_set():
                    return None
                signs = (other_signs(), self.signs_of_life)
                if patience.has_run_out(THE_APP, signs_of_life=signs, begun=self.begun):
                    return self._give_up(patience)
        finally:
            self.withdraw()
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return self._outcome

    def _give_up(self, patience: Wait) -> bytes:
        self.withdraw()
        over = self._over.wait(WITHDRAWING_SECONDS)
        if isinstance(self._outcome, bytes):  # it came after all
            return self._outcome
        raise patience.failure(THE_APP, begun=self.begun or (self.sent and not over))

    def _keep_outcome(self) -> None:
        try:
            self._outcome = self._run()
        except Exception as problem:  # noqa: BLE001 - `answer` raises it
            self._outcome = problem
        self._over.set()

    def _run(self) -> bytes | None:
        if (connection := self._connect()) is None:
            return None
        try:
            with connection:
                return self._exchange(connection)
        except (OSError, EOFError) as problem:
            if not self.begun:
                return None
            raise HoldlightError(
                "The running Holdlight ended before it answered, so what came of this is unknown. "
                "See `holdlight status`."
            ) from problem

    def _connect(self) -> Connection | None:
        addresses = likely_addresses(self._places)
        with contextlib.suppress(OSError):  # without the file, the likely places are left
            addresses.insert(0, os.fsdecode(address_file(self._places).read_bytes()))
        for address in addresses:
            with contextlib.suppress(OSError, ValueError):  # nothing listens there
                return connect(address)
        return None

    def _exchange(self, connection: Connection) -> bytes | None:
        self.sent = True
        if self._withdrawn.is_set():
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

    def _receive(self, connection: Connection) -> bytes | None:
        """The answer, if that is what came."""
        message = connection.recv_bytes()
        self.signs_of_life += 1
        if message == BEGUN:
            self.begun = True
        return None if message in (BEGUN, ALIVE) else message
