"""Drives one device to its target: write, read back, and plan again from what is still wrong."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from app.hardware.link import Link, NoReadback
from app.lighting.device import Device
from app.lighting.plan import Resize, SetColours, SetMode, Write, plan
from app.lighting.target import Target

# The server hands a mode to the device's own thread, but sends a zone's colours at once.
MODE_SETTLE_SECONDS = 0.01
KINDS_OF_WRITE: set[type[Write]] = {Resize, SetMode, SetColours}


class Patience(Struct, frozen=True):
    attempts: int = 8
    flash_attempts: int = 5
    resize_attempts: int = 3
    seconds: float = 0.5  # for a write to be acknowledged, or to show in readback


class Goal(Protocol):
    def next_step(self, tries: Mapping[type[Write], int]) -> list[Write]:
        """What to write next, given how often each kind of step has been tried."""

    async def take(self, writes: Sequence[Write], again: bool) -> bool:
        """Delivers a step, which may be a retry. Returns False to end the pass without it."""


class Reconciler:
    def __init__(self, link: Link, device: Device, patience: Patience) -> None:
        self.link, self.device, self.patience = link, device, patience
        self._acks_count = link.pushes
        self._outdated = False  # by a frame that was sent since the last read

    async def read(self) -> Device:
        self._outdated = False
        device = await self.link.read(self.device.handle)
        if device.nameplate != self.device.nameplate:
            self.link.on_list_changed()  # the server did not say so
            raise NoReadback("OpenRGB's list of devices has shifted")
        self.device = device
        return device

    @property
    def current(self) -> bool:
        """Whether the last readback is safe to plan from. With a stale size a write could overrun."""
        return self.link.pushes and not (self._outdated or self.link.contradicts(self.device))

    def send_passing(self, writes: Sequence[Write]) -> None:
        """For a frame that nobody waits on, or reads back."""
        self._outdated = True
        self.link.write_passing(self.device.handle, writes)

    async def catch_up(self) -> None:
        """Call after any wait that a write will follow: the list may have shifted meanwhile, unannounced."""
        if not self.current:
            await self.read()

    async def reconcile(self, goal: Goal, fresh: bool) -> None:
        """Ends with `device` read after the last write, whether or not it matches."""
        tries: dict[type[Write], int] = {}
        self._acks_count = self.link.pushes
        while True:
            writes = goal.next_step(tries)
            if writes and await goal.take(writes, again=(kind := type(writes[-1])) in tries):
                tries[kind] = tries.get(kind, 0) + 1
            elif fresh:
                return
            else:
                await self.read()
            fresh = True

    async def deliver(self, writes: Sequence[Write], target_of: Callable[[Device], Target]) -> None:
        """Sends one step, and reads back once the server has had its time."""
        kind, handle, before = type(writes[-1]), self.device.handle, self.device.colours
        self.link.write(handle, writes)
        deadline = time.monotonic() + self.patience.seconds
        # After one missed deadline, an acknowledgement may belong to the earlier write.
        self._acks_count &= await self.link.acknowledged(handle, self.patience.seconds)
        await self.read()
        # Writes are queued per device, so a read that no acknowledgement preceded may be ahead of them.
        pause = 0.0
        while not self._acks_count and time.monotonic() < deadline:
            landed = kind is SetColours and len(writes) == 1 and self.device.colours != before
            if landed or not plan(self.device, target_of(self.device), without=KINDS_OF_WRITE - {kind}):
                break
            await asyncio.sleep(pause)
            pause = min(pause * 2, 0.05) if pause else 0.001
            await self.read()
        if kind is SetMode:
            await asyncio.sleep(MODE_SETTLE_SECONDS)
            await self.catch_up()
