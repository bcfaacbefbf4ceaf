"""One connection to OpenRGB: its devices, their readback, and writes to them."""

import asyncio
import os
import socket
import struct
import sys
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from typing import Self

from msgspec import Struct
from openrgb.utils import PacketType

from app.errors import Unreachable
from app.hardware import packets
from app.hardware.decode import Decoder, Reader
from app.hardware.exchange import COUNT, DATA, VERSION, Exchange
from app.hardware.packets import ProtocolError, packet
from app.lighting.device import Device
from app.lighting.plan import Write

NEWEST_PROTOCOL = 6
CONNECT_SECONDS = 1.2
FIRST_WRITE = int(PacketType.RGBCONTROLLER_RESIZEZONE)

Dial = Callable[[asyncio.BaseProtocol, str, int], Awaitable[None]]


class NoReadback(Exception):
    """A device gave no description that can be used."""


class Silent(Unreachable):
    """The server may well be there, but it says nothing."""


class Undescribed(NoReadback):
    """The server passed over the request, which it may not do next time."""


def _reason(problem: OSError) -> str:
    """asyncio hides a POSIX error's words, and on Windows the number means "invalid argument"."""
    if problem.errno and problem.errno > 0 and sys.platform != "win32":
        return os.strerror(problem.errno)
    return problem.strerror or str(problem)


class AckWaiter(Struct):
    in_time: asyncio.Future[bool]
    deadline: float


class Link:
    def __init__(self, newest: int) -> None:
        self.protocol = 0  # until it is agreed
        self.pushes = False  # whether the server acknowledges writes and announces every change
        self.detecting = False
        self.on_list_changed: Callable[[], None] = lambda: None  # also when `problem` changes
        self.on_pushed: Callable[[int], None] = lambda handle: None
        self._newest = newest
        self._exchange = Exchange(newest, self._hear, self._state_changed)
        self._decoder = Decoder(0)
        self._unacknowledged: Counter[int] = Counter()
        self._ack_waiters: dict[int, AckWaiter] = {}
        self._ack_timer: asyncio.TimerHandle | None = None  # one for them all
        self._loop = asyncio.get_running_loop()
        self._pushed_colours: dict[int, bytes] = {}  # since the last read or write
        self._redescribed: set[int] = set()  # more than colours has changed since the last read

    @classmethod
    async def connect(cls, host: str, port: int, dial: Dial, newest: int = 0) -> Self:
        """Call `agree` next."""
        link = cls(newest or NEWEST_PROTOCOL)
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await dial(link._exchange, host, port)
        except TimeoutError as problem:
            raise Silent("it did not answer") from problem
        except OSError as problem:
            raise Unreachable(_reason(problem).lower()) from problem
        return link

    async def agree(self) -> None:
        """Settles on the newest protocol that both sides speak."""
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                answer = await self._ask(VERSION, self._exchange.version_request)
        except TimeoutError as problem:
            self._exchange.stall("it did not answer")
            raise Unreachable(self.problem) from problem
        (offered,) = Reader(answer).unpack("<I")
        if offered < 3:
            raise ProtocolError(f"it speaks protocol {offered}; OpenRGB 0.7 or newer is needed")
        self.protocol = min(offered, self._newest)
        self.pushes = self.protocol >= 6
        self._decoder = Decoder(self.protocol)
        self._exchange.trusts_labels = self.pushes
        self._exchange.send(packet(0, PacketType.SET_CLIENT_NAME, b"Holdlight\0"))

    @property
    def problem(self) -> str:
        """Why it is closed or stalled."""
        return self._exchange.problem

    @property
    def stalled(self) -> bool:
        return bool(self.problem) and not self._exchange.closed

    def nudge(self) -> None:
        self._exchange.nudge()

    async def handles(self) -> list[int]:
        reader = Reader(await self._ask(COUNT))
        (count,) = reader.unpack("<I")
        if count > 4096:
            raise ProtocolError(f"it lists {count} devices")
        handles = list(dict.fromkeys(reader.unpack(f"<{count}I") if self.pushes else range(count)))
        self._decoder.forget_all_but(handles)
        self._redescribed.intersection_update(handles)
        for gone in self._pushed_colours.keys() - handles:
            del self._pushed_colours[gone]
        return handles

    async def read(self, handle: int) -> Device:
        self._redescribed.discard(handle)
        self._pushed_colours.pop(handle, None)
        body = await self._exchange.ask(handle, DATA, struct.pack("<I", self.protocol))
        if body is None:
            raise Undescribed("OpenRGB did not describe it")
        try:
            return self._decoder.device(handle, body[4:])
        except ProtocolError as problem:
            raise NoReadback(f"its description cannot be read: {problem}") from problem

    def write(self, handle: int, writes: Sequence[Write]) -> None:
        self._pushed_colours.pop(handle, None)
        for write in writes:
            self._exchange.send(packets.pack_write(handle, write, self.protocol))
        if self.pushes:
            self._unacknowledged[handle] += len(writes)

    def write_passing(self, handle: int, writes: Sequence[Write]) -> None:
        """For a frame that nobody waits on. It gives up on any acknowledgement that is still owed."""
        self._unacknowledged[handle] = 0
        self.write(handle, writes)

    def owes_acknowledgement(self, handle: int) -> bool:
        return self._unacknowledged[handle] > 0

    async def acknowledged(self, handle: int, seconds: float) -> bool:
        """Whether the server got round to every write in time. It says nothing of what came of them."""
        if not self._unacknowledged[handle]:
            return False
        waiter = self._ack_waiters[handle] = AckWaiter(
            self._loop.create_future(), self._loop.time() + seconds
        )
        self._ack_timer = self._ack_timer or self._loop.call_later(seconds, self._end_overdue_waits)
        return await waiter.in_time

    def contradicts(self, device: Device) -> bool:
        """Whether anything pushed since the last read or write differs from this readback."""
        pushed = self._pushed_colours.get(device.handle, device.colours)
        return device.handle in self._redescribed or pushed != device.colours

    def recoloured(self, device: Device) -> bytes | None:
        """The colours last pushed since the last read or write, if nothing else has changed."""
        pushed = self._pushed_colours.get(device.handle, b"")
        return None if device.handle in self._redescribed or len(pushed) != len(device.colours) else pushed

    def rescan(self) -> None:
        """Servers below protocol 5 cannot."""
        if self.protocol >= 5:
            self._exchange.send(packet(0, packets.RESCAN))

    def close(self) -> None:
        self._exchange.close()

    def socket_if_owed(self) -> socket.socket | None:
        """OpenRGB 0.9 dies when it answers a client that has hung up, so take this before closing."""
        return None if self.pushes else self._exchange.socket_if_owed()

    async def _ask(self, kind: int, body: bytes = b"") -> bytes:
        answer = await self._exchange.ask(0, kind, body)
        if answer is None:
            raise Unreachable("it did not answer")
        return answer

    def _hear(self, handle: int, kind: int, body: bytes) -> None:
        if kind == packets.ACK:
            if int.from_bytes(body[:4], "little") >= FIRST_WRITE and self._unacknowledged[handle]:
                self._unacknowledged[handle] -= 1
                if not self._unacknowledged[handle]:
                    self._end_wait(handle, in_time=True)
        elif kind == packets.SIGNAL_UPDATE:
            if body[4:8] == bytes(4):
                self._pushed_colours[handle] = Reader(body, 8).colours()
            else:
                self._redescribed.add(handle)
            self.on_pushed(handle)
        elif kind == packets.DETECTION_STARTED:
            self.detecting = True
        elif kind in (PacketType.DEVICE_LIST_UPDATED, packets.DETECTION_COMPLETE):
            self.detecting &= kind != packets.DETECTION_COMPLETE
            self.on_list_changed()

    def _state_changed(self) -> None:
        for handle in list(self._ack_waiters):
            self._end_wait(handle, in_time=False)
        self.on_list_changed()

    def _end_overdue_waits(self) -> None:
        now = self._loop.time()
        for handle in [handle for handle, waiter in self._ack_waiters.items() if waiter.deadline <= now]:
            self._end_wait(handle, in_time=False)
        deadline = min((waiter.deadline for waiter in self._ack_waiters.values()), default=None)
        self._ack_timer = None if deadline is None else self._loop.call_at(deadline, self._end_overdue_waits)

    def _end_wait(self, handle: int, in_time: bool) -> None:
        del self._unacknowledged[handle]
        if (waiter := self._ack_waiters.pop(handle, None)) and not waiter.in_time.done():
            waiter.in_time.set_result(in_time)
