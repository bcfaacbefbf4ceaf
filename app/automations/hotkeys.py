"""Hotkeys that work in any program."""

import asyncio

from app.automations.base import Automation, Kind, Means
from app.automations.job import Job
from app.desktop.hotkeys import Shortcut
from app.desktop.session import Session


class Hotkeys(Automation):
    kind = Kind.HOTKEYS

    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self.presses: asyncio.Queue[Shortcut] = asyncio.Queue()  # the service answers them

    async def run(self, session: Session) -> None:
        pass

    def reconsider(self) -> None:
        pass

    def jobs(self) -> list[Job]:
        return []
