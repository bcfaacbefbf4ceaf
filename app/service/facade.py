"""All that a front end knows of the service."""

from collections.abc import Callable
from typing import Protocol

from app.desktop.session import Session
from app.service.requests import Asks, R
from app.service.snapshot import Snapshot


class Door(Protocol):
    """The service, in this process or another. Raises HoldlightError for what it cannot do."""

    async def ask(self, request: Asks[R]) -> R: ...


class Facade(Door, Protocol):
    """The service in this process."""

    @property
    def snapshot(self) -> Snapshot: ...

    def subscribe(self, callback: Callable[[], None]) -> None:
        """Called, at most once in a turn of the loop, after anything in the snapshot may have changed."""


class Resident(Facade, Protocol):
    """The service of the running app."""

    async def start(self, session: Session) -> None:
        """Sets the automations going."""
