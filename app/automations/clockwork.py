"""What night hours and rules share: they begin and end by the clock, and say so."""

import asyncio
from abc import abstractmethod

from app.automations.base import Automation, Means
from app.desktop.session import Session

MINUTE = 60


class Clockwork(Automation):
    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self._news = asyncio.Event()
        self._untold: dict[str, str] = {}  # what has begun or ended, by job, until the lights have followed
        self._minute = 0.0

    async def run(self, session: Session) -> None:
        engine = self.means.engine
        self.means.news.subscribe(self._mind_the_time)
        while True:
            self._mind_the_time()
            if self._untold:
                untold, self._untold = self._untold, {}
                await engine.settled()
                for job, event in untold.items():
                    self.means.log.fired(job, f"{event}: {self.means.reporter.report.summary}")
            elif self.in_use:
                await engine.clock.wait(self._news, engine.clock.to_next_minute())
            else:
                await self._news.wait()
                self._news.clear()

    def reconsider(self) -> None:
        self.catch_up()
        self._news.set()

    @property
    @abstractmethod
    def in_use(self) -> bool: ...

    @abstractmethod
    def catch_up(self) -> None:
        """Lays over the scene what belongs there now."""

    def tell(self, job: str, event: str) -> None:
        self._untold[job] = event
        self._news.set()

    def _mind_the_time(self) -> None:
        """Also at any news, as timers stand still while the computer sleeps."""
        if self.in_use and (minute := self.means.engine.clock.now().timestamp() // MINUTE) != self._minute:
            self._minute = minute
            self.catch_up()
