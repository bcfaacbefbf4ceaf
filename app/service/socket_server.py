"""The running app's end of the local socket. `local_socket.py` says what passes over it."""

import asyncio
import contextlib
import logging
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, wait
from pathlib import Path

import msgspec

from app.desktop.connection import Connection
from app.desktop.endpoint import Endpoint
from app.desktop.log_file import unexpected
from app.desktop.places import Places
from app.errors import HoldlightError
from app.service.envelopes import Answer, Envelope, pack, refusal, unpack
from app.service.local_socket import ALIVE, BEGUN, COMMAND_LINE, MAX_REQUEST, address_file
from app.service.patience import PULSE_SECONDS
from app.service.replies import Reply

MAX_CALLERS = 64
REQUEST_SECONDS = 5

AskForCaller = Callable[[Envelope], Reply]  # blocks
RunCommandLine = Callable[[bytes, AskForCaller], bytes]

log = logging.getLogger(__name__)


class Abandoned(BaseException):
    """The request is not to be begun: its sender has gone or given up, or the app is quitting.

    Like a cancellation, it is no failure of the command that it passes through.
    """


class Caller:
    def __init__(self, connection: Connection, closing: threading.Event) -> None:
        self._connection, self._closing = connection, closing
        self._sending = threading.Lock()
        self._may_be_full = False
        self.must_finish = False  # a command line that has acted is not left half done

    def send(self, message: bytes) -> None:
        self._may_be_full = True
        with self._sending:
            self._connection.send_bytes(message)

    async def begin(self, *, acts: bool) -> None:
        """Await it last of all before carrying the request out. Raises Abandoned."""
        if self._closing.is_set():
            raise Abandoned
        if not await self._hears_that_it_begins() and not self.must_finish:
            raise Abandoned
        self.must_finish |= acts

    async def _hears_that_it_begins(self) -> bool:
        """Told for every request, as a run of quick ones gives no other sign of life."""
        try:
            if self._may_be_full:  # of signs of life that a suspended sender has not read
                await asyncio.to_thread(self.send, BEGUN)
            else:
                self.send(BEGUN)
            return not self._connection.poll(0)
        except OSError:
            return False


class SocketServer:
    """Only the holder of the lock makes one."""

    def __init__(
        self,
        places: Places,
        handle: Callable[[Envelope, Caller], Coroutine[None, None, Reply]],
        commands: RunCommandLine,
    ) -> None:
        self._commands = commands
        self._places, self._handle, self._file = places, handle, address_file(places)
        self._loop = asyncio.get_running_loop()
        self._callers = threading.BoundedSemaphore(MAX_CALLERS)
        self._closing = threading.Event()
        self._endpoint = Endpoint(places, self._accept)
        try:
            self._write_address()
        except OSError:
            self._endpoint.close()
            raise

    @property
    def paths(self) -> list[Path]:
        return [self._file, *self._endpoint.paths]

    def is_intact(self) -> bool:
        try:
            written = os.fsdecode(self._file.read_bytes())
        except OSError:
            return False
        return written == self._endpoint.address and self._endpoint.is_intact()

    def mend(self) -> None:
        if not self._endpoint.is_intact():
            self._endpoint.close()
            self._endpoint = Endpoint(self._places, self._accept)
        self._write_address()

    def close(self) -> None:
        self._closing.set()
        with contextlib.suppress(OSError):  # an address at which nothing listens misleads nobody
            self._file.unlink()
        self._endpoint.close()

    def _write_address(self) -> None:
        """For a command whose runtime folder is not this process's."""
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self._file.with_suffix(".new")
        draft.write_bytes(os.fsencode(self._endpoint.address))
        draft.replace(self._file)

    def _accept(self, connection: Connection) -> None:
        if self._callers.acquire(blocking=False):
            threading.Thread(target=self._serve, args=(connection,), name="caller", daemon=True).start()
        else:
            connection.close()  # it tries again

    def _serve(self, connection: Connection) -> None:
        try:
            with connection:
                if connection.poll(REQUEST_SECONDS):
                    caller = Caller(connection, self._closing)
                    caller.send(self._answer(connection.recv_bytes(MAX_REQUEST), caller))
        except (OSError, EOFError, Abandoned) as problem:
            log.info("A caller got no answer: %r", problem)
        finally:
            self._callers.release()

    def _answer(self, data: bytes, caller: Caller) -> bytes:
        try:
            if data.startswith(COMMAND_LINE):
                line = data.removeprefix(COMMAND_LINE)
                return COMMAND_LINE + self._commands(line, lambda asked: self._ask(pack(asked), caller))
            answer = Answer(self._ask(data, caller))
        except HoldlightError as problem:
            answer = refusal(str(problem), problem.exit_status)
        except Exception as problem:
            log.exception("Answering a command failed")
            answer = refusal(unexpected(problem, self._places.log), HoldlightError.exit_status)
        return msgspec.json.encode(answer)

    def _ask(self, data: bytes, caller: Caller) -> Reply:
        answering = asyncio.run_coroutine_threadsafe(self._handle(unpack(data), caller), self._loop)
        self._show_life_until(answering, caller)
        if answering.cancelled():
            raise Abandoned
        return answering.result()

    def _show_life_until(self, answering: Future[Reply], caller: Caller) -> None:
        while not wait([answering], PULSE_SECONDS).done:
            if self._closing.is_set():
                raise Abandoned
            # This thread runs on beside a stuck event loop, so it is the loop that must show life.
            turned = threading.Event()
            self._loop.call_soon_threadsafe(turned.set)
            turned.wait()
            try:
                caller.send(ALIVE)
            except OSError as problem:
                if not caller.must_finish:
                    raise Abandoned from problem
