"""Joins the lack of input with whatever holds the screen awake."""

import asyncio
import contextlib
import time
from collections.abc import Callable

from msgspec.structs import replace

from app.desktop.idle.signs import Seen, Tell, Unseen

Hold = Callable[[bool], None]


class Countdown:
    """The owner is idle once there has been neither input nor a hold for this long."""

    def __init__(self, seconds: float, tell: Tell) -> None:
        self._seconds, self._tell = seconds, tell
        self._input: Seen | Unseen | None = None
        self._holds: list[bool | None] = []  # None until its holder has first spoken
        self._not_before = -float("inf")
        self._changed = asyncio.Event()

    def hear(self, news: Seen | Unseen) -> None:
        """From the mechanism that watches input."""
        if news != self._input:
            self._input = news
            self._changed.set()

    def holder(self) -> Hold:
        """For one more place where a program can hold the screen awake. Nobody is idle until it is called."""
        index = len(self._holds)
        self._holds.append(None)

        def hold(held: bool) -> None:
            if held != self._holds[index]:
                if self._holds[index]:
                    self._not_before = time.monotonic() + self._seconds
                self._holds[index] = held
                self._changed.set()

        return hold

    async def run(self) -> None:
        while True:
            self._changed.clear()
            left = self._not_before - time.monotonic()
            free = left <= 0 and all(held is False for held in self._holds)
            if isinstance(self._input, Seen):
                self._tell(replace(self._input, away=self._input.away and free))
            elif self._input:
                self._tell(self._input)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(left if left > 0 else None):
                    await self._changed.wait()
