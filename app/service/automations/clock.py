"""What happens by the clock: polling an older server, slow refreshes, night hours and midnight."""

import asyncio
import contextlib
import time
from datetime import datetime
from typing import TYPE_CHECKING

from app.lighting.plan import Resend
from app.service.lane import Order

if TYPE_CHECKING:
    from app.service.service import Service

POLL_SECONDS_WATCHED = 0.5
POLL_SECONDS = 3.0


class Clock:
    def __init__(self, service: "Service") -> None:
        self._service, self._lights = service, service.lights
        self._refreshed: dict[str, float] = {}
        self._news = asyncio.Event()

    def look_again(self) -> None:
        self._news.set()

    async def run(self) -> None:
        lights = self._lights
        day, minute, held, polled = datetime.now().date(), -1, set[str](), 0.0
        self._service.automations.log.set_status("night", True, "")
        while True:
            now = datetime.now()
            if now.date() != day:
                day = now.date()
                self._service.journal.prune()
                if not lights.paused:
                    lights.order(Order(automatic=True), held)
            held = lights.flash.held()
            if now.minute != minute:
                minute = now.minute
                self._service.changed()  # a snooze may have run out
            if self._service.update_night():
                await lights.settled()
                change = "Night began" if lights.look.night else "Night ended"
                self._service.automations.log.fired("night", f"{change}: {self._service.report.summary}")
            waits = [60 - now.second - now.microsecond / 1e6, *self._refresh()]
            if lights.connection.link and not lights.connection.link.pushes:
                every = POLL_SECONDS_WATCHED if lights.watched else POLL_SECONDS
                if time.monotonic() - polled >= every:
                    polled = time.monotonic()
                    for lane in lights.lanes.values():
                        lane.look_again()
                waits.append(polled + every - time.monotonic())
            self._news.clear()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(max(min(waits), 0.01)):
                    await self._news.wait()

    def _refresh(self) -> list[float]:
        """Returns the seconds until each next refresh."""
        now, waits = time.monotonic(), []
        for key, lane in self._lights.lanes.items():
            if every := self._lights.facts(key).refresh_seconds:
                if now - self._refreshed.setdefault(key, now) >= every:
                    self._refreshed[key] = now
                    lane.repeat(Resend.MODE_AND_COLOURS)
                waits.append(self._refreshed[key] + every - now)
        return waits
