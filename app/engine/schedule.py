"""What the engine does by the clock: polling an older server, slow refreshes, and a new day's allowance."""

import asyncio

from app.engine.engine import Engine
from app.engine.policy import Cause

POLL_SECONDS_WATCHED = 0.5
POLL_SECONDS = 3.0


class Schedule:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._clock = engine, engine.clock
        self._day = engine.clock.now().date()
        self._polled = -float("inf")
        self._refreshed: dict[str, float] = {}
        self._inputs: object = None
        self._news = asyncio.Event()

    def look_again(self) -> None:
        engine = self._engine
        inputs = (engine.roster.connection.link, engine.watched, engine.rig.value, len(engine.lanes))
        if inputs != self._inputs:
            self._inputs = inputs
            self._news.set()

    async def run(self) -> None:
        while True:
            waits = [self._start_new_day(), *self._refresh(), *await self._poll()]
            self._engine.records.save()
            await self._clock.wait(self._news, max(min(waits), 0.01))

    def _start_new_day(self) -> float:
        """Looks each minute, as a timer does not count the time spent asleep."""
        self._clock.check_time_zone()
        now = self._clock.now()
        if now.date() != self._day:
            held = self._engine.flash.held_on(self._day)
            self._day = now.date()
            self._engine.journal.prune()
            self._engine.enqueue(Cause.AUTOMATIC, held)
        return self._clock.to_next_minute()

    def _refresh(self) -> list[float]:
        """Returns the seconds until each next refresh."""
        now, waits = self._clock.monotonic(), []
        for key in self._engine.lanes:
            if every := self._engine.facts(key).refresh_seconds:
                if now - self._refreshed.setdefault(key, now) >= every:
                    self._refreshed[key] = now
                    self._engine.enqueue(Cause.REFRESH, [key])
                waits.append(self._refreshed[key] + every - now)
        return waits

    async def _poll(self) -> list[float]:
        engine = self._engine
        connection = engine.roster.connection
        if connection.link is None or connection.link.pushes:
            return []
        every = POLL_SECONDS_WATCHED if engine.watched else POLL_SECONDS
        if self._clock.monotonic() - self._polled >= every:
            self._polled = self._clock.monotonic()
            for lane in engine.lanes.values():
                if not lane.task:  # or a slow server would keep the lane from ever coming to rest
                    lane.look_again()
            await connection.check_list()
        return [self._polled + every - self._clock.monotonic()]
