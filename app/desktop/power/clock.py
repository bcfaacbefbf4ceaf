"""Notices after the fact that the computer has slept."""

import sys
import time

TICK_SECONDS = 5.0


class SleepClock:
    """To be asked every TICK_SECONDS."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._last = _reading()

    def jumped(self) -> bool:
        before = self._last
        self.reset()
        return self._last - before > _JUMP_SECONDS


if sys.platform == "win32":
    # Python's clocks all run on during sleep here, so the sign is a tick that comes very late.
    _JUMP_SECONDS = TICK_SECONDS + 15

    def _reading() -> float:
        return time.monotonic()

else:
    _JUMP_SECONDS = 1.0

    def _reading() -> float:
        """Seconds spent asleep. Neither a busy loop nor setting the date moves it."""
        if sys.platform == "darwin":
            with_sleep = time.CLOCK_MONOTONIC
        else:
            with_sleep = time.CLOCK_BOOTTIME
        return time.clock_gettime(with_sleep) - time.monotonic()
