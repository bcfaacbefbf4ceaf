"""A lane works off one device's debt and keeps its readback fresh. No lane waits for another."""

import asyncio
import logging
import math
from collections.abc import Callable

from app.engine import policy
from app.engine.channel import Channel
from app.engine.clock import Timer
from app.engine.context import Context
from app.engine.debt import Debt
from app.engine.policy import Allowance, Cause, Order, Standing
from app.engine.projector import Projector
from app.engine.write_pass import WritePass
from app.errors import Unreachable
from app.hardware.link import NoReadback
from app.lighting.compare import difference
from app.lighting.device import Device
from app.lighting.plan import Resend, plan
from app.lighting.refs import Ref
from app.lighting.target import Target

RETRY_SECONDS = 1
READ_PUSHED_SECONDS = 0.25
READ_PUSHED_SECONDS_WATCHED = 0.15


class Lane:
    def __init__(self, channel: Channel, debt: Debt, context: Context) -> None:
        self.key, self.channel, self.debt, self._context = channel.key, channel, debt, context
        self.task: asyncio.Task[None] | None = None
        self.unknown = ""  # why there is no fresh readback
        self.failure = ""  # Holdlight's own, which stands until a pass succeeds
        self.refused = False  # the last write did not hold
        self._stale = self._closed = False
        self.projector = Projector(channel, debt)
        self._frame_follows = False  # the next read
        self._routine = False  # nobody has asked for that read, so it is no news if all is well
        self._read_at = 0.0
        self._repeat_timer_due = math.inf
        self._timers: dict[str, Timer] = {}

    @property
    def device(self) -> Device:
        return self.channel.device

    def target(self) -> Target:
        return self.channel.target()

    @property
    def applying(self) -> bool:
        waiting = self.debt.waiting - policy.BACKGROUND
        return bool(self.debt.running - policy.BACKGROUND) or policy.due(waiting, self._context.paused)

    @property
    def may_have_lost_a_write(self) -> bool:
        """And nothing is to come that would make up for it."""
        debt = self.debt
        if not self.channel.backlog.lost or debt.repeats or Cause.REPEAT in debt.waiting | debt.running:
            return False
        return not self.projector.in_step

    def start(self) -> None:
        """Sees to whatever is due."""
        if not (self.task or self._closed):
            self.task = asyncio.create_task(self._work())

    def look_again(self) -> None:
        """The lane does not come to rest before a read that is asked for after this call."""
        self._stale, self._routine = True, False
        self.start()

    def move(self, read_first: bool) -> None:
        """Sends the next frame of its motion, unless anything else is going on."""
        debt = self.debt
        busy = self.task or debt.waiting or "push" in self._timers
        if busy or self.unknown or self.failure or debt.slept or not self.projector.in_step:
            return
        if self.channel.backlog.lost is Resend.MODE_AND_COLOURS:
            return  # frames would put off the repeat that brings the mode
        if self.channel.link.pushes and not read_first:
            self.projector.send(self._context.step)
            return
        # A server that announces nothing is read before each frame: its list or the colours may have changed.
        self.look_again()
        self._frame_follows, self._routine = True, not read_first

    def pushed(self) -> None:
        """Pushes can arrive out of step with replies, so one is only a reason to read."""
        if self.task or "push" in self._timers or not self.channel.link.contradicts(self.device):
            return
        if self.projector.accounts_for_the_push():
            return
        every = READ_PUSHED_SECONDS_WATCHED if self._context.watched else READ_PUSHED_SECONDS
        if (wait := self._read_at + every - self._context.clock.monotonic()) > 0:
            self._after("push", wait, self._read_pushed)
        else:
            self._read_pushed()

    def close(self) -> None:
        self._closed = True
        self.debt.interrupt()
        for name in list(self._timers):
            self._cancel(name)
        if self.task:
            self.task.cancel()

    async def _work(self) -> None:
        before, moved = (self.device, self.unknown, self.applying), self.projector.in_step
        try:
            await self._work_off()
            self.unknown = ""
        except (NoReadback, Unreachable) as problem:
            self.unknown = str(problem)
            self.debt.interrupt()
            self._after("retry", RETRY_SECONDS, self.look_again)
        except Exception as problem:
            logging.getLogger(__name__).exception("The lane of %s failed", self.key)
            self.failure = f"Holdlight failed while writing to it: {problem!r}"
            self.debt.running, self.debt.repeats = set(), []
        finally:
            self.task = None
        routine, self._routine, self._frame_follows = self._routine, False, False
        if self.failure or self._is_news(before, moved, routine):
            self._context.changed()
        if not self.unknown:
            self._await_repeat()
            self.pushed()

    def _is_news(self, before: tuple[Device, str, bool], moved: bool, routine: bool) -> bool:
        if moved and not self.unknown and not self.projector.in_step:
            return True  # even an unchanged readback is wrong, once the frames have gone on without it
        return before != (self.device, self.unknown, False) and not (routine and moved and not self.unknown)

    async def _work_off(self) -> None:
        while True:
            if policy.due(self.debt.waiting, self._context.paused):
                await self._pass()
            elif self._stale:
                await self._read()
            else:
                return

    async def _read(self) -> None:
        self._stale, before, moved = False, self.device, self.projector.in_step
        await self.channel.read()
        if moved and self.projector.doubts_the_server():
            self.debt.waiting.add(Cause.DOUBT)
        elif self.device != before:
            self._notice_rival()
        undisturbed = not (self.debt.waiting or self.channel.link.contradicts(self.device))
        if self._frame_follows and undisturbed and self.projector.in_step:
            self._frame_follows = False
            self.projector.send(self._context.step)

    def _notice_rival(self) -> None:
        """A change that leaves our own zones as they should be is none of our business."""
        if plan(self.device, self.target()):
            self.debt.mode_sent = self.refused = False
            self.debt.repeats = []
            self.channel.note_rival()

    def _order(self, target: Target) -> Order | None:
        debt = self.debt
        standing = Standing(
            wears_flash=target.wears_flash,
            mode_sent=debt.mode_sent,
            written=debt.written,
            slept=debt.slept,
            readback_tells=self._readback_tells(target),
            needs_mode_change=target.traits.change_mode_after_wake,
        )
        return policy.order_for(frozenset(debt.waiting), standing, self._context.paused)

    def _readback_tells(self, target: Target) -> bool:
        echo = target.traits.echo
        if echo.inexact or echo.may_be_constant(self.device.colours):
            return False
        # Black is also what a server reports when it knows nothing.
        return (
            self.debt.mode_sent
            or not self.device.is_blank
            or self._context.records.was_sent(self.key, target)
        )

    def _superseded(self) -> bool:
        order = self._order(self.target()) if policy.due(self.debt.waiting, self._context.paused) else None
        return bool(order and not order.background)

    async def _pass(self) -> None:
        debt, context = self.debt, self._context
        target = self.target()
        order = self._order(target)
        if order and (moment := await self._not_before(order, target)):
            await context.clock.sleep(moment - context.clock.monotonic())
            return  # other causes may have come meanwhile
        if order is None:
            debt.waiting = set()
            context.changed()
            return
        debt.running, debt.waiting, self._stale = debt.waiting, set(), False
        rejoins = not (order.background or Cause.DOUBT in debt.running or self.projector.in_step)
        if self.channel.reel and rejoins:
            self.channel.reel.cue(context.step)  # the others have moved on since it gave way
        before = self.device
        work = WritePass(order, channel=self.channel, debt=debt, context=context, superseded=self._superseded)
        await work.run()
        debt.running = set()
        if order.background:
            if self.device != before:
                self._notice_rival()
            return
        debt.allowance = max(debt.allowance, order.allowance) if work.gave_way else Allowance.SMALL
        self.failure = ""
        self.refused = work.wrote and not (work.held or work.matches)
        if not debt.uncounted and work.held != context.flash.holds(self.key):
            with context.journal.best_effort():
                context.flash.hold(self.key, work.held)
        if work.wrote:
            self._after_writing()
        self._forget_what_is_put_back()
        context.changed()

    async def _not_before(self, order: Order, target: Target) -> float:
        if not (order.paced or target.wears_flash):
            return 0
        debt, backlog, now = self.debt, self.channel.backlog, self._context.clock.monotonic()
        passes = debt.flash_passes if target.wears_flash else ()
        moment = policy.not_before(order, target.traits.frames_per_second, debt.last_write, passes)
        if (
            target.wears_flash and backlog.idle_at > now
        ):  # it gets no repeat, so its one write must not be lost
            moment = max(moment, backlog.idle_at)
            await self.channel.reconciler.catch_up()
        resend = max(order.resend, debt.resend, backlog.lost)
        return moment if moment > now and plan(self.device, self.target(), resend) else 0

    def _after_writing(self) -> None:
        debt, channel = self.debt, self.channel
        if self.target().wears_flash:
            debt.flash_passes.append(debt.last_write)
            debt.repeats = []
        else:
            delays = policy.repeat_after(channel.takes_quick_frames, self._context.repeats_before_reply)
            debt.repeats = policy.repeats_due(debt.last_write, delays, channel.backlog)

    def hasten_repeats(self) -> None:
        """For when somebody is about to wait for them."""
        if self.channel.takes_quick_frames:
            latest = self.debt.last_write + policy.QUICK_REPEAT_AFTER_SECONDS[-1]
            self.debt.repeats = [min(due, latest) for due in self.debt.repeats]

    def _await_repeat(self) -> None:
        """A timer that is due sooner can stay, as it sets the next."""
        if self.debt.repeats and (due := self.debt.repeats[0]) < self._repeat_timer_due:
            self._repeat_timer_due = due
            self._after("repeat", due - self._context.clock.monotonic(), self._repeat_timer_rang)

    def _repeat_timer_rang(self) -> None:
        self._repeat_timer_due = math.inf
        self.repeat()

    def repeat(self) -> None:
        """Starts the next repeat, if it is due."""
        if self.debt.repeats and not self.task and self.debt.repeats[0] <= self._context.clock.monotonic():
            del self.debt.repeats[0]
            self.debt.waiting.add(Cause.REPEAT)
            self.start()
        elif not self.task:
            self._await_repeat()

    def _forget_what_is_put_back(self) -> None:
        """How a zone was before a test pattern is kept until readback shows that it is so again."""
        look = self._context.look
        if not look.put_back:
            return
        target = self.target()
        done = {
            Ref(self.key, zone.key).id
            for zone in self.device.zones
            if zone.index in target.zones and not difference(self.device, zone, target)
        } - look.patterns.keys()
        if done & look.put_back.keys() and not self.debt.waiting:
            with self._context.journal.best_effort():
                self._context.set_kept(
                    put_back={id: was for id, was in look.put_back.items() if id not in done}
                )

    def _read_pushed(self) -> None:
        self._cancel("push")
        self._read_at = self._context.clock.monotonic()
        self.look_again()

    def _after(self, name: str, seconds: float, callback: Callable[[], None]) -> None:
        self._cancel(name)
        if not self._closed:
            self._timers[name] = self._context.clock.call_later(seconds, callback)

    def _cancel(self, name: str) -> None:
        if timer := self._timers.pop(name, None):
            timer.cancel()
