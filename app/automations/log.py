"""Whether each automation is live, when it last fired, and what came of it."""

import time
from collections.abc import Callable

from app.storage.journal import Journal


class AutomationLog:
    def __init__(self, journal: Journal, changed: Callable[[], None]) -> None:
        self._journal, self._changed = journal, changed
        self.status: dict[str, tuple[bool, str]] = {}
        self.last_fired = journal.recall("fired", dict[str, tuple[float, str]], {})
        self.on_fired: Callable[[str, str], None] = lambda name, outcome: None

    def set_status(self, name: str, live: bool, detail: str) -> None:
        self.status[name] = live, detail
        self._changed()

    def fired(self, name: str, outcome: str) -> None:
        self.last_fired[name] = time.time(), outcome
        with self._journal.best_effort():
            self._journal.remember("fired", self.last_fired)
        self.on_fired(name, outcome)
        self._changed()
