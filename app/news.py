"""Tells whoever is listening that something may have changed."""

import asyncio
from collections.abc import Callable


class News:
    def __init__(self) -> None:
        self.edition = 0  # whatever was worked out in an earlier one is stale
        self._subscribers: list[Callable[[], None]] = []
        self._publishing = False

    def subscribe(self, callback: Callable[[], None]) -> None:
        """Called at most once in a turn of the loop."""
        self._subscribers.append(callback)

    def changed(self) -> None:
        self.edition += 1
        if self._subscribers and not self._publishing:
            self._publishing = True
            asyncio.get_running_loop().call_soon(self._publish)

    def close(self) -> None:
        self._subscribers.clear()

    def _publish(self) -> None:
        self._publishing = False
        for callback in self._subscribers:
            callback()
