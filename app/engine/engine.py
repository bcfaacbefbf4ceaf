"""The engine's door: state a cause, and wait for what came of it."""

import asyncio
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

from app.engine import policy
from app.engine.clock import Clock, Timer
from app.engine.context import Context
from app.engine.lane import Lane
from app.engine.policy import Cause
from app.engine.roster import DETECTION_SECONDS, Roster
from app.lighting.absence import Absence, Reason, foremost
from app.lighting.report import ZoneReport
from app.lighting.rig import Rig, device_of
from app.news import News
from app.storage.documents import Document
from app.storage.journal import Journal
from app.tasks import Tasks

OWNER = "you"  # as the history names them
COMEBACK_SECONDS = 3.0  # for a device that leaves the list in mid-request, unless the server is detecting
MOST_LIST_CHANGES = 50  # in one request

Keys = Collection[str] | None  # of devices; None is all of them


class Engine(Context):
    def __init__(
        self, journal: Journal, rig: Document[Rig], *, clock: Clock, news: News, tasks: Tasks, resident: bool
    ) -> None:
        super().__init__(journal, rig, clock=clock, news=news, resident=resident)
        self.roster = Roster(self, tasks, self._arrived)
        self.times_asked = 0  # by the owner or the agent
        self.greets_devices = resident  # a single command writes only what it was asked to
        self._absent_for = set[Reason]()
        self._absence_lasted = False
        self._absence_timer: Timer | None = None
        self._motion_allowed = False
        for key in self.records.slept_since_write():
            self.roster.debts[key].slept = True

    @property
    def lanes(self) -> dict[str, Lane]:
        return self.roster.lanes

    def admits(self, cause: Cause) -> bool:
        return policy.admitted(cause, self.paused)

    def enqueue(self, cause: Cause, keys: Keys = None) -> None:
        """Devices that are absent are owed it when they come."""
        if not self.admits(cause):
            return
        if cause in policy.ASKED:
            self.times_asked += 1
        for key in self.rig.value.devices if keys is None else keys:
            self.roster.debts[key].waiting.add(cause)
            if lane := self.lanes.get(key):
                lane.start()
        if cause not in policy.BACKGROUND:
            self.changed()

    @contextmanager
    def retargeting(self, cause: Cause) -> Iterator[None]:
        """States the cause for the devices whose target the block changes, and leaves drift on the others."""
        before = {key: lane.target() for key, lane in self.lanes.items()}
        yield
        if keys := [key for key, lane in self.lanes.items() if before.get(key) not in (None, lane.target())]:
            self.enqueue(cause, keys)
        self.changed()

    def overlay(self, cause: Cause, **changes: object) -> bool:
        """Changes what lies over the scene, unless the policy would not let that be written."""
        if admitted := self.admits(cause):
            with self.retargeting(cause):
                self.set_look(**changes)
        return admitted

    @property
    def dark_for(self) -> Reason | None:
        """An absence that began during a pause darkens nothing."""
        return foremost(self._absent_for) if self.look.absence else None

    def set_absence(self, holds: Mapping[Reason, bool]) -> None:
        """It lasts from the first reason's start to the last one's end. Reasons that are left out stand."""
        before = self._absent_for
        self._absent_for = {reason for reason in Reason if holds.get(reason, reason in before)}
        if not self._absent_for:
            self._stop_absence_timer()
            self._absence_lasted = False
        elif not before:
            self._absence_timer = self.clock.call_later(policy.ABSENCE_LASTS_SECONDS, self._absence_lasts)
        self._absence_lasted |= Reason.SLEEP in self._absent_for  # later, nothing could be written
        self._show_absence()
        if self._absent_for != before:
            self.changed()

    def set_paused(self, paused: bool) -> None:
        if paused == self.paused:
            return
        self.journal.remember("paused", paused)
        self.journal.add_event("pause", OWNER, "paused" if paused else "resumed")
        self.paused = paused
        for debt in self.roster.debts.values():
            debt.waiting = {cause for cause in debt.waiting if self.admits(cause)}
        if not paused:
            self.enqueue(Cause.RESUME)
        self.allow_motion(self._motion_allowed)
        self.changed()

    def allow_motion(self, allowed: bool) -> None:
        """Motion that stops leaves the still picture, except where it had given way to another program."""
        self._motion_allowed = allowed
        if (moves := allowed and not self.paused) == self.look.moves:
            return
        moving = [key for key, lane in self.lanes.items() if lane.projector.in_step]
        self.step = 0
        self.set_look(moves=moves)
        self.enqueue(Cause.RETURN, moving)

    def leave_to_others(self, zones: Sequence[ZoneReport]) -> None:
        if zones:
            self.set_kept(theirs=self.look.theirs | {zone.id for zone in zones})
            self.journal.add_event("kept theirs", OWNER, ", ".join(zone.layout.title for zone in zones))

    def take_back(self, ids: Collection[str]) -> None:
        if self.look.theirs.intersection(ids):
            with self.retargeting(Cause.RESEND):
                self.set_kept(theirs=self.look.theirs.difference(ids))

    def woke(self) -> None:
        """The hardware forgets during sleep while the server remembers, so readback proves nothing."""
        self.roster.expect_devices()
        for key in self.rig.value.devices:
            debt = self.roster.debts[key]
            debt.slept, debt.mode_sent, debt.repeats = True, False, []

    def rescan(self) -> None:
        if (link := self.roster.connection.link) and self.admits(Cause.AUTOMATIC):
            link.rescan()

    async def settled(self, keys: Keys = None) -> None:
        """Waits until these devices are owed nothing that can be written now, through any list change."""
        roster, expected = self.roster, set[str]()
        for _ in range(MOST_LIST_CHANGES):
            lanes = self._lanes_of(keys)
            expected.update(lane.key for lane in lanes)
            if tasks := [lane.task for lane in lanes if lane.task]:
                await asyncio.wait(tasks)
            if roster.connection.link is None:
                return
            await roster.connection.current()
            await self._comeback(expected)
            if self._lanes_of(keys) == lanes:
                return

    async def confirm(self, keys: Keys = None) -> None:
        """Like `settled`. Afterwards every device that is not being written has been read since this call."""
        for lane in self.lanes.values():
            lane.look_again()
        link = self.roster.connection.link
        if link and not link.pushes:
            await self.roster.connection.check_list()
        await self.settled(keys)
        if self.repeats_before_reply:
            await self._see_out(keys)
        if reading := [lane.task for lane in self.lanes.values() if lane.task and not lane.applying]:
            await asyncio.wait(reading)
            await self.settled(keys)  # a read may have shown that the list has shifted
        self._owe_the_absent()
        self.records.save()

    async def finish(self) -> None:
        """Before the process ends: a mode must get its colours, and a final frame its repeats."""
        self.resident = False
        self.allow_motion(False)
        if any(lane.applying or lane.debt.repeats for lane in self.lanes.values()):
            await self.settled()
            await self._see_out(None)

    def close(self) -> None:
        self._stop_absence_timer()
        self.roster.close()
        self.records.save()

    def _lanes_of(self, keys: Keys) -> list[Lane]:
        return [lane for key, lane in self.lanes.items() if keys is None or key in keys]

    async def _comeback(self, expected: set[str]) -> None:
        """A rescan empties the list, and then fills it again."""
        roster, began = self.roster, self.clock.monotonic()
        while roster.connection.link and (gone := expected - self.lanes.keys()):
            patience = DETECTION_SECONDS if roster.detecting else COMEBACK_SECONDS
            if (left := began + patience - self.clock.monotonic()) <= 0:
                expected -= gone
                return
            await self.clock.wait(roster.relisted, left)

    async def _see_out(self, keys: Keys) -> None:
        """Waits for the repeats."""
        for lane in self._lanes_of(keys):
            lane.hasten_repeats()
        while due := [lane.debt.repeats[0] for lane in self._lanes_of(keys) if _repeats(lane)]:
            await self.clock.sleep(min(due) - self.clock.monotonic())
            for lane in self._lanes_of(keys):
                lane.repeat()
            await self.settled(keys)

    def _owe_the_absent(self) -> None:
        """A request that is over does not break a later pause."""
        for key, debt in self.roster.debts.items():
            if key not in self.lanes and debt.waiting & policy.ASKED:
                debt.waiting = debt.waiting - policy.ASKED | {Cause.START}

    def _arrived(self, key: str, cause: Cause) -> None:
        if self.greets_devices:
            self.enqueue(cause, [key])
            if key in map(device_of, self.look.put_back):
                self.enqueue(Cause.TEST_OVER, [key])  # a pattern that was interrupted

    def _absence_lasts(self) -> None:
        self._absence_lasted = True
        self._show_absence()

    def _show_absence(self) -> None:
        absence = Absence.LASTING if self._absence_lasted else Absence.BRIEF
        if not self._absent_for:
            if self.look.absence:
                self.overlay(Cause.RETURN, absence=Absence.NONE)
        elif absence > self.look.absence:
            self.overlay(Cause.IDLE if self._absent_for == {Reason.IDLE} else Cause.ABSENCE, absence=absence)

    def _stop_absence_timer(self) -> None:
        if self._absence_timer:
            self._absence_timer.cancel()


def _repeats(lane: Lane) -> bool:
    return bool(lane.debt.repeats) and not lane.unknown
