"""One device's lane. Orders merge and the newest scene wins; no lane waits for another."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Protocol

from msgspec import Struct
from msgspec.structs import replace

from app.errors import Unreachable
from app.hardware.link import NoReadback
from app.hardware.reconciler import Reconciler
from app.lighting.device import Device
from app.lighting.fade import part_way
from app.lighting.plan import Resend, SetColours, Write, colour_writes, plan
from app.lighting.render import render
from app.lighting.rig import DeviceFacts
from app.lighting.target import Look, Target

FADE_SECONDS = 0.3
FRAME_SECONDS = 1 / 30
REPEAT_AFTER_SECONDS = (0.3, 0.9)
FLASH_BURST = 2
FLASH_BURST_SECONDS = 1.5


class Order(Struct, frozen=True):
    automatic: bool = False  # counts against the smaller flash allowance
    resend: Resend = Resend.NOTHING
    new_scene: bool = False

    def merged(self, other: "Order | None") -> "Order":
        if other is None:
            return self
        resend = max(self.resend, other.resend)
        return Order(self.automatic and other.automatic, resend, self.new_scene or other.new_scene)


class Host(Protocol):
    """What a lane needs from the rest of the service."""

    look: Look
    resident: bool
    paused: bool
    fades: bool
    watched: bool

    def facts(self, key: str) -> DeviceFacts: ...
    def admit(self, lane: "Lane", target: Target, writes: Sequence[Write], automatic: bool) -> bool: ...
    def pass_ended(self, lane: "Lane") -> None: ...
    def changed(self) -> None: ...


class Lane:
    def __init__(self, key: str, reconciler: Reconciler, host: Host) -> None:
        self.key, self.reconciler, self._host = key, reconciler, host
        self.task: asyncio.Task[None] | None = None
        self.unknown = ""  # why there is no fresh readback
        self.refused = False  # the last write did not hold
        self._pending: Order | None = None
        self._running: Order | None = None
        self._stale = self._wrote = False
        self._repeat = Resend.NOTHING
        self._read_at = 0.0
        self._flash_passes: deque[float] = deque(maxlen=FLASH_BURST)
        self._timers: dict[object, asyncio.TimerHandle] = {}
        self._rendered: tuple[tuple[object, ...], Target] | None = None

    @property
    def device(self) -> Device:
        return self.reconciler.device

    @property
    def applying(self) -> bool:
        return bool(self._pending or self._running)

    def target(self, device: Device | None = None) -> Target:
        device = device or self.device
        facts, look = self._host.facts(self.key), self._host.look
        inputs = (device.modes, device.active_mode, device.zones, facts, look)
        if not self._rendered or self._rendered[0] != inputs:
            self._rendered = inputs, render(device, self.key, facts, look)
        return self._rendered[1]

    def order(self, order: Order) -> None:
        self._pending = order.merged(self._pending)
        self._start()

    def order_later(self, seconds: float, order: Order) -> None:
        """Dropped if something is written first."""

        def unless_written() -> None:
            if not (self.reconciler.written or self._host.paused):
                self.order(order)

        self._after("later", seconds, unless_written)

    def look_again(self) -> None:
        self._stale = True
        self._start()

    def repeat(self, what: Resend) -> None:
        """Sends a frame again, for devices that drop or forget one. It never overwrites another program."""
        if not self._host.paused:
            self._repeat = max(self._repeat, what)
            self._start()

    def pushed(self) -> None:
        """Pushes can arrive out of step with replies, so one is only a reason to read."""
        if self.task or "push" in self._timers or not self.reconciler.link.contradicts(self.device):
            return
        wait = self._read_at + (0.03 if self._host.watched else 0.25) - time.monotonic()
        if wait > 0:
            self._after("push", wait, self._read_pushed)
        else:
            self._read_pushed()

    def close(self) -> None:
        self._cancel(*self._timers)
        if self.task:
            self.task.cancel()

    def may_write(self, target: Target, writes: Sequence[Write]) -> bool:
        automatic = bool(self._running and self._running.automatic)
        if self._pending or not self._host.admit(self, target, writes, automatic):
            return False
        self._wrote = True
        return True

    def _read_pushed(self) -> None:
        self._cancel("push")
        self._read_at = time.monotonic()
        self.look_again()

    def _start(self) -> None:
        self.task = self.task or asyncio.create_task(self._work())

    async def _work(self) -> None:
        before, known = self.device, not self.unknown
        try:
            while self._pending or self._stale or self._repeat:
                if self._pending:
                    await self._pass(self._pending)
                    known = False
                else:
                    await self._read()
            self.unknown = ""
        except (NoReadback, Unreachable) as problem:
            self.unknown, known = str(problem), False
            self._pending = self._pending or self._running
            self._after("retry", 1, self.look_again)
        finally:
            self.task = self._running = None
        if not known or self.device != before:
            self._host.changed()
        if not self.unknown:
            self.pushed()

    async def _read(self) -> None:
        repeat, self._repeat, self._stale = self._repeat, Resend.NOTHING, False
        before = self.device
        if await self.reconciler.read() != before:
            self.reconciler.mode_trusted = self.refused = False
            self._cancel(*REPEAT_AFTER_SECONDS)
            return
        target = self.target()
        if repeat and not self._pending and not target.wears_flash and not plan(self.device, target):
            self.reconciler.owed = max(self.reconciler.owed, repeat)
            while not self._pending and (writes := plan(self.device, target, self.reconciler.owed, False)):
                await self.reconciler.deliver(writes, lambda _: target, self.reconciler.link.pushes)
                if not self.reconciler.owed or self.target() != target:
                    break

    async def _pass(self, order: Order) -> None:
        target = self.target()
        if (
            target.wears_flash
            and len(self._flash_passes) == FLASH_BURST
            and plan(self.device, target, order.resend)
        ):
            await asyncio.sleep(self._flash_passes[0] + FLASH_BURST_SECONDS - time.monotonic())
            order = self._pending or order
        self._pending, self._running, self._stale, self._wrote = None, order, False, False
        reconciler = self.reconciler
        reconciler.owed = max(reconciler.owed, order.resend)
        if not reconciler.written and self.device.is_blank and (order.new_scene or not target.wears_flash):
            reconciler.owed = Resend.MODE_AND_COLOURS  # black is what a server says when it knows nothing
        if order.new_scene and self._host.fades and reconciler.mode_trusted and not reconciler.owed:
            await self._fade(target)
        await reconciler.reconcile(self)
        self._running = None
        if self._pending:
            self._pending = self._pending.merged(replace(order, resend=Resend.NOTHING))
        self.refused = self._wrote and bool(plan(self.device, self.target()))
        self._host.pass_ended(self)
        if self._wrote and target.wears_flash:
            self._flash_passes.append(time.monotonic())
        elif self._wrote and self._host.resident:
            for seconds in REPEAT_AFTER_SECONDS:
                self._after(seconds, seconds, lambda: self.repeat(Resend.COLOURS))

    def _after(self, name: object, seconds: float, callback: Callable[[], None]) -> None:
        self._cancel(name)
        self._timers[name] = asyncio.get_running_loop().call_later(seconds, callback)

    def _cancel(self, *names: object) -> None:
        for name in names:
            if timer := self._timers.pop(name, None):
                timer.cancel()

    async def _fade(self, end: Target) -> None:
        """Goes by the clock and waits for each frame, so a slow device skips frames instead of queueing."""
        if end.wears_flash:
            return
        start, facts, began = await self.reconciler.read(), self._host.facts(self.key), time.monotonic()
        first = plan(start, end)
        if not first or not isinstance(first[0], SetColours):
            return
        while (share := (time.monotonic() - began + FRAME_SECONDS) / FADE_SECONDS) < 1:
            if self._pending or self.device.zones != start.zones or self.device.mode != start.mode:
                return
            step = part_way(start, end, share, facts)
            if (writes := colour_writes(self.device, step, False)) and self.may_write(step, writes):
                await self.reconciler.deliver(writes, lambda _, step=step: step, self.reconciler.link.pushes)  # type: ignore[misc]
                self._host.changed()
            await asyncio.sleep(FRAME_SECONDS)
