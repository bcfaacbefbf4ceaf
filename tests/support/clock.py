"""The engine's clock, which runs as usual and can also be moved on."""

import asyncio
from datetime import datetime

from app.engine.clock import Clock


class MovableClock(Clock):
    def __init__(self, start=datetime(2027, 3, 10, 12)):
        self._start, self._started = start.timestamp(), super().monotonic()
        self._moved = self._slept = 0.0
        self._timers = set()

    def monotonic(self):
        return super().monotonic() + self._moved

    def now(self):
        return datetime.fromtimestamp(self._start + self.monotonic() - self._started + self._slept)

    def seconds_asleep(self):
        return self._slept

    def call_later(self, seconds, callback):
        return _Timer(self._timers, self.monotonic() + seconds, seconds, callback)

    def jump_to(self, moment, early=0):
        """Like `suspend`, without the sleep. `move` then lets the timers notice."""
        self._start += moment.timestamp() - early - self.now().timestamp()

    def suspend(self, seconds):
        """As when the computer sleeps: the date goes on, and timers do not."""
        self._slept += seconds

    async def move(self, seconds):
        """At one go, so each timer that it passes fires once."""
        await asyncio.sleep(0)  # lets a task that has just been started set its timer
        self._moved += seconds
        for timer in sorted(self._timers, key=lambda timer: timer.due):
            timer.rearm(timer.due - self.monotonic())
        await asyncio.sleep(0.02)


class _Timer:
    def __init__(self, timers, due, seconds, callback):
        self._timers, self.due, self._callback = timers, due, callback
        self._handle = asyncio.get_running_loop().call_later(seconds, self._fire)
        timers.add(self)

    def rearm(self, seconds):
        self._handle.cancel()
        self._handle = asyncio.get_running_loop().call_later(seconds, self._fire)

    def cancel(self):
        self._handle.cancel()
        self._timers.discard(self)

    def _fire(self):
        self._timers.discard(self)
        self._callback()
