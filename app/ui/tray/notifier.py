"""Notifications through the tray icon, for Windows and macOS."""

import sys
from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QSystemTrayIcon

from app.errors import HoldlightError
from app.ui.tray.menu import Tray

# These have no buttons. It comes first, as Windows cuts a long text short.
CLICK_HINT = "Click to restore your colours, or keep theirs."


class TrayNotifier:
    """Each would pop up anew rather than replace the last, so an episode gets one."""

    def __init__(self, tray: Tray) -> None:
        self._tray = tray
        self._shown = False

    async def show(self, title: str, body: str, actions: Mapping[str, Callable[[], None]]) -> None:
        if not QSystemTrayIcon.supportsMessages():
            raise HoldlightError("This desktop's tray cannot show notifications.")
        if not self._shown:
            self._shown = True
            text = f"{CLICK_HINT}\n{body}" if actions else body
            self._tray.icon.showMessage(title, text, QSystemTrayIcon.MessageIcon.Warning)

    async def withdraw(self) -> None:
        if self._shown and sys.platform == "win32":
            self._tray.icon.showMessage("", "")  # which is how Windows is told to take it down
        self._shown = False

    async def close(self) -> None:
        await self.withdraw()
