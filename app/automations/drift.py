"""Drift episodes: one notification each, and automatic restores that give up on a contested zone."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Callable

from app.automations.base import Automation, Kind, Means
from app.automations.drift_words import LISTED, body, headline
from app.automations.job import Job
from app.desktop.notifications import Notifier
from app.desktop.session import Session
from app.engine.policy import Cause
from app.errors import HoldlightError
from app.lighting.report import Report, State, Why, ZoneReport
from app.lighting.rig import device_of

RESTORES_PER_MINUTE = 3
CALM_SECONDS = 0.5  # an effect may pass through the declared colours, so an episode ends only after this
GATHER_SECONDS = 0.1  # one write changes the report several times, and only the last matters here
UPDATE_SECONDS = 0.1
SNOOZED_UNTIL = "snoozed_until"


class DriftWatch(Automation):
    kind = Kind.DRIFT

    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self._engine, self._clock = means.engine, means.engine.clock
        self.since: dict[str, float] = {}  # the episode's zones, and when each began to differ
        self._notifier: Notifier | None = None
        self._problem = ""  # with notifications
        self._snoozed_until = self._engine.journal.recall(SNOOZED_UNTIL, float, 0.0)
        self._contested: set[str] = set()
        self._restores: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=RESTORES_PER_MINUTE))
        self._times_asked = 0
        self._notified: set[str] = set()
        self._news = asyncio.Event()

    @property
    def snoozed(self) -> bool:
        return self._clock.now().timestamp() < self._snoozed_until

    def snooze(self, minutes: int) -> None:
        until = self._clock.now().timestamp() + minutes * 60
        self._engine.journal.remember(SNOOZED_UNTIL, until)
        self._snoozed_until = until
        self.means.news.changed()

    async def run(self, session: Session) -> None:
        self._notifier = session.notifier
        self.means.news.subscribe(self._news.set)
        try:
            while True:
                await self._clock.sleep(GATHER_SECONDS)
                self._news.clear()
                await self._look()
                if self.snoozed:
                    await self._clock.wait(self._news, self._clock.to_next_minute())
                    if not self.snoozed:
                        self.means.news.changed()
                else:
                    await self._news.wait()
        finally:
            if self._notifier:
                await self._notifier.close()

    def reconsider(self) -> None:
        self._news.set()

    def jobs(self) -> list[Job]:
        restores = self.settings.drift.restore_automatically
        job = Job(
            self.kind,
            "Drift watch",
            chosen=restores,
            live=not self._problem,
            detail=self._problem or ("Restores automatically" if restores else ""),
            fix="Start a notification service, or turn notifications off in Settings.",
            shown_elsewhere=True,
        )
        return [job]

    async def _look(self) -> None:
        if self._engine.times_asked != self._times_asked:  # the owner has stepped in
            self._times_asked = self._engine.times_asked
            self._contested.clear()
            self._restores.clear()
        if wrong := self.means.reporter.report.alarming:
            await self._continue_episode(wrong)
            await self._clock.sleep(UPDATE_SECONDS)
        elif self.since:
            await self._clock.sleep(CALM_SECONDS)
            report = self.means.reporter.report
            unsure = report.only(self.since).in_state(State.APPLYING, State.UNKNOWN)
            if not report.alarming and all(zone.why is Why.UNCONFIRMABLE for zone in unsure):
                await self._end_episode(report)

    async def _continue_episode(self, wrong: list[ZoneReport]) -> None:
        if new := [zone for zone in wrong if zone.id not in self.since]:
            self.since = self.since | dict.fromkeys((zone.id for zone in new), self._clock.now().timestamp())
            text = "; ".join(_lines(new))
            self._engine.journal.add_event("drift", _culprit(new), text)
            self.means.log.fired(self.kind, text)
        wanted = self.settings.drift
        if wanted.restore_automatically and self._engine.admits(Cause.AUTOMATIC):
            wrong = self._restore(wrong)
        if self._engine.paused or not wanted.notify or self.snoozed:
            await self._withdraw()
        elif (ids := {zone.id for zone in wrong}) and ids != self._notified:
            self._notified = ids
            await self._notify(wrong)

    def _restore(self, wrong: list[ZoneReport]) -> list[ZoneReport]:
        """Returns the zones that are left for the owner."""
        now = self._clock.monotonic()
        for zone in wrong:
            rounds = self._restores[zone.id]
            if len(rounds) == RESTORES_PER_MINUTE and now - rounds[0] < 60 and zone.id not in self._contested:
                self._contested.add(zone.id)
                self.means.log.fired(self.kind, f"Gave up restoring {zone.layout.title}: contested")
        given_up = {device_of(id) for id in self._contested}
        fixable = [zone for zone in wrong if zone.state is State.DRIFTED and zone.ref.device not in given_up]
        for zone in fixable:
            self._restores[zone.id].append(now)
        if fixable:
            self._engine.enqueue(Cause.AUTOMATIC, {zone.ref.device for zone in fixable})
        return [zone for zone in wrong if zone not in fixable]

    async def _notify(self, wrong: list[ZoneReport]) -> None:
        engine = self._engine
        title = headline(wrong, contested=any(zone.id in self._contested for zone in wrong))
        actions = {}
        if any(zone.state is State.DRIFTED for zone in wrong):
            actions = {
                "Restore": self._button(lambda: engine.enqueue(Cause.REQUEST)),
                "Keep theirs": self._button(
                    lambda: engine.leave_to_others(self.means.reporter.report.restorable)
                ),
                "Pause": self._button(lambda: engine.set_paused(True)),
            }
        if self.means.places.demo:
            title += " (demo)"
        try:
            if self._notifier:
                await self._notifier.show(title, body(wrong), actions)
        except HoldlightError as problem:
            self._set_problem(str(problem))
        else:
            self._set_problem("")

    def _button(self, deed: Callable[[], None]) -> Callable[[], None]:
        async def act() -> None:
            await self._withdraw()  # so that drift which outlasts the click is told again
            deed()
            self._news.set()

        def pressed() -> None:
            self.means.tasks.start("notification", act())

        return pressed

    async def _end_episode(self, report: Report) -> None:
        summary = report.only(self.since).summary
        self.since = {}
        self._contested.clear()
        self._engine.journal.add_event("drift ended", "Holdlight", summary)
        self.means.log.fired(self.kind, f"Drift ended: {summary}")
        await self._withdraw()

    async def _withdraw(self) -> None:
        shown, self._notified = self._notified, set()
        try:
            if shown and self._notifier:
                await self._notifier.withdraw()
        except HoldlightError as problem:
            self._set_problem(str(problem))

    def _set_problem(self, problem: str) -> None:
        if problem != self._problem:
            self._problem = problem
            self.means.news.changed()


def _lines(zones: list[ZoneReport]) -> list[str]:
    lines = [f"{zone.layout.title}: {zone.reason}" for zone in zones[:LISTED]]
    if len(zones) > LISTED:
        lines.append(f"and {len(zones) - LISTED} more")
    return lines


def _culprit(zones: list[ZoneReport]) -> str:
    return "another program" if any(zone.why is Why.RIVAL for zone in zones) else "the device"
