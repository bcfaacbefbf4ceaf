"""Runs the owner's requests in the background, so that the window never waits."""

from collections.abc import Callable, Coroutine
from itertools import count
from typing import Any

from PySide6.QtCore import QObject, Signal

from app.errors import HoldlightError
from app.lighting.change import Change
from app.service.facade import Facade
from app.service.requests import Apply, Asks, ChangeSettings, R
from app.service.snapshot import Snapshot
from app.tasks import Tasks
from app.ui.selection import Selection


class Actions(QObject):
    failed = Signal(str)  # empty when a new request makes the last failure old news
    stale = Signal()  # what is drawn may no longer be true

    def __init__(self, service: Facade) -> None:
        super().__init__()
        self.service = service
        self.tasks = Tasks(self._crashed)
        self.selection = Selection()
        self._numbers = count()
        service.subscribe(self.stale.emit)

    @property
    def now(self) -> Snapshot:
        return self.service.snapshot

    def send(self, request: Asks[R]) -> None:
        self.run(self.service.ask(request))

    def tell(self, request: Asks[R]) -> None:
        """For what the owner did not ask for, which leaves the last failure on show."""
        self._start(self.service.ask(request))

    def change(self, change: Change) -> None:
        self.send(Apply(change))

    def switch_power(self) -> None:
        self.change(Change(power=not self.now.report.shown.power))

    def set(self, section: str, **values: Any) -> None:
        self.send(ChangeSettings(section, values))

    def attempt(self, work: Callable[[], object]) -> None:
        self.failed.emit("")
        try:
            work()
        except HoldlightError as problem:
            self._fail(str(problem))

    def run(self, work: Coroutine[Any, Any, object], name: str = "") -> None:
        """Work with a name takes the place of earlier work of that name."""
        self.failed.emit("")
        self._start(work, name)

    def _start(self, work: Coroutine[Any, Any, object], name: str = "") -> None:
        async def reported() -> None:
            try:
                await work
            except HoldlightError as problem:
                self._fail(str(problem))

        task = self.tasks.start(name or f"request {next(self._numbers)}", reported())
        task.add_done_callback(lambda _: work.close())  # in case it was cancelled before it began

    def _crashed(self) -> None:
        _, failure = self.tasks.failures.popitem()
        self._fail(failure)

    def _fail(self, message: str) -> None:
        self.failed.emit(message)
        self.stale.emit()  # controls go back to what is true
