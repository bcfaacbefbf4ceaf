"""One connection to the OpenRGB SDK socket. Nothing on it waits without a deadline."""

import asyncio
import os
import struct
from collections import Counter, deque
from collections.abc import Callable, Sequence
from typing import Self, cast

from openrgb.utils import PacketType

from app.errors import Unreachable
from app.hardware import packets
from app.hardware.decode import Decoder, Reader
from app.hardware.packets import ProtocolError, packet
from app.lighting.device import Device
from app.lighting.plan import Write

CONNECT_SECONDS = 1.2
WATCHDOG_SECONDS = 0.5
SILENT_TICKS = 5
COUNT, DATA, VERSION = (
    int(PacketType.REQUEST_CONTROLLER_COUNT),
    int(PacketType.REQUEST_CONTROLLER_DATA),
    int(PacketType.REQUEST_PROTOCOL_VERSION),
)
FIRST_WRITE = int(PacketType.RGBCONTROLLER_RESIZEZONE)


class NoReadback(Exception):
    """A device gave no description that can be used."""


class Link(asyncio.Protocol):
    _transport: asyncio.Transport

    def __init__(self) -> None:
        self.protocol = 0
        self.server_protocol = 0
        self.detecting = False
        self.problem = ""  # why it closed
        self.on_list_changed: Callable[[], None] = lambda: None  # also when it closes
        self.on_pushed: Callable[[int], None] = lambda handle: None
        self._loop = asyncio.get_running_loop()
        self._decoder = Decoder(0)
        self._received = bytearray()
        self._unsent: list[bytes] = []
        self._asked: deque[tuple[int, int, asyncio.Future[bytes | None]]] = deque()
        self._unacknowledged: Counter[int] = Counter()
        self._ack_waiters: dict[int, asyncio.Future[bool]] = {}
        self._echoes: dict[int, bytes] = {}
        self._redescribed: set[int] = set()  # more than colours has changed since the last read
        self._watchdog: asyncio.TimerHandle | None = None
        self._silent_ticks = 0

    @classmethod
    async def open(cls, host: str, port: int, newest: int = 6) -> Self:
        link = cls()
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await link._loop.create_connection(lambda: link, host, port)
                await link._agree_protocol(newest)
        except BaseException as problem:
            link.close()
            if isinstance(problem, TimeoutError):
                raise Unreachable("it did not answer") from problem
            if isinstance(problem, OSError):
                code = problem.errno or 0
                raise Unreachable((os.strerror(code) if code > 0 else str(problem)).lower()) from problem
            if isinstance(problem, ProtocolError):
                raise Unreachable(str(problem)) from problem
            raise
        return link

    async def _agree_protocol(self, newest: int) -> None:
        (self.server_protocol,) = Reader(await self._ask(0, VERSION, struct.pack("<I", newest))).unpack("<I")
        if self.server_protocol < 3:
            raise Unreachable(f"it speaks protocol {self.server_protocol}; OpenRGB 0.7 or newer is needed")
        self.protocol = min(self.server_protocol, newest)
        if self.protocol == 5:  # it adds nothing that is needed here
            self.protocol = 4
            await self._ask(0, VERSION, struct.pack("<I", 4))
        self._decoder = Decoder(self.protocol)
        self._send(packet(0, PacketType.SET_CLIENT_NAME, b"Holdlight\0"))

    @property
    def pushes(self) -> bool:
        """Whether the server acknowledges writes and announces every change."""
        return self.protocol >= 6

    async def handles(self) -> list[int]:
        reader = Reader(await self._ask(0, COUNT))
        (count,) = reader.unpack("<I")
        if count > 4096:
            raise ProtocolError(f"it lists {count} devices")
        handles = list(dict.fromkeys(reader.unpack(f"<{count}I") if self.pushes else range(count)))
        self._decoder.forget_all_but(handles)
        self._redescribed.intersection_update(handles)
        self._echoes = {handle: self._echoes[handle] for handle in handles if handle in self._echoes}
        return handles

    async def read(self, handle: int) -> Device:
        self._redescribed.discard(handle)
        self._echoes.pop(handle, None)
        body = await self._ask(handle, DATA, struct.pack("<I", self.protocol))
        try:
            return self._decoder.device(handle, body[4:])
        except ProtocolError as problem:
            raise NoReadback(f"its description cannot be read: {problem}") from problem

    def write(self, handle: int, writes: Sequence[Write]) -> None:
        self._echoes.pop(handle, None)
        for write in writes:
            self._send(packets.pack_write(handle, write, self.protocol))
        if self.pushes:
            self._unacknowledged[handle] += len(writes)

    async def acknowledged(self, handle: int, seconds: float) -> bool:
        """Whether the server got round to every write in time. It says nothing of what came of them."""
        if not self._unacknowledged[handle]:
            return False
        waiter: asyncio.Future[bool] = self._loop.create_future()
        self._ack_waiters[handle] = waiter
        timer = self._loop.call_later(seconds, self._end_wait, handle, False)
        try:
            return await waiter
        finally:
            timer.cancel()

    def echo(self, handle: int) -> bytes | None:
        """The colours that the server has announced since the last write, if nothing else has changed."""
        return None if handle in self._redescribed else self._echoes.get(handle)

    def contradicts(self, device: Device) -> bool:
        """Whether anything pushed since the last read or write differs from this readback."""
        pushed = self._echoes.get(device.handle, device.colours)
        return device.handle in self._redescribed or pushed != device.colours

    def rescan(self) -> None:
        self._send(packet(0, packets.RESCAN))

    def close(self, problem: str = "the connection was closed") -> None:
        if self.problem:
            return
        self.problem = problem
        if hasattr(self, "_transport"):
            self._transport.abort()
        if self._watchdog:
            self._watchdog.cancel()
        while self._asked:
            _resolve(self._asked.popleft()[2], None)
        for handle in list(self._ack_waiters):
            self._end_wait(handle, False)
        self.on_list_changed()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self.close("it closed the connection")

    def data_received(self, data: bytes) -> None:
        self._received += data
        try:
            for handle, kind, body in packets.take_packets(self._received):
                self._dispatch(handle, kind, body)
        except ProtocolError as problem:
            self.close(str(problem))

    def _dispatch(self, handle: int, kind: int, body: bytes) -> None:
        if kind == packets.ACK:
            if int.from_bytes(body[:4], "little") >= FIRST_WRITE and self._unacknowledged[handle]:
                self._unacknowledged[handle] -= 1
                if not self._unacknowledged[handle]:
                    self._end_wait(handle, True)
        elif kind == packets.SIGNAL_UPDATE:
            if body[4:8] == bytes(4):
                self._echoes[handle] = Reader(body, 8).colours()
            else:
                self._redescribed.add(handle)
            self.on_pushed(handle)
        elif kind in (COUNT, DATA, VERSION):
            self._answer(handle if kind == DATA else 0, kind, body)
        elif kind in (PacketType.DEVICE_LIST_UPDATED, packets.DETECTION_COMPLETE):
            self.detecting &= kind != packets.DETECTION_COMPLETE
            self.on_list_changed()
        elif kind == packets.DETECTION_STARTED:
            self.detecting = True

    def _answer(self, handle: int, kind: int, body: bytes) -> None:
        """The server answers in order, so it has passed over any request ahead of this one."""
        self._silent_ticks = 0
        if any(asked[:2] == (handle, kind) for asked in self._asked):
            while (asked := self._asked.popleft())[:2] != (handle, kind):
                _resolve(asked[2], None)
            _resolve(asked[2], body)

    async def _ask(self, handle: int, kind: int, body: bytes = b"") -> bytes:
        answer = None if self.problem else await self._request(handle, kind, body)
        if answer is not None:
            return answer
        if self.problem or kind != DATA:
            raise Unreachable(self.problem or "it did not answer")
        raise NoReadback("OpenRGB did not describe it")

    def _request(self, handle: int, kind: int, body: bytes = b"") -> asyncio.Future[bytes | None]:
        answer: asyncio.Future[bytes | None] = self._loop.create_future()
        self._asked.append((handle, kind, answer))
        self._send(packet(handle, kind, body))
        self._watchdog = self._watchdog or self._loop.call_later(WATCHDOG_SECONDS, self._check_silence)
        return answer

    def _check_silence(self) -> None:
        """A request for a vanished device gets no reply. A list request tells that from a dead server."""
        self._watchdog = None
        if not self._asked:
            return
        self._silent_ticks += 1
        if self._silent_ticks > SILENT_TICKS:
            self.close("it stopped answering")
        else:
            self._request(0, COUNT)

    def _end_wait(self, handle: int, in_time: bool) -> None:
        del self._unacknowledged[handle]
        if (waiter := self._ack_waiters.pop(handle, None)) and not waiter.done():
            waiter.set_result(in_time)

    def _send(self, data: bytes) -> None:
        # All devices' packets of one turn of the loop leave in one system call.
        if not self._unsent:
            self._loop.call_soon(self._flush)
        self._unsent.append(data)

    def _flush(self) -> None:
        data, self._unsent = b"".join(self._unsent), []
        if not self.problem:
            self._transport.write(data)


def _resolve(answer: asyncio.Future[bytes | None], body: bytes | None) -> None:
    if not answer.done():
        answer.set_result(body)
