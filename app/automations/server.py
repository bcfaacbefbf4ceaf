"""Starts OpenRGB with Holdlight."""

from app.automations.base import Automation, Kind
from app.automations.job import Job
from app.desktop.session import Session


class ServerStart(Automation):
    kind = Kind.SERVER

    async def run(self, session: Session) -> None:
        pass

    def reconsider(self) -> None:
        pass

    def jobs(self) -> list[Job]:
        return []
