"""One writer at a time: whoever holds the lock runs the service, and everyone else asks it."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, nullcontext
from typing import TYPE_CHECKING, cast

from app.desktop.log_file import record_start
from app.desktop.places import Places
from app.desktop.signals import end_at_once_on_quit_signal, tidy_up_if_terminated
from app.desktop.writer_lock import WriterLock
from app.errors import HoldlightError
from app.service.envelopes import Envelope
from app.service.patience import PULSE_SECONDS
from app.service.replies import Launched, Reply
from app.service.requests import Apply, Asks, BeginTurn, Launch, R, Redo, Request, Status, Survey, Undo
from app.service.role import Role
from app.service.turns import take_turn
from app.storage.database import StorageError

if TYPE_CHECKING:
    from app.service.service import Service
    from app.service.socket_server import RunCommandLine

DECLARING_SECONDS = 2
Preparation = Status | Survey | BeginTurn  # a command line can still be given up after these


class AlreadyRunning(HoldlightError):
    pass


class CommandDoor:
    """Asks the running app, or else runs the service in this process for the one request."""

    def __init__(self, places: Places, server: str = "") -> None:
        self.places, self._server = places, server
        self._hurried = False

    def hurry(self) -> None:
        """After Ctrl+C: from now on, a request that is held up raises GaveUp."""
        self._hurried = True

    async def ask(self, request: Asks[R]) -> R:
        envelope = Envelope(cast(Request, request), self._server)
        turn = await take_turn(self.places, envelope, lambda: self._hurried)
        if not isinstance(turn, WriterLock):
            return cast(R, turn)
        try:
            from app.service.service import Service

            with tidy_up_if_terminated():
                async with _meanwhile(_show_life(turn)), Service(self.places, self._server) as service:
                    return await service.ask(request)
        finally:
            turn.release()


@asynccontextmanager
async def resident_service(
    places: Places, server: str, role: Role, commands: "RunCommandLine"
) -> AsyncIterator["Service"]:
    """Raises AlreadyRunning if another Holdlight stays in charge."""
    from app.service.service import Service
    from app.service.socket_server import Caller, SocketServer
    from app.service.upkeep import keep_up

    tray = role is Role.TRAY
    # The tray app takes these signals as a request to quit, which it would hear only after the wait.
    with end_at_once_on_quit_signal() if tray else nullcontext():
        lock = await _take_over(places, server, tray)
    try:
        record_start("the tray app" if tray else "watch")
        async with Service(places, server, role) as service:
            declaring = asyncio.Lock()

            async def handle(envelope: Envelope, caller: Caller) -> Reply:
                service.receive_from_outside(envelope.server)
                acts = not isinstance(envelope.request, Preparation)
                if not _takes_its_turn(envelope.request):
                    await caller.begin(acts=acts)
                    return await service.ask(cast(Asks[Reply], envelope.request))
                async with declaring:  # each gets the readback of its own scene, unless a device is slow
                    await caller.begin(acts=acts)
                    answering = asyncio.create_task(service.ask(cast(Asks[Reply], envelope.request)))
                    await asyncio.wait([answering], timeout=DECLARING_SECONDS)
                return await answering

            try:
                socket = SocketServer(places, handle, commands)
            except OSError as problem:
                raise StorageError(f"Cannot open the local socket: {problem}.") from problem
            try:
                async with _meanwhile(keep_up([lock, socket])):
                    yield service
            finally:
                socket.close()
    finally:
        lock.release()


def idle(places: Places) -> bool:
    """Whether no Holdlight is using these files."""
    return WriterLock(places).is_free()


def _takes_its_turn(request: Request) -> bool:
    """A held key repeats a toggle or a step to the next scene. In turn, each would be a write to flash."""
    if isinstance(request, Apply):
        return not (request.toggle or request.scene_step)
    return isinstance(request, Undo | Redo)


async def _take_over(places: Places, server: str, tray: bool) -> WriterLock:
    while not isinstance(turn := await take_turn(places, Envelope(Launch(tray), server)), WriterLock):
        if turn != Launched(handing_over=True):
            raise AlreadyRunning("Holdlight is already running.")
        await asyncio.sleep(0.1)
    return turn


async def _show_life(lock: WriterLock) -> None:
    while True:
        lock.show_life()
        await asyncio.sleep(PULSE_SECONDS)


@asynccontextmanager
async def _meanwhile(work: Coroutine[None, None, None]) -> AsyncIterator[None]:
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()
