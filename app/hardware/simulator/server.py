"""The simulator's SDK socket. It answers as OpenRGB does, lies included."""

import asyncio
import itertools
import socket
import struct
import time
from collections import defaultdict, deque
from collections.abc import Callable
from functools import partial
from typing import cast

from openrgb.utils import PacketType

from app.hardware import packets
from app.hardware.decode import Reader
from app.hardware.packets import ProtocolError, pack_colours, packet, sized
from app.hardware.simulator.encode import describe
from app.hardware.simulator.lies import ServerLies
from app.hardware.simulator.machine import Machine

QUEUED = {
    PacketType.RGBCONTROLLER_UPDATELEDS,
    PacketType.RGBCONTROLLER_UPDATEZONELEDS,
    PacketType.RGBCONTROLLER_UPDATEMODE,
    PacketType.RGBCONTROLLER_SAVEMODE,
    packets.UPDATE_ZONE_MODE,
}


class Simulator:
    def __init__(self, machines: list[Machine], protocol: int = 6) -> None:
        self.protocol = protocol
        self.port = 0
        self.clients: set[_Client] = set()
        self.lies = ServerLies()
        self.died = False
        self.stalled = False  # requests wait unread until it goes on
        self.silent = False  # accepts connections and answers nothing
        self.cuts_replies = False  # closes in the middle of a description
        self.on_change: Callable[[], None] = lambda: None
        self.monotonic = time.monotonic  # times how long a device is busy
        self.ids: dict[int, Machine] = {}
        self._next_id = itertools.count(100)
        self._queues: dict[Machine, deque[Callable[[], None]]] = defaultdict(deque)
        self._draining: set[Machine] = set()
        self._frame_done: dict[Machine, float] = defaultdict(float)
        self._mode_done: dict[Machine, float] = defaultdict(float)
        self._server: asyncio.Server | None = None
        self.plug(machines)

    @property
    def machines(self) -> list[Machine]:
        return list(self.ids.values())

    async def start(self, port: int = 0) -> None:
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(lambda: _Client(self), "127.0.0.1", port or self.port)
        self.port = self._server.sockets[0].getsockname()[1]

    async def stop(self) -> None:
        if self._server:
            self._server.close()
        for client in list(self.clients):
            client.transport.abort()
        await asyncio.sleep(0)  # lets the transports finish closing

    def stall(self, stalled: bool = True) -> None:
        self.stalled = stalled
        for client in self.clients:
            client.transport.pause_reading() if stalled else client.transport.resume_reading()

    def plug(self, machines: list[Machine], rescan: bool = False) -> None:
        """Sets the device list. A rescan gives every device a new id."""
        kept = {} if rescan else {machine: id for id, machine in self.ids.items()}
        self.ids = {kept.get(machine) or next(self._next_id): machine for machine in machines}
        for client in self.clients if self.lies.announces else ():
            if rescan and client.protocol >= 6:
                client.send(0, packets.DETECTION_STARTED)
            client.send(0, PacketType.DEVICE_LIST_UPDATED)
            if rescan and client.protocol >= 6:
                client.send(0, packets.DETECTION_COMPLETE)
        self.on_change()

    def announce(self, machine: Machine, colours_only: bool = False) -> None:
        """Pushes a device's state to protocol 6 clients."""
        id = next((id for id, each in self.ids.items() if each is machine), None)
        for client in self.clients:
            if client.protocol >= 6 and id is not None:
                data = (
                    pack_colours(machine.reported.colours)
                    if colours_only
                    else describe(machine.reported, 6, machine.effects_only)
                )
                client.send(id, packets.SIGNAL_UPDATE, sized(struct.pack("<I", not colours_only) + data))
        self.on_change()

    def handle(self, client: "_Client", handle: int, kind: int, body: bytes) -> None:
        listed = self.ids if client.protocol >= 6 else dict(enumerate(self.machines))
        machine = listed.get(handle)
        if kind == PacketType.REQUEST_PROTOCOL_VERSION:
            client.protocol = min(self.protocol, *Reader(body).unpack("<I"))
            client.send(0, kind, struct.pack("<I", self.protocol))
        elif kind == PacketType.REQUEST_CONTROLLER_COUNT:
            ids = list(listed) if client.protocol >= 6 else []
            client.send(0, kind, struct.pack(f"<I{len(ids)}I", len(listed), *ids))
        elif kind == PacketType.REQUEST_CONTROLLER_DATA and machine:
            version = 6 if client.protocol >= 6 else min(self.protocol, *Reader(body).unpack("<I"))
            description = sized(describe(self.lies.told(machine.reported), version, machine.effects_only))
            if self.cuts_replies:
                client.transport.write(packet(handle, kind, description)[: len(description) // 2])
                client.transport.close()
            else:
                client.send(0 if self.lies.names_device_zero else handle, kind, description)
        elif kind == PacketType.REQUEST_PROFILE_LIST:
            client.send(0, kind, sized(bytes(2)))
        elif kind == packets.RESCAN:
            self.plug(self.machines, rescan=True)
        elif kind >= PacketType.RGBCONTROLLER_RESIZEZONE and machine:
            machine.received = [*machine.received[-999:], kind]
            if kind in QUEUED:
                self._enqueue(machine, partial(self._write, client, machine, handle, kind, body))
            else:
                self._write(client, machine, handle, kind, body)
            return
        client.acknowledge(handle, kind)

    def _enqueue(self, machine: Machine, write: Callable[[], None]) -> None:
        self._queues[machine].append(write)
        if machine.faults.strand:
            machine.faults.strand -= 1
        elif machine not in self._draining:
            self._draining.add(machine)
            asyncio.get_running_loop().call_later(machine.faults.delay, self._drain, machine)

    def _drain(self, machine: Machine) -> None:
        queue = self._queues[machine]
        queue.popleft()()
        if queue:
            asyncio.get_running_loop().call_later(machine.faults.delay, self._drain, machine)
        else:
            self._draining.discard(machine)

    def _write(self, client: "_Client", machine: Machine, handle: int, kind: int, body: bytes) -> None:
        intact = kind not in QUEUED or body[:4] == struct.pack("<I", len(body))
        if intact and not machine.faults.strikes(machine.faults.ignored):
            try:
                self._apply(machine, kind, Reader(body, 4 if kind in QUEUED else 0), client.protocol)
            except (ProtocolError, IndexError):
                client.acknowledge(handle, kind, status=5)
                return
        client.acknowledge(handle, kind)

    def _apply(self, machine: Machine, kind: int, reader: Reader, protocol: int) -> None:
        device = machine.reported
        if kind == PacketType.RGBCONTROLLER_UPDATELEDS:
            self._frame(machine, len(device.colours) // 3, reader.colours(), partial(machine.set_colours, 0))
        elif kind == PacketType.RGBCONTROLLER_UPDATEZONELEDS:
            zone = device.zones[reader.unpack("<I")[0]]
            self._frame(machine, zone.slots, reader.colours(), partial(machine.set_zone_colours, zone))
        elif kind == PacketType.RGBCONTROLLER_UPDATESINGLELED:
            (led,) = reader.unpack("<I")
            leds = int(led * 3 < len(device.colours))
            self._frame(machine, leds, reader.take(3), partial(machine.set_colours, led))
        elif kind == PacketType.RGBCONTROLLER_SETCUSTOMMODE:
            machine.set_custom_mode()
        elif kind == PacketType.RGBCONTROLLER_RESIZEZONE:
            machine.resize(*reader.unpack("<IH"))
            self.announce(machine)
        elif kind in QUEUED:
            zone_index = reader.unpack("<I")[0] if kind == packets.UPDATE_ZONE_MODE else None
            if (index := reader.unpack("<i")[0]) >= 0:  # -1 does not clear a zone's mode
                sent = self._takes(machine, self._mode_done, machine.faults.busy_with_mode)
                machine.set_mode(
                    reader.mode(index, protocol), zone_index, checked=self.protocol >= 6, reaches_leds=sent
                )
            machine.flash_writes += kind == PacketType.RGBCONTROLLER_SAVEMODE
            self.announce(machine)

    def _frame(self, machine: Machine, leds: int, colours: bytes, put: Callable[[bytes, bool], None]) -> None:
        if len(colours) != leds * 3:
            return  # and it is acknowledged all the same
        faults = machine.faults
        put(colours, not faults.strikes(faults.lost) and self._takes(machine, self._frame_done, faults.busy))
        self.announce(machine, colours_only=True)

    def _takes(self, machine: Machine, done: dict[Machine, float], seconds: float) -> bool:
        """A device does one write at a time, and loses any that comes before the last of its kind is done."""
        now = self.monotonic()
        if now < done[machine]:
            return False
        done[machine] = max(now, self._frame_done[machine], self._mode_done[machine]) + seconds
        return True


class _Client(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, simulator: Simulator) -> None:
        self.protocol = 0
        self._simulator = simulator
        self._received = bytearray()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        # asyncio leaves this off on Windows, where an acknowledgement would wait behind a push.
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._simulator.clients.add(self)
        if self._simulator.stalled:
            self.transport.pause_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self._simulator.clients.discard(self)
        if isinstance(exc, BrokenPipeError) and self._simulator.lies.dies_on_hang_up:
            self._simulator.died = True

    def data_received(self, data: bytes) -> None:
        self._received += data
        try:
            for request in packets.take_packets(self._received):
                if not (self._simulator.silent or self.transport.is_closing()):
                    self._simulator.handle(self, *request)
        except ProtocolError:
            self.transport.abort()  # as OpenRGB does

    def send(self, handle: int, kind: int, body: bytes = b"") -> None:
        data = packet(handle, kind, body)
        # OpenRGB 0.9 sends the header by itself, and it is the second send that finds a client gone.
        for part in (data[: packets.HEADER.size], body) if self._simulator.lies.dies_on_hang_up else (data,):
            if not self.transport.is_closing():
                self.transport.write(part)

    def acknowledge(self, handle: int, kind: int, status: int = 0) -> None:
        if self.protocol >= 6:
            self.send(handle, packets.ACK, struct.pack("<II", kind, status))
