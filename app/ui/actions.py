"""Runs the owner's requests in the background, so that the window never waits."""

from collections.abc import Callable, Coroutine
from itertools import count
from typing import Any

from PySide6.QtCore import QObject, Signal

from app.errors import HoldlightError
from app.lighting.change import Change
from app.service.requests import Apply, Request
from app.service.service import Service


class Actions(QObject):
    failed = Signal(str)  # empty when a new request makes the last failure old news

    def __init__(self, service: Service) -> None:
        super().__init__()
        self.service = service
        self._numbers = count()

    def send(self, request: Request) -> None:
        self.run(self.service.ask(request))

    def change(self, **change: Any) -> None:
        self.send(Apply(Change(**change)))

    def set(self, section: str, **values: Any) -> None:
        self.attempt(lambda: self.service.set_setting(section, **values))

    def attempt(self, work: Callable[[], object]) -> None:
        self.failed.emit("")
        try:
            work()
        except HoldlightError as problem:
            self._fail(problem)

    def run(self, work: Coroutine[Any, Any, object], name: str = "") -> None:
        """Work with a name takes the place of earlier work of that name."""

        async def reported() -> None:
            try:
                await work
            except HoldlightError as problem:
                self._fail(problem)

        self.failed.emit("")
        task = self.service.tasks.start(name or f"request {next(self._numbers)}", reported())
        task.add_done_callback(lambda _: work.close())  # in case it was cancelled before it began

    def _fail(self, problem: HoldlightError) -> None:
        self.failed.emit(str(problem))
        self.service.changed()  # controls go back to what is true
