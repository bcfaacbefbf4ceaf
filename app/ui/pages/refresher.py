"""Keeps a page up to date whose content has to be asked for, so that drawing never waits for it."""

import asyncio
from collections.abc import Awaitable, Callable

from app.errors import HoldlightError
from app.ui.actions import Actions
from app.ui.widgets.basic import label

REST_SECONDS = 0.5


class Refresher:
    def __init__(self, actions: Actions, name: str, refresh: Callable[[], Awaitable[None]]) -> None:
        self._actions, self._name, self._refresh = actions, name, refresh
        self._wanted = self._running = False
        self.problem = label(role="bad", wrap=True)
        self.problem.hide()

    def soon(self) -> None:
        self._wanted = True
        if not self._running:
            self._running = True
            self._actions.tasks.start(self._name, self._run())

    async def _run(self) -> None:
        try:
            while self._wanted:
                self._wanted = False
                try:
                    await self._refresh()
                    self.problem.clear()
                except HoldlightError as problem:
                    self.problem.setText(str(problem))
                self.problem.setVisible(bool(self.problem.text()))
                await asyncio.sleep(REST_SECONDS)
        finally:
            self._running = False
