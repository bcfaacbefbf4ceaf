"""The little of the Wayland protocol that Holdlight needs: globals, and messages made of numbers."""

import asyncio
import contextlib
import itertools
import socket
import struct
import sys
from collections.abc import AsyncIterator
from typing import NamedTuple

from app.desktop.environment import wayland_display
from app.desktop.idle.wire import DisplayError, Wire, attached

DISPLAY, REGISTRY = 1, 2  # objects
SYNC, GET_REGISTRY, BIND = 0, 1, 0  # requests
ERROR, DELETE_ID, GLOBAL, GLOBAL_REMOVE = (DISPLAY, 0), (DISPLAY, 1), (REGISTRY, 0), (REGISTRY, 1)


class Event(NamedTuple):
    sender: int
    opcode: int
    body: bytes

    @property
    def number(self) -> int:
        """Its first argument."""
        return int.from_bytes(self.body[:4], sys.byteorder)


class Compositor:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._globals: dict[int, str] = {}  # each one's interface
        self._versions: dict[str, int] = {}  # by interface
        self._bound: dict[int, int] = {}  # each one's object
        self._unused_ids, self._freed_ids = itertools.count(REGISTRY + 1), list[int]()
        self._unsent = b""
        self._last_opcodes: dict[int, int] = {}  # by sender

    def offers(self, interface: str, version: int = 1) -> bool:
        return interface in self._globals.values() and self._versions[interface] >= version

    def bind(self, interface: str, version: int = 1) -> list[int]:
        """An object for each global of this interface that there is now, of at most this version."""
        names = [name for name, offered in self._globals.items() if offered == interface]
        for name in set(names) - self._bound.keys():
            self._bound[name] = self.new_id()
            version = min(version, self._versions[interface])
            text = interface.encode() + b"\0"
            padded = text + bytes(-len(text) % 4)
            words = struct.unpack(f"={len(padded) // 4}I", padded)
            self.request(REGISTRY, BIND, name, len(text), *words, version, self._bound[name])
        return [self._bound[name] for name in names]

    def new_id(self) -> int:
        return self._freed_ids.pop() if self._freed_ids else next(self._unused_ids)

    def request(self, target: int, opcode: int, *arguments: int) -> None:
        """Requests go together, at the next wait for an event."""
        words = 2 + len(arguments)
        self._unsent += struct.pack(f"={words}I", target, 4 * words << 16 | opcode, *arguments)

    async def next_event(self) -> Event:
        self._flush()
        return self._noted(await self._wire.receive())

    async def wait_for(self, opcode: int, *senders: int, within: float | None = None) -> bool:
        """Whether that is the latest event of one of these, or becomes so within this many seconds."""

        def said() -> bool:
            return any(self.last_said(sender, opcode) for sender in senders)

        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(within):
                while not said():
                    await self.next_event()
        return said()

    def last_said(self, sender: int, opcode: int) -> bool:
        return self._last_opcodes.get(sender) == opcode

    async def round_trip(self) -> list[Event]:
        """The events up to the end of all that has been requested."""
        done, events = self.new_id(), []
        self.request(DISPLAY, SYNC, done)
        self._flush()
        while (event := self._noted(await self._wire.answer())).sender != done:
            events.append(event)
        return events

    def _flush(self) -> None:
        if self._unsent:
            self._wire.send(self._unsent)
            self._unsent = b""

    def _noted(self, message: bytes) -> Event:
        sender, word = struct.unpack_from("=II", message)
        event = Event(sender, word & 0xFFFF, message[8:])
        kind = event.sender, event.opcode
        self._last_opcodes[sender] = event.opcode
        if kind == ERROR:
            raise DisplayError(f"The Wayland compositor refused a request ({_text(event.body[8:])}).")
        if kind == DELETE_ID:
            self._freed_ids.append(event.number)
            self._last_opcodes.pop(event.number, None)
        elif kind == GLOBAL:
            interface = self._globals[event.number] = _text(event.body[4:])
            self._versions[interface] = int.from_bytes(event.body[-4:], sys.byteorder)
        elif kind == GLOBAL_REMOVE:
            self._globals.pop(event.number, None)
            self._bound.pop(event.number, None)
        return event


@contextlib.asynccontextmanager
async def connect() -> AsyncIterator[Compositor]:
    if sys.platform == "win32":
        raise DisplayError("Windows has no Wayland.")
    display, path = wayland_display()
    wire = Wire("the Wayland compositor", lambda message: struct.unpack_from("=II", message)[1] >> 16)
    with socket.socket(socket.AF_UNIX) as connection:
        connection.setblocking(False)
        try:
            connection.connect(str(path))
        except OSError as error:
            raise DisplayError(f"The Wayland display {display} cannot be opened ({error}).") from error
        async with attached(wire, connection):
            compositor = Compositor(wire)
            compositor.request(DISPLAY, GET_REGISTRY, REGISTRY)
            await compositor.round_trip()
            yield compositor


def _text(argument: bytes) -> str:
    return argument[4:].partition(b"\0")[0].decode(errors="replace")
