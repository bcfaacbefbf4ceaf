"""Where every mechanism reports, so that each event is delivered once and in order."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from enum import StrEnum

from app.desktop.power.clock import SleepClock

log = logging.getLogger(__name__)

SAME_WAKE_SECONDS = 30


class PowerEvent(StrEnum):
    SLEEP = "sleep"
    WAKE = "wake"
    LOCK = "lock"
    UNLOCK = "unlock"


class Announcer:
    def __init__(
        self, on_event: Callable[[PowerEvent], Awaitable[None]], on_status: Callable[[str, bool, str], None]
    ) -> None:
        self._on_event = on_event
        self._on_status = on_status
        self._turn = asyncio.Lock()
        self._clock = SleepClock()
        self._asleep = self._locked = False
        self._clock_woke_at = -float("inf")
        self._lock_mechanisms: dict[str, tuple[bool, str]] = {}
        self._said: dict[str, tuple[bool, str]] = {}

    async def sleeping(self, asleep: bool) -> None:
        """The system announced sleep or wake. Returns when the event has been dealt with."""
        repeat = self._asleep if asleep else time.monotonic() - self._clock_woke_at < SAME_WAKE_SECONDS
        self._asleep, self._clock_woke_at = asleep, -float("inf")
        self._clock.reset()
        if not repeat:
            await self._deliver(PowerEvent.SLEEP if asleep else PowerEvent.WAKE)

    async def check_clock(self) -> None:
        if self._clock.jumped():
            self._asleep, self._clock_woke_at = False, time.monotonic()
            await self._deliver(PowerEvent.WAKE)

    async def locked(self, locked: bool) -> None:
        if locked != self._locked:
            self._locked = locked
            await self._deliver(PowerEvent.LOCK if locked else PowerEvent.UNLOCK)

    def wake_announced_by(self, mechanism: str) -> None:
        self._say("wake", live=True, detail=mechanism)

    def wake_unannounced(self, reason: str) -> None:
        self._say("wake", live=True, detail=f"A jump in the clock, which sees wake but not sleep. {reason}")

    def expect_lock_mechanisms(self, *names: str) -> None:
        """Holds the lock status back until each of these has reported."""
        self._lock_mechanisms = dict.fromkeys(names, (False, ""))

    def lock_status(self, mechanism: str, live: bool, detail: str) -> None:
        self._lock_mechanisms[mechanism] = live, detail
        states = self._lock_mechanisms.values()
        if all(detail for _, detail in states):
            working = [detail for live, detail in states if live]
            self._say(
                "lock", live=bool(working), detail="; ".join(working) or " ".join(why for _, why in states)
            )

    def _say(self, name: str, live: bool, detail: str) -> None:
        if self._said.get(name) != (live, detail):
            self._said[name] = live, detail
            self._on_status(name, live, detail)

    async def _deliver(self, event: PowerEvent) -> None:
        async with self._turn:
            try:
                await self._on_event(event)
            except Exception:
                log.exception("Handling %s failed; later events will still be delivered", event)
