"""Lights off while the owner is idle or the screen is off."""

from app.automations.base import Automation, Kind
from app.automations.job import Job
from app.desktop.session import Session


class IdleWatch(Automation):
    kind = Kind.IDLE

    async def run(self, session: Session) -> None:
        pass

    def reconsider(self) -> None:
        pass

    def jobs(self) -> list[Job]:
        return []
