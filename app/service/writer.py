"""One writer at a time: whoever holds the lock runs the service, and everyone else asks it."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from filelock import BaseFileLock, FileLock, Timeout

from app.desktop.places import Places
from app.desktop.signals import tidy_up_if_terminated
from app.errors import HoldlightError
from app.service import local_socket
from app.service.local_socket import Envelope, SocketServer
from app.service.requests import Apply, Launch, Reply, Request, Undo
from app.storage.database import StorageError

if TYPE_CHECKING:
    from app.service.service import Service

TURN_SECONDS = 60
DECLARING_SECONDS = 2


class AlreadyRunning(HoldlightError):
    pass


class CommandDoor:
    """Asks the running app, or else runs the service in this process for the one request."""

    def __init__(self, places: Places, server: str = "") -> None:
        self.places, self._server = places, server

    async def ask(self, request: Request) -> Reply:
        turn = await _take_turn(self.places, Envelope(request, self._server))
        if isinstance(turn, Reply):
            return turn
        try:
            from app.service.service import Service

            with tidy_up_if_terminated():
                async with Service(self.places, self._server) as service:
                    return await service.ask(request)
        finally:
            turn.release()


@asynccontextmanager
async def resident_service(places: Places, server: str, tray: bool) -> AsyncIterator["Service"]:
    """Raises AlreadyRunning if another Holdlight stays in charge."""
    from app.service.service import Service

    while isinstance(turn := await _take_turn(places, Envelope(Launch(tray), server)), Reply):
        if not turn.handing_over:
            raise AlreadyRunning("Holdlight is already running.")
        await asyncio.sleep(0.1)
    try:
        async with Service(places, server, resident=True) as service:
            declaring = asyncio.Lock()

            async def handle(envelope: Envelope) -> Reply:
                service.check_server(envelope.server)
                service.reload_files()
                if not isinstance(envelope.request, Apply | Undo):
                    return await service.ask(envelope.request)
                async with declaring:  # each gets the readback of its own scene, unless a device is slow
                    answering = asyncio.create_task(service.ask(envelope.request))
                    await asyncio.wait([answering], timeout=DECLARING_SECONDS)
                return await answering

            try:
                socket = SocketServer(places, handle)
            except OSError as problem:
                raise StorageError(f"Cannot open the local socket: {problem}.") from problem
            try:
                yield service
            finally:
                socket.close()
    finally:
        turn.release()


def idle(places: Places) -> bool:
    """Whether no Holdlight is using these files."""
    if not places.data.exists():
        return True
    try:
        with _lock(places):
            return True
    except Timeout:
        return False


def _lock(places: Places) -> BaseFileLock:
    return FileLock(places.data / "lock", blocking=False, thread_local=False)


async def _take_turn(places: Places, envelope: Envelope) -> BaseFileLock | Reply:
    """The lock, or the reply of whoever holds it."""
    data = local_socket.pack(envelope)
    lock = _lock(places)
    deadline = time.monotonic() + TURN_SECONDS
    while time.monotonic() < deadline:
        try:
            places.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            if reply := await asyncio.to_thread(local_socket.call, places, data):
                return reply
            await asyncio.sleep(0.02)
        except OSError as problem:
            raise StorageError(f"Cannot use {places.data}: {problem.strerror}.") from problem
        else:
            return lock
    raise HoldlightError(f"Another Holdlight has held {lock.lock_file} for a minute without answering.")
