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


def seconds_asleep() -> float:
    """Since the computer was started. Neither a busy loop nor setting the date moves it."""
    if sys.platform == "win32":
        import ctypes

        kernel, awake = ctypes.WinDLL("kernel32"), ctypes.c_ulonglong()
        kernel.GetTickCount64.restype = ctypes.c_ulonglong
        kernel.QueryUnbiasedInterruptTime(ctypes.byref(awake))
        return float(kernel.GetTickCount64() / 1000 - awake.value / 10_000_000)
    elif sys.platform == "darwin":  # noqa: RET505 - mypy follows platforms only through such a chain
        return time.clock_gettime(time.CLOCK_MONOTONIC) - time.monotonic()
    else:
        return time.clock_gettime(time.CLOCK_BOOTTIME) - time.monotonic()


if sys.platform == "win32":
    # Modern standby stops programs without counting as sleep, so the sign is a tick that comes very late.
    _JUMP_SECONDS = TICK_SECONDS + 15
    _reading = time.monotonic
else:
    _JUMP_SECONDS = 1.0
    _reading = seconds_asleep
