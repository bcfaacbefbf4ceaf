"""Sleep, wake and the screen lock."""

import asyncio
import contextlib
from typing import TYPE_CHECKING

from app.desktop.power import PowerEvent, watch_power
from app.service.lane import Order
from app.service.lights import RESEND

if TYPE_CHECKING:
    from app.service.service import Service

# USB devices come back seconds after the wake signal. Flash devices get only the last round.
ROUNDS_AFTER_SECONDS = (0.0, 3.0, 7.0)
BEFORE_SLEEP_SECONDS = 2


class PowerWatch:
    def __init__(self, service: "Service") -> None:
        self._service, self._lights = service, service.lights
        self._asleep = self._locked = False

    async def run(self) -> None:
        await watch_power(self.handle, self._service.automations.log.set_status)

    async def handle(self, event: PowerEvent) -> None:
        service = self._service
        self._asleep = {PowerEvent.SLEEP: True, PowerEvent.WAKE: False}.get(event, self._asleep)
        self._locked = {PowerEvent.LOCK: True, PowerEvent.UNLOCK: False}.get(event, self._locked)
        self.update_darkness()
        if event is PowerEvent.WAKE:
            self._lights.distrust_hardware()
            service.tasks.start("wake", self._resend_rounds())
            return
        with contextlib.suppress(TimeoutError):  # sleep does not wait, and the report says how far it got
            async with asyncio.timeout(BEFORE_SLEEP_SECONDS):
                await self._lights.settled()
        if event is not PowerEvent.SLEEP and service.settings.value.sleep.off_on_lock:
            service.automations.log.fired("lock", f"{event.name.capitalize()}ed: {self._outcome()}")

    def update_darkness(self) -> None:
        wanted = self._service.settings.value.sleep
        dark = (self._asleep and wanted.off_on_sleep) or (self._locked and wanted.off_on_lock)
        if dark != self._lights.look.dark and not (dark and self._lights.paused):  # our own dark always ends
            with self._lights.retargeting(Order(automatic=True)):
                self._lights.set_look(dark=dark)

    async def _resend_rounds(self) -> None:
        """The hardware forgets during sleep while the server remembers, so readback proves nothing."""
        lights = self._lights
        lights.expect_devices()
        for round, seconds in enumerate(ROUNDS_AFTER_SECONDS, 1):
            await asyncio.sleep(seconds)
            last = round == len(ROUNDS_AFTER_SECONDS)
            if last:
                lights.expect_latecomers()
            if not lights.paused:
                link = lights.connection.link
                if round == 2 and link and link.server_protocol >= 5 and self._rescans:
                    link.rescan()
                if last:
                    lights.order(RESEND)
                else:
                    lights.resend_where_free()
                await lights.settled()
            self._service.automations.log.fired("wake", self._outcome())

    @property
    def _rescans(self) -> bool:
        return self._service.settings.value.sleep.rescan_after_wake

    def _outcome(self) -> str:
        return "Paused, so nothing was written" if self._lights.paused else self._service.report.summary
