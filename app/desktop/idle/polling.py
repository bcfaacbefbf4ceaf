"""For systems that answer questions and announce nothing."""

import asyncio
import time
from collections.abc import Callable

from app.desktop.idle.countdown import Hold
from app.desktop.idle.signs import Seen, Tell

AWAY_SECONDS = 0.6  # so that the lights are back within a second
SCREEN_SECONDS = 2.0
HOLD_SECONDS = 5.0


async def watch_idle(
    mechanism: str,
    seconds: float,
    *,
    idle_seconds: Callable[[], float],
    is_held: Callable[[], bool],
    hold: Hold,
    tell: Tell,
) -> None:
    next_hold_check, away = 0.0, False
    while True:
        left = seconds - idle_seconds()
        if (now := time.monotonic()) >= next_hold_check or not away or left > 0:
            hold(is_held())
            next_hold_check = now + min(seconds / 2, HOLD_SECONDS)
        away = left <= 0
        tell(Seen(mechanism, away))
        await asyncio.sleep(max(min(left, next_hold_check - now), AWAY_SECONDS))


async def watch_screen(mechanism: str, is_off: Callable[[], bool], tell: Tell) -> None:
    while True:
        off = is_off()
        tell(Seen(mechanism, off))
        await asyncio.sleep(AWAY_SECONDS if off else SCREEN_SECONDS)
