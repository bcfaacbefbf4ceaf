"""Hotkeys that work in any program."""

import asyncio

from app.automations.base import Automation, Kind, Means
from app.automations.job import Job
from app.desktop.hotkeys import Binding, Shortcut, watch_hotkeys
from app.desktop.session import Session

NOT_YET = Binding(problem="The keys are being asked for.")
COMMANDS = "The manual (docs/hotkeys.md) has commands that you can bind to any keys."


class Hotkeys(Automation):
    kind = Kind.HOTKEYS

    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self.presses: asyncio.Queue[Shortcut] = asyncio.Queue()  # the service answers them
        self._binding = NOT_YET
        self._reconsidered = asyncio.Event()

    async def run(self, session: Session) -> None:
        while True:
            await self._until_enabled_is(True)
            async with asyncio.TaskGroup() as group:
                watch = group.create_task(watch_hotkeys(self.presses.put_nowait, self._set_binding))
                await self._until_enabled_is(False)
                watch.cancel()
            self._set_binding(NOT_YET)

    def reconsider(self) -> None:
        self._reconsidered.set()

    def jobs(self) -> list[Job]:
        binding = self._binding
        job = Job(
            self.kind,
            "Hotkeys",
            on=self.settings.hotkeys.enabled,
            live=not binding.problem,
            detail=binding.text,
            fix=f"{binding.fix} {COMMANDS}".strip(),
        )
        return [job]

    async def _until_enabled_is(self, wanted: bool) -> None:
        while self.settings.hotkeys.enabled != wanted:
            self._reconsidered.clear()
            await self._reconsidered.wait()

    def _set_binding(self, binding: Binding) -> None:
        if binding != self._binding:
            self._binding = binding
            self.means.news.changed()
