"""Night hours begin and end by the clock."""

import asyncio

from msgspec.structs import replace

from app.automations.base import Automation, Kind, Means
from app.automations.job import Job
from app.desktop.session import Session
from app.engine.policy import Cause
from app.lighting.overlays import Night


class NightHours(Automation):
    kind = Kind.NIGHT

    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self._news = asyncio.Event()
        self._untold = False  # night has begun or ended, and the log does not say so yet

    async def run(self, session: Session) -> None:
        engine = self.means.engine
        while True:
            self.catch_up()
            if self._untold:
                self._untold = False
                change = "Night began" if engine.look.night else "Night ended"
                await engine.settled()
                self.means.log.fired(self.kind, f"{change}: {self.means.reporter.report.summary}")
            else:
                await engine.clock.wait(self._news, engine.clock.to_next_minute())

    def reconsider(self) -> None:
        self.catch_up()

    def jobs(self) -> list[Job]:
        hours = self.settings.night
        job = Job(self.kind, "Night hours", on=hours.enabled, detail=f"{hours.start} to {hours.end}")
        if hours.start == hours.end:
            return [
                replace(
                    job, live=False, detail=f"{job.detail} is no time at all", fix="Give them a later end."
                )
            ]
        return [job]

    def catch_up(self) -> None:
        engine, hours = self.means.engine, self.settings.night
        wanted = None
        if hours.enabled:
            engine.clock.check_time_zone()
            wanted = (
                Night(hours.brightness, hours.warmth) if hours.covers(engine.clock.now().time()) else None
            )
        if wanted == engine.look.night:
            return
        if not engine.roster.listed:
            engine.set_look(night=wanted)  # each device gets it as it arrives
        elif engine.overlay(Cause.AUTOMATIC, night=wanted):
            self._untold = True
            self._news.set()
