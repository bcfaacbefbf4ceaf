"""Carries one order out on one device."""

from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from app.engine import policy
from app.engine.channel import Channel
from app.engine.context import Context
from app.engine.debt import Debt
from app.engine.policy import Allowance, Order
from app.lighting.device import Device
from app.lighting.echo import Echo
from app.lighting.passing import in_other_modes, nudged, part_way
from app.lighting.plan import (
    Resend,
    Resize,
    SetColours,
    SetMode,
    Write,
    colour_writes,
    colours_set_by,
    mode_writes,
    plan,
)
from app.lighting.target import Target


class WritePass:
    def __init__(
        self, order: Order, channel: Channel, debt: Debt, context: Context, superseded: Callable[[], bool]
    ) -> None:
        self._order, self._channel, self._debt, self._context = order, channel, debt, context
        self._superseded, self._clock = superseded, context.clock
        self._last_sent: Sequence[Write] = ()
        self.wrote = False
        self.held = False  # by the flash ledger
        self.gave_way = False  # to a newer order
        self.matches = False  # readback, when the pass ended

    async def run(self) -> None:
        """Ends with a readback that was asked for after the last write."""
        order, channel, debt = self._order, self._channel, self._debt
        fresh = order.background or not channel.reconciler.current
        if fresh:
            await channel.read()
        if order.background and plan(channel.device, channel.target()):
            return
        debt.resend = max(debt.resend, order.resend, channel.backlog.lost)
        if order.mode_change is not None:
            await self._change_mode(order.mode_change)
        if order.fades and self._context.fades:
            await self._fade()
        await channel.reconciler.reconcile(self, fresh)
        if not (self.held or self.gave_way):
            debt.resend = Resend.NOTHING
            channel.write_off_the_unwanted()
        if self.wrote and not debt.resend:
            debt.slept = False
            self._context.records.note_write(channel.key, channel.target())

    def _attempts(self, kind: type[Write]) -> int:
        patience, target = self._context.patience, self._channel.target()
        if kind is Resize:
            return patience.resize_attempts
        # Until a write has been seen to change readback, a mismatch may be the server's and not the device's.
        if self._order.background or target.traits.echo is Echo.UNPROVEN:
            return 1
        return patience.flash_attempts if target.wears_flash else patience.attempts

    def next_step(self, tries: Mapping[type[Write], int]) -> list[Write]:
        device, target, debt = self._channel.believed, self._channel.target(), self._debt
        writes = plan(device, target, debt.resend)
        self.matches = not writes
        mode_first = self._order.mode_first and not debt.mode_sent
        if self.matches or not (tries or mode_first):
            return writes
        if mode_first:
            debt.resend = Resend.MODE_AND_COLOURS
        spent = [kind for kind, count in tries.items() if count >= self._attempts(kind)]
        return plan(device, target, debt.resend, without=spent)

    async def take(self, writes: Sequence[Write], again: bool) -> bool:
        if again and self._superseded():
            self.gave_way = True
            return False
        device, target, debt = self._channel.device, self._channel.target(), self._debt
        kind = type(writes[-1])
        if target.wears_flash:
            # A new mode with no colours after it would leave the device dark.
            to_follow = len(colour_writes(device, target, resend=True)) if kind is SetMode else 0
            if not self._counted(len(writes), to_follow, max(self._order.allowance, debt.allowance)):
                self.held = True
                return False
        if kind is SetColours and not again:
            await self._unsettle(target)
        # A new size needs its mode again, and a new mode shows nothing until colours follow.
        next_owed = {Resize: Resend.MODE_AND_COLOURS, SetMode: Resend.COLOURS}.get(kind, Resend.NOTHING)
        debt.resend = max(debt.resend, next_owed)  # in case the step is cut short
        await self._deliver(writes, self._channel.target)
        debt.resend = next_owed
        debt.mode_sent |= kind is SetMode
        return True

    def _counted(self, writes: int, to_follow: int, allowance: Allowance) -> bool:
        """A write that cannot be counted is not made."""
        self._debt.uncounted = True
        with self._context.journal.best_effort():
            admitted = self._context.flash.admit(self._channel.key, writes, to_follow, allowance)
            self._debt.uncounted = False
            return admitted
        return False

    async def _deliver(self, writes: Sequence[Write], target_of: Callable[[Device], Target]) -> None:
        channel, before = self._channel, self._channel.device
        self._context.before.keep(channel.key, before)
        self.wrote = self._debt.written = True
        self._debt.last_write = self._clock.monotonic()
        channel.note_writes(writes, repeated=self._repeated(writes))
        self._last_sent = writes
        await channel.reconciler.deliver(writes, target_of)
        if not channel.link.pushes and (seen := colours_set_by(writes, before, channel.device)):
            records, last = self._context.records, writes[-1]
            records.note_echo(channel.key, channel.echo.after_write(*seen), channel.device)
            if channel.echo is Echo.CONSTANT and isinstance(last, SetColours) and last.zone is None:
                records.note_frame(channel.key, last.colours)

    def _repeated(self, writes: Sequence[Write]) -> Sequence[Write]:
        """What the device has been given before."""
        if self._order.background:
            return writes
        mode = self._channel.device.mode
        return [*self._last_sent, SetMode(mode)] if mode else self._last_sent

    async def _show(self, step: Target, resend: bool = False) -> None:
        """Sends a frame that is only passing."""
        if writes := colour_writes(self._channel.believed, step, resend=resend or step.traits.echo.inexact):
            await self._deliver(writes, lambda _: step)

    async def _unsettle(self, target: Target) -> None:
        """Sends slightly other colours first, where sending the same ones would do or prove nothing."""
        traits = target.traits
        skipped = traits.skips_unchanged_colours and self._order.resend is Resend.MODE_AND_COLOURS
        unproven = traits.echo is Echo.UNPROVEN
        if not (skipped or (unproven and not colour_writes(self._channel.device, target, resend=False))):
            return
        if target.wears_flash and not self._counted(1, 0, self._order.allowance):
            return
        await self._show(nudged(target))
        if skipped or target.wears_flash:
            await self._let_the_driver_finish()

    async def _let_the_driver_finish(self) -> None:
        channel, seconds = self._channel, policy.driver_seconds(self._channel.takes_quick_frames)
        if channel.target().wears_flash:  # it gets no repeat
            seconds = max(seconds, channel.backlog.idle_at - self._clock.monotonic())
        await self._clock.sleep(seconds)
        await channel.reconciler.catch_up()

    async def _change_mode(self, allowance: Allowance) -> None:
        """Goes to other modes and back, for a driver that does not send what it believes is set."""
        channel, target = self._channel, self._channel.target()
        away = in_other_modes(channel.device, target)
        if (writes := mode_writes(channel.device, away)) and self._counted(len(writes), 0, allowance):
            await self._deliver(writes, lambda _: away)
            await self._let_the_driver_finish()
            # Not left to the next plan, which would keep the detour's mode for zones that are left alone.
            if writes := mode_writes(channel.device, target, resend=True):
                await self.take(writes, again=False)
            # Those zones may have gone dark on the way, so they get their colours too.
            if not (target.wears_flash and target.frames) or self._counted(1, 0, allowance):
                await self._show(
                    replace(target, traits=replace(target.traits, zone_writes=False)), resend=True
                )

    async def _fade(self) -> None:
        """Goes by the clock and waits for each frame, so a slow device skips frames instead of queueing."""
        channel, clock = self._channel, self._clock
        start, end, facts = channel.device, channel.target(), self._context.facts(channel.key)
        first = plan(start, end)
        if not first or not isinstance(first[-1], SetColours):
            return
        seconds = policy.SLOW_FADE_SECONDS if self._order.slow_fade else policy.FADE_SECONDS
        began, frame_seconds = clock.monotonic(), 1 / end.traits.frames_per_second
        while (share := (clock.monotonic() - began + frame_seconds) / seconds) < 1:
            if self._superseded() or (channel.device.zones, channel.device.mode) != (start.zones, start.mode):
                return
            await self._show(part_way(start, end, share, facts))
            self._context.changed()
            await clock.sleep(frame_seconds)
            await channel.reconciler.catch_up()
