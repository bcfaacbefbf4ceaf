"""One notification with buttons, updated in place."""

import sys
from collections.abc import Callable, Mapping
from typing import Protocol


class Notifier(Protocol):
    async def show(self, title: str, body: str, actions: Mapping[str, Callable[[], None]]) -> None:
        """Shows or updates it, with a button for each label in `actions`; HoldlightError if it cannot.

        Once the owner has dismissed it, does nothing until `withdraw`.
        """

    async def withdraw(self) -> None: ...

    async def close(self) -> None: ...


def native_notifier(on_click: Callable[[], None] | None = None) -> Notifier | None:
    """The desktop's own notifications, or None where only the tray icon can show one."""
    if sys.platform == "linux":
        from app.desktop.freedesktop_notifier import FreedesktopNotifier

        return FreedesktopNotifier(on_click)
    return None
