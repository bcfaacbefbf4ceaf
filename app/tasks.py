"""Named background tasks. One that fails is reported, never lost."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any

from app.errors import HoldlightError


class Tasks:
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._named: dict[str, asyncio.Task[Any]] = {}
        self._alive: set[asyncio.Task[Any]] = set()
        self.failures: dict[str, str] = {}

    def start(self, name: str, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Takes the place of any task of the same name."""
        self.cancel(name)
        self.failures.pop(name, None)
        task = self._named[name] = asyncio.create_task(work, name=name)
        self._alive.add(task)
        task.add_done_callback(self._ended)
        return task

    def cancel(self, name: str) -> None:
        if task := self._named.get(name):
            task.cancel()

    async def close(self, keeping: str = "") -> None:
        while ending := [task for task in self._alive if task.get_name() != keeping]:
            for task in ending:
                task.cancel()
            await asyncio.wait(ending)

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._alive.discard(task)
        if self._named.get(task.get_name()) is task:
            del self._named[task.get_name()]
        if not task.cancelled() and (problem := task.exception()):
            if not isinstance(problem, HoldlightError):
                logging.getLogger(__name__).error("The %s task failed", task.get_name(), exc_info=problem)
            self.failures[task.get_name()] = f"Holdlight's {task.get_name()} task stopped: {problem}"
            self._changed()
