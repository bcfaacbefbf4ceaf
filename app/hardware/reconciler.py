"""Drives one device to its target: write, read back, and plan again from what is still wrong."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from app.hardware.link import Link
from app.lighting.device import Device
from app.lighting.plan import Resend, Resize, SetColours, SetMode, Write, plan
from app.lighting.target import Target

# The server hands a mode to the device's own thread, but sends a zone's colours at once.
MODE_SETTLE_SECONDS = 0.01


class Patience(Struct, frozen=True):
    attempts: int = 8
    flash_attempts: int = 5
    resize_attempts: int = 3
    seconds: float = 0.5  # for a write to be acknowledged, or to show in readback


class Goal(Protocol):
    def target(self, device: Device) -> Target: ...

    def may_write(self, target: Target, writes: Sequence[Write]) -> bool:
        """Asked before each write. No ends the pass."""


class Reconciler:
    def __init__(self, link: Link, device: Device, patience: Patience) -> None:
        self.link, self.device, self.patience = link, device, patience
        self.owed = Resend.NOTHING  # outlives a pass that is cut short
        self.written = False
        # Readback can say Direct while an effect runs on, so a mode counts once we have sent it.
        self.mode_trusted = False

    async def read(self) -> Device:
        self.device = await self.link.read(self.device.handle)
        return self.device

    async def reconcile(self, goal: Goal) -> None:
        """Ends with `device` freshly read, whether or not it matches."""
        # Pushes keep readback current. Without them a stale size could make a write overrun its zone.
        fresh = not self.link.pushes
        if fresh:
            await self.read()
        tries: Counter[type[Write]] = Counter()
        acks_count = self.link.pushes
        while True:
            target = goal.target(self.device)
            writes = self._next_writes(target, resize=tries[Resize] < self.patience.resize_attempts)
            if not writes:
                if fresh:
                    self.owed = Resend.NOTHING
                    return
                fresh = bool(await self.read())
                continue
            kind = type(writes[0])
            limit = self.patience.flash_attempts if target.wears_flash else self.patience.attempts
            if tries[kind] >= limit or not goal.may_write(target, writes):
                if not fresh:
                    await self.read()
                return
            tries[kind] += 1
            # After one missed deadline, an acknowledgement may belong to the earlier write.
            acks_count = await self.deliver(writes, goal.target, acks_count)
            fresh = True

    def _next_writes(self, target: Target, resize: bool) -> list[Write]:
        writes = plan(self.device, target, self.owed, resize)
        if writes and not (self.mode_trusted or target.wears_flash or self.owed is Resend.MODE_AND_COLOURS):
            self.owed = Resend.MODE_AND_COLOURS
            return plan(self.device, target, self.owed, resize)
        return writes

    async def deliver(
        self, writes: Sequence[Write], target_of: Callable[[Device], Target], acks_count: bool
    ) -> bool:
        """Sends writes of one kind and reads back. Returns whether acknowledgements still count."""
        kind = type(writes[0])
        self.link.write(self.device.handle, writes)
        self.written = True
        if kind is SetColours:
            self.owed = Resend.NOTHING
        elif kind is SetMode:
            self.owed, self.mode_trusted = (
                Resend.COLOURS,
                True,
            )  # a new mode shows nothing until colours follow
        else:
            self.owed = Resend.MODE_AND_COLOURS

        deadline = time.monotonic() + self.patience.seconds
        acknowledged = await self.link.acknowledged(self.device.handle, self.patience.seconds)
        echo = self.link.echo(self.device.handle)
        if echo and writes == [SetColours(echo)] and len(echo) == len(self.device.colours):
            self.device = replace(self.device, colours=echo)  # the server's own readback, a round trip sooner
            return acknowledged and acks_count
        await self.read()
        pause = 0.0
        # Writes are queued per device, so a read that no acknowledgement preceded may be ahead of them.
        while not (acknowledged and acks_count) and time.monotonic() < deadline:
            left = plan(self.device, target_of(self.device), resize=kind is Resize)
            if not left or not isinstance(left[0], kind):
                break
            await asyncio.sleep(pause)
            pause = min(pause * 2, 0.05) if pause else 0.001
            await self.read()
        if kind is SetMode:
            await asyncio.sleep(MODE_SETTLE_SECONDS)
        return acknowledged and acks_count
