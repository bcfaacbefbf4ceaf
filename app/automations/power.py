"""Sleep, wake and the screen lock."""

import asyncio
import contextlib

from app.automations.base import Automation, Kind, Means
from app.automations.job import Job
from app.desktop.power import PowerEvent
from app.desktop.session import Session
from app.engine.policy import WAKE_ROUNDS
from app.lighting.absence import Reason
from app.lighting.report import Report

BEFORE_SLEEP_SECONDS = 2
RESCAN_ROUND = 2
WAKE, LOCK = "wake", "lock"


class PowerWatch(Automation):
    kind = Kind.POWER

    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self._asleep = self._locked = False
        self._mechanisms = dict.fromkeys((WAKE, LOCK), (False, "it has not started yet"))

    async def run(self, session: Session) -> None:
        await session.watch_power(self.handle, self._set_mechanism)

    def reconsider(self) -> None:
        wanted = self.settings.sleep
        asleep, locked = self._asleep and wanted.off_on_sleep, self._locked and wanted.off_on_lock
        self.means.engine.set_absence({Reason.SLEEP: asleep, Reason.LOCK: locked})

    def jobs(self) -> list[Job]:
        wanted = self.settings.sleep
        return [
            self._job(WAKE, "Wake", on=True, chosen=wanted.off_on_sleep or wanted.rescan_after_wake),
            self._job(LOCK, "Screen lock", on=wanted.off_on_lock, chosen=True),
        ]

    async def handle(self, event: PowerEvent) -> None:
        if event in (PowerEvent.SLEEP, PowerEvent.WAKE):
            self._asleep = event is PowerEvent.SLEEP
        else:
            self._locked = event is PowerEvent.LOCK
        self.reconsider()
        if event is PowerEvent.WAKE:
            self.means.engine.woke()
            self.means.tasks.start(WAKE, self._resend_rounds())
            return
        with contextlib.suppress(TimeoutError):  # sleep does not wait, and the report says how far it got
            async with asyncio.timeout(BEFORE_SLEEP_SECONDS):
                await self.means.engine.settled()
        if event is not PowerEvent.SLEEP and self.settings.sleep.off_on_lock:
            change = "Locked" if self._locked else "Unlocked"
            self.means.log.fired(LOCK, f"{change}: {outcome(self.means.reporter.report)}")

    def _job(self, key: str, title: str, *, on: bool, chosen: bool) -> Job:
        live, detail = self._mechanisms[key]
        fix = "Turn it off in Settings; this desktop does not tell."
        return Job(key, title, on=on, chosen=chosen, live=live, detail=detail, fix=fix)

    def _set_mechanism(self, key: str, live: bool, detail: str) -> None:
        self._mechanisms[key] = live, detail
        self.means.news.changed()

    async def _resend_rounds(self) -> None:
        engine = self.means.engine
        for round, (seconds, cause) in enumerate(WAKE_ROUNDS, 1):
            await engine.clock.sleep(seconds)
            if round == RESCAN_ROUND and self.settings.sleep.rescan_after_wake:
                engine.rescan()
            engine.enqueue(cause)
            await engine.settled()
            self.means.log.fired(WAKE, outcome(self.means.reporter.report))


def outcome(report: Report) -> str:
    return f"Paused; {report.summary}" if report.paused else report.summary
