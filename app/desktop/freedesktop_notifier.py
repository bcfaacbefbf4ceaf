"""Notifications through org.freedesktop.Notifications."""

import asyncio
import html
import logging
from collections.abc import Callable, Mapping

from dbus_fast import Message, Variant

from app.bundled import resource
from app.desktop.bus import Bus, BusError, Remote, owner_changed
from app.errors import HoldlightError

log = logging.getLogger(__name__)

SERVER = Remote(
    "org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.freedesktop.Notifications"
)
DISMISSED_BY_OWNER = 2
NEVER_EXPIRES = 0
CLICK = "default"  # the action of a click on the notification itself


class FreedesktopNotifier:
    def __init__(self, on_click: Callable[[], None] | None = None) -> None:
        self._on_click = on_click
        self._bus: Bus | None = None
        self._turn = asyncio.Lock()
        self._id = 0
        self._actions: dict[str, Callable[[], None]] = {}
        self._answered = self._dismissed = False

    async def show(self, title: str, body: str, actions: Mapping[str, Callable[[], None]]) -> None:
        async with self._turn:
            try:
                if not self._dismissed:
                    await self._notify(title, body, actions)
            except BusError as error:
                raise HoldlightError(f"The notification cannot be shown: {error}") from error

    async def withdraw(self) -> None:
        async with self._turn:
            shown, self._id, self._dismissed = self._id, 0, False
            if shown and self._bus and self._bus.connected:
                try:
                    await self._bus.call(SERVER, "CloseNotification", "u", shown)
                except BusError as error:  # Servers refuse if it has just been closed.
                    log.info("The notification was not withdrawn. %s", error)

    async def close(self) -> None:
        await self.withdraw()
        if self._bus:
            await self._bus.close()

    async def _notify(self, title: str, body: str, actions: Mapping[str, Callable[[], None]]) -> None:
        bus = await self._connected()
        if "body-markup" in await bus.call(SERVER, "GetCapabilities"):
            body = html.escape(body, quote=False)
        # The prefix keeps a label from being taken for a key with a meaning, such as "default".
        self._actions = {f"button:{_sendable(label)}": action for label, action in actions.items()}
        offered = [text for key in self._actions for text in (key, key.removeprefix("button:"))]
        if self._on_click:
            offered += [CLICK, "Open Holdlight"]
        self._answered = False
        self._id = await bus.call(
            SERVER,
            "Notify",
            "susssasa{sv}i",
            "Holdlight",
            self._id,
            resource("icons/holdlight.svg").as_uri(),
            _sendable(title),
            _sendable(body),
            offered,
            {"desktop-entry": Variant("s", "holdlight")},
            NEVER_EXPIRES,
        )

    async def _connected(self) -> Bus:
        if self._bus is None or not self._bus.connected:
            self._bus, self._id = await Bus.open(), 0
            self._bus.on_signal(self._heard)
            await self._bus.subscribe(
                SERVER.signal("ActionInvoked"),
                SERVER.signal("NotificationClosed"),
                owner_changed(SERVER.name),
            )
        return self._bus

    def _heard(self, signal: Message) -> None:
        if signal.member == "NameOwnerChanged":
            if signal.body[1]:  # The next server may give our number to another program.
                self._id = 0
        elif signal.body[0] != self._id:
            return
        elif signal.member == "NotificationClosed":
            self._id, self._dismissed = 0, signal.body[1] == DISMISSED_BY_OWNER and not self._answered
        elif signal.body[1] == CLICK and self._on_click:
            asyncio.get_running_loop().call_soon(self._on_click)
        elif action := self._actions.get(signal.body[1]):
            self._answered = True
            asyncio.get_running_loop().call_soon(action)


def _sendable(text: str) -> str:
    """D-Bus drops a connection that sends a NUL or invalid UTF-8, and a device's name can hold either."""
    return text.replace("\0", "").encode(errors="replace").decode()
