"""Drift episodes: one notification each, and automatic restores that give up on a contested zone."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from app.desktop.notifications import Notifier
from app.engine.policy import Cause
from app.errors import HoldlightError
from app.lighting.report import Report, State, Why, ZoneReport, counted
from app.lighting.rig import device_of
from app.service.requests import KeepTheirs, Pause, Request, Restore

if TYPE_CHECKING:
    from app.service.service import Service

RESTORES_PER_MINUTE = 3
CALM_SECONDS = 0.5  # an effect may pass through the declared colours, so an episode ends only after this
GATHER_SECONDS = 0.1  # one write changes the report several times, and only the last matters here
UPDATE_SECONDS = 0.2
LISTED = 4
BUTTONS: dict[str, Request] = {"Restore": Restore(), "Keep theirs": KeepTheirs(), "Pause": Pause()}


class DriftWatch:
    def __init__(self, service: "Service") -> None:
        self._service = service
        self.notifier: Notifier | None = None
        self.since: dict[str, float] = {}  # the episode's zones, and when each began to differ
        self.contested: set[str] = set()
        self._restores: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=RESTORES_PER_MINUTE))
        self._notified: set[str] = set()
        self._news = asyncio.Event()

    def look_again(self) -> None:
        self._news.set()

    def owner_stepped_in(self) -> None:
        self.contested.clear()
        self._restores.clear()

    async def run(self) -> None:
        self._service.automations.log.set_status("drift", True, "")
        while await self._news.wait():
            await asyncio.sleep(GATHER_SECONDS)
            self._news.clear()
            if wrong := self._wrong(self._service.report):
                await self._continue_episode(wrong)
                await asyncio.sleep(UPDATE_SECONDS)
            elif self.since:
                await asyncio.sleep(CALM_SECONDS)
                report = self._service.report
                unsure = report.only(self.since).in_state(State.APPLYING, State.UNKNOWN)
                undecided = any(zone.why is not Why.UNCONFIRMABLE for zone in unsure)
                if not self._wrong(report) and not undecided:
                    await self._end_episode(report)

    def _wrong(self, report: Report) -> list[ZoneReport]:
        if report.revision is None:
            return []
        missing = [] if report.waiting else report.in_state(State.MISSING)
        return report.restorable + missing

    async def _continue_episode(self, wrong: list[ZoneReport]) -> None:
        service = self._service
        if new := [zone for zone in wrong if zone.id not in self.since]:
            self.since |= dict.fromkeys((zone.id for zone in new), time.time())
            text = "; ".join(_lines(new))
            service.journal.add_event("drift", _culprit(new), text)
            service.automations.log.fired("drift", text)
        wanted = service.settings.value.drift
        if wanted.restore_automatically and service.engine.admits(Cause.AUTOMATIC):
            wrong = self._restore(wrong)
        if service.report.paused or not wanted.notify or service.snoozed:
            await self._withdraw()
        elif (ids := {zone.id for zone in wrong}) and ids != self._notified:
            self._notified = ids
            await self._notify(wrong)

    def _restore(self, wrong: list[ZoneReport]) -> list[ZoneReport]:
        """Returns the zones that are left for the owner."""
        now = self._service.engine.clock.monotonic()
        for zone in wrong:
            rounds = self._restores[zone.id]
            if len(rounds) == RESTORES_PER_MINUTE and now - rounds[0] < 60 and zone.id not in self.contested:
                self.contested.add(zone.id)
                self._service.automations.log.fired(
                    "drift", f"Gave up restoring {zone.layout.title}: contested"
                )
        given_up = {device_of(id) for id in self.contested}
        fixable = [z for z in wrong if z.state is State.DRIFTED and z.layout.device_id not in given_up]
        for zone in fixable:
            self._restores[zone.id].append(now)
        if fixable:
            self._service.engine.enqueue(Cause.AUTOMATIC, {zone.layout.device_id for zone in fixable})
        return [zone for zone in wrong if zone not in fixable]

    async def _notify(self, wrong: list[ZoneReport]) -> None:
        drifted = [zone for zone in wrong if zone.state is State.DRIFTED]
        word = "contested" if any(zone.id in self.contested for zone in wrong) else "drifted"
        title = (
            f"{counted(len(drifted), 'zone')} {word}" if drifted else f"{counted(len(wrong), 'zone')} missing"
        )
        actions = {label: self._action(request) for label, request in BUTTONS.items() if drifted}
        log = self._service.automations.log
        try:
            if self.notifier:
                await self.notifier.show(
                    title + " (demo)" * self._service.places.demo, "\n".join(_lines(wrong)), actions
                )
                log.set_status("drift", True, "")
        except HoldlightError as problem:
            log.set_status("drift", False, str(problem))

    def _action(self, request: Request) -> Callable[[], Any]:
        async def act() -> None:
            await self._withdraw()  # so that drift which outlasts the click is told again
            await self._service.ask(request)
            self.look_again()

        return lambda: self._service.tasks.start("notification", act())

    async def _end_episode(self, report: Report) -> None:
        summary = report.only(self.since).summary
        self.since = {}
        self.contested.clear()
        self._service.journal.add_event("drift ended", "Holdlight", summary)
        self._service.automations.log.fired("drift", f"Drift ended: {summary}")
        await self._withdraw()

    async def _withdraw(self) -> None:
        shown, self._notified = self._notified, set()
        try:
            if shown and self.notifier:
                await self.notifier.withdraw()
        except HoldlightError as problem:
            self._service.automations.log.set_status("drift", False, str(problem))


def _lines(zones: list[ZoneReport]) -> list[str]:
    lines = [f"{zone.layout.title}: {zone.reason}" for zone in zones[:LISTED]]
    return lines + [f"and {len(zones) - LISTED} more"] * (len(zones) > LISTED)


def _culprit(zones: list[ZoneReport]) -> str:
    by_others = any(zone.why is Why.RIVAL for zone in zones)
    return "another program" if by_others else "the device"
