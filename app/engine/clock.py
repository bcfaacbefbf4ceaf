"""The engine's sense of time, in one object so that tests can move it."""

import asyncio
import time
from collections.abc import Callable
from datetime import datetime
from typing import Protocol

from app.desktop.power.clock import seconds_asleep
from app.desktop.time_zone import reread_time_zone


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock:
    def monotonic(self) -> float:
        return time.monotonic()

    def now(self) -> datetime:
        return datetime.now()

    def to_next_minute(self) -> float:
        now = self.now()
        return 60 - now.second - now.microsecond / 1e6

    def check_time_zone(self) -> None:
        reread_time_zone()

    def seconds_asleep(self) -> float:
        return seconds_asleep()

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        return asyncio.get_running_loop().call_later(seconds, callback)

    async def sleep(self, seconds: float) -> None:
        if seconds > 0:
            await self.wait(asyncio.Event(), seconds)

    async def wait(self, event: asyncio.Event, seconds: float) -> None:
        """Until the event is set, for at most this long. The event is clear afterwards."""
        timer = self.call_later(seconds, event.set)
        try:
            await event.wait()
        finally:
            timer.cancel()
            event.clear()
