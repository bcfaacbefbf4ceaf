"""A display server's socket, as whole messages."""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator, Callable

from app.errors import HoldlightError

ANSWER_SECONDS = 5.0
HEADER_BYTES = 8  # in X11 and in Wayland, these tell a message's length


class DisplayError(HoldlightError):
    """The display server is absent, has gone, or lacks what is needed."""


class Wire(asyncio.Protocol):
    def __init__(self, server: str, length_of: Callable[[bytes], int]) -> None:
        self._server, self._length_of = server, length_of
        self._unread = b""
        self._messages: asyncio.Queue[bytes | None] = asyncio.Queue()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.WriteTransport)
        self.send = transport.write

    def data_received(self, data: bytes) -> None:
        self._unread += data
        while len(self._unread) >= HEADER_BYTES:
            if (length := max(self._length_of(self._unread), HEADER_BYTES)) > len(self._unread):
                return
            self._messages.put_nowait(self._unread[:length])
            self._unread = self._unread[length:]

    def connection_lost(self, exc: Exception | None) -> None:
        self._messages.put_nowait(None)

    async def receive(self) -> bytes:
        if (message := await self._messages.get()) is None:
            raise DisplayError(f"The connection to {self._server} was lost.")
        return message

    async def answer(self) -> bytes:
        """The next message, where one is due."""
        if not self._messages.empty():
            return await self.receive()
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                return await self.receive()
        except TimeoutError:
            raise DisplayError(f"There is no answer from {self._server}.") from None


@contextlib.asynccontextmanager
async def attached(wire: Wire, connected: socket.socket) -> AsyncIterator[None]:
    """Closes the socket afterwards."""
    transport, _ = await asyncio.get_running_loop().create_connection(lambda: wire, sock=connected)
    try:
        yield
    finally:
        transport.abort()
