"""Night hours begin and end by the clock."""

import asyncio
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from app.service.service import Service


class NightWatch:
    def __init__(self, service: "Service") -> None:
        self._service = service
        self._news = asyncio.Event()

    def look_again(self) -> None:
        self._news.set()

    async def run(self) -> None:
        service, clock = self._service, self._service.engine.clock
        service.automations.log.set_status("night", True, "")
        while True:
            if service.update_night():
                change = "Night began" if service.engine.look.night else "Night ended"
                await service.engine.settled()
                service.automations.log.fired("night", f"{change}: {service.report.summary}")
                continue  # the hours may have been changed meanwhile
            now = clock.now()
            await clock.wait(self._news, 60 - now.second - now.microsecond / 1e6)
            service.changed()  # a snooze may have run out
