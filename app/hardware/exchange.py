"""Questions and answers on the SDK socket. Nothing waits without a deadline, and nobody is hung up on."""

import asyncio
import socket
import struct
import sys
from collections import deque
from collections.abc import Callable
from typing import cast

from msgspec import Struct
from openrgb.utils import PacketType

from app.errors import Unreachable
from app.hardware import packets
from app.hardware.packets import ProtocolError, packet

WATCHDOG_SECONDS = 0.5
SILENT_TICKS = 5
MOST_NUDGES = 100  # unanswered at one time
COUNT = int(PacketType.REQUEST_CONTROLLER_COUNT)
DATA = int(PacketType.REQUEST_CONTROLLER_DATA)
VERSION = int(PacketType.REQUEST_PROTOCOL_VERSION)


class Asked(Struct):
    handle: int
    kind: int
    answer: asyncio.Future[bytes | None]


class Exchange(asyncio.Protocol):
    """A server that falls silent has stalled: its socket stays open, and its next answer ends the stall."""

    def __init__(
        self, offer: int, on_news: Callable[[int, int, bytes], None], on_state: Callable[[], None]
    ) -> None:
        """`on_news` gets what the server says unasked. `on_state` is called when `problem` changes."""
        self.problem = ""  # why nothing can be asked now
        self.closed = False
        self.trusts_labels = False  # some servers name device 0 in every reply
        self.version_request = struct.pack("<I", offer)
        self._on_news, self._on_state = on_news, on_state
        self._loop = asyncio.get_running_loop()
        self._transport: asyncio.Transport | None = None
        self._received = bytearray()
        self._unsent: list[bytes] = []
        self._asked: deque[Asked] = deque()
        self._watchdog: asyncio.TimerHandle | None = None
        self._silent_ticks = 0

    async def ask(self, handle: int, kind: int, body: bytes = b"") -> bytes | None:
        """None if the server passed over the request, as it does for a device that has gone."""
        answer = None if self.problem else await self._request(handle, kind, body)
        if answer is None and self.problem:
            raise Unreachable(self.problem)
        return answer

    def send(self, data: bytes) -> None:
        # All devices' packets of one turn of the loop leave in one system call.
        if not self._unsent:
            self._loop.call_soon(self._flush)
        self._unsent.append(data)

    def nudge(self) -> None:
        """A harmless question. Its answer shows that the server is alive, and past all earlier ones."""
        if not self.closed and sum(asked.kind == VERSION for asked in self._asked) < MOST_NUDGES:
            self._request(0, VERSION, self.version_request)

    def stall(self, problem: str) -> None:
        self.problem = problem
        for asked in self._asked:
            _resolve(asked, None)
        self._on_state()

    def close(self, problem: str = "the connection was closed") -> None:
        if self.closed:
            return
        self.closed = True
        if self._transport:
            self._transport.abort()
        if self._watchdog:
            self._watchdog.cancel()
        self.stall(problem)

    def socket_if_owed(self) -> socket.socket | None:
        """A duplicate of the socket while answers are still to come, for whoever will wait them out."""
        if self.closed or not (self._asked and self._transport):
            return None
        return cast(socket.socket, self._transport.get_extra_info("socket").dup())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.close("it closed the connection")

    def data_received(self, data: bytes) -> None:
        self._received += data
        try:
            for handle, kind, body in packets.take_packets(self._received):
                if kind in (COUNT, DATA, VERSION):
                    self._answer(handle, kind, body)
                else:
                    self._on_news(handle, kind, body)
        except ProtocolError as problem:
            self.close(str(problem))
        if self._received:
            self._ask_for_the_rest()

    def _ask_for_the_rest(self) -> None:
        """OpenRGB 0.9 holds a reply's body until its header is acknowledged, which Linux puts off 40 ms."""
        if sys.platform == "linux" and self._transport and not self.closed:
            self._transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)

    def _answer(self, handle: int, kind: int, body: bytes) -> None:
        """The server answers in order, so it has passed over any request ahead of this one."""
        self._silent_ticks = 0
        labelled = kind == DATA and self.trusts_labels
        fitting = (
            asked for asked in self._asked if asked.kind == kind and (asked.handle == handle or not labelled)
        )
        if answered := next(fitting, None):
            while (asked := self._asked.popleft()) is not answered:
                _resolve(asked, None)
            _resolve(answered, body)
        if self.problem and not self.closed:
            self.problem = ""
            self._on_state()

    def _request(self, handle: int, kind: int, body: bytes) -> asyncio.Future[bytes | None]:
        asked = Asked(handle, kind, self._loop.create_future())
        self._asked.append(asked)
        self.send(packet(handle, kind, body))
        self._watchdog = self._watchdog or self._loop.call_later(WATCHDOG_SECONDS, self._check_silence)
        return asked.answer

    def _check_silence(self) -> None:
        self._watchdog = None
        if not self._asked or self.problem:
            return
        self._silent_ticks += 1
        if self._silent_ticks > SILENT_TICKS:
            self.stall("it stopped answering")
        else:
            self.nudge()

    def _flush(self) -> None:
        data, self._unsent = b"".join(self._unsent), []
        if self._transport and not self.closed:
            self._transport.write(data)


def _resolve(asked: Asked, body: bytes | None) -> None:
    if not asked.answer.done():
        asked.answer.set_result(body)
