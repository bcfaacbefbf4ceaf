"""Sleep, wake and the screen lock."""

import asyncio
import contextlib
from typing import TYPE_CHECKING

from app.desktop.power import PowerEvent, watch_power
from app.engine.policy import WAKE_ROUNDS
from app.lighting.target import Absence

if TYPE_CHECKING:
    from app.service.service import Service

BEFORE_SLEEP_SECONDS = 2
RESCAN_ROUND = 2


class PowerWatch:
    def __init__(self, service: "Service") -> None:
        self._service, self._engine = service, service.engine
        self._asleep = self._locked = False

    async def run(self) -> None:
        await watch_power(self.handle, self._service.automations.log.set_status)

    async def handle(self, event: PowerEvent) -> None:
        service = self._service
        self._asleep = {PowerEvent.SLEEP: True, PowerEvent.WAKE: False}.get(event, self._asleep)
        self._locked = {PowerEvent.LOCK: True, PowerEvent.UNLOCK: False}.get(event, self._locked)
        self.update_darkness()
        if event is PowerEvent.WAKE:
            self._engine.woke()
            service.tasks.start("wake", self._resend_rounds())
            return
        with contextlib.suppress(TimeoutError):  # sleep does not wait, and the report says how far it got
            async with asyncio.timeout(BEFORE_SLEEP_SECONDS):
                await self._engine.settled()
        if event is not PowerEvent.SLEEP and service.settings.value.sleep.off_on_lock:
            service.automations.log.fired("lock", f"{event.name.capitalize()}ed: {self._outcome()}")

    def update_darkness(self) -> None:
        wanted = self._service.settings.value.sleep
        if self._asleep and wanted.off_on_sleep:
            self._engine.set_absence(Absence.LASTING)  # nothing can be written once it has lasted
        elif self._locked and wanted.off_on_lock:
            self._engine.set_absence(Absence.BRIEF)
        else:
            self._engine.set_absence(Absence.NONE)

    async def _resend_rounds(self) -> None:
        engine = self._engine
        for round, (seconds, cause) in enumerate(WAKE_ROUNDS, 1):
            await engine.clock.sleep(seconds)
            if round == RESCAN_ROUND and self._service.settings.value.sleep.rescan_after_wake:
                engine.rescan()
            engine.enqueue(cause)
            await engine.settled()
            self._service.automations.log.fired("wake", self._outcome())

    def _outcome(self) -> str:
        report = self._service.report
        return "Paused, so nothing was written" if report.paused else report.summary
