"""Hotkeys through the desktop's global shortcuts portal. The desktop has the last word on the keys."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from dbus_fast import Message, Variant, unpack_variants

from app.desktop import launcher
from app.desktop.bus import Bus, BusError, Remote, owner_changed, stay_connected
from app.desktop.desktop_entry import APP_ID
from app.desktop.hotkeys.keys import FUNCTION_KEYS, TITLES, Binding, OnBinding, OnPress, Shortcut
from app.errors import HoldlightError

log = logging.getLogger(__name__)

PORTAL = Remote(
    "org.freedesktop.portal.Desktop",
    "/org/freedesktop/portal/desktop",
    "org.freedesktop.portal.GlobalShortcuts",
)
REGISTRY = replace(PORTAL, interface="org.freedesktop.host.portal.Registry")
SIGNALS = (
    owner_changed(PORTAL.name),
    PORTAL.signal("Activated"),
    PORTAL.signal("ShortcutsChanged"),
    {"sender": PORTAL.name, "interface": "org.freedesktop.portal.Request", "member": "Response"},
    {"sender": PORTAL.name, "interface": "org.freedesktop.portal.Session", "member": "Closed"},
)
GRANTED, CANCELLED = 0, 1
REGISTER_TRIES, REGISTER_PAUSE_SECONDS = 12, 0.5  # the portal takes up to 4 s to notice a new entry
CHOOSE_KEYS = (
    "Choose keys for Holdlight in the desktop's shortcut settings, or turn hotkeys off and on again."
)


class Refused(HoldlightError):
    """Asking this portal again would change nothing."""


async def watch(on_press: OnPress, on_binding: OnBinding) -> None:
    async def use(bus: Bus) -> None:
        await Client(bus, await bus.signals(*SIGNALS), on_press, on_binding).run()

    await stay_connected(use, lambda why: on_binding(Binding(problem=why)))


class Client:
    def __init__(
        self,
        bus: Bus,
        next_signal: Callable[[], Awaitable[Message]],
        on_press: OnPress,
        on_binding: OnBinding,
    ) -> None:
        self._bus, self._next_signal = bus, next_signal
        self._on_press, self._on_binding = on_press, on_binding

    async def run(self) -> None:
        """Ends only by BusError."""
        while True:
            try:
                await self._check_offered()
                await self._register()
                await self._listen(await self._bind())
            except Refused as refusal:
                self._on_binding(Binding(problem=str(refusal)))
            await self._new_portal()

    async def _check_offered(self) -> None:
        try:
            await self._bus.get(PORTAL, "version")
        except BusError as error:
            raise Refused(f"This desktop offers no global shortcuts portal: {error}") from error

    async def _register(self) -> None:
        """Tells the portal who is asking. One older than 1.20 has no registry, and does without."""
        for tries_left in reversed(range(REGISTER_TRIES)):
            try:
                launcher.identify()
                await self._bus.call(REGISTRY, "Register", "sa{sv}", APP_ID, {})
                return
            except HoldlightError as error:
                if not tries_left or "App info not found" not in str(error):
                    log.warning("Asking for hotkeys without a name: %s", error)
                    return
            await asyncio.sleep(REGISTER_PAUSE_SECONDS)

    async def _bind(self) -> str:
        """Gives the session's handle."""
        code, results = await self._request("CreateSession", "a{sv}", session_handle_token=_token())
        if code != GRANTED:
            raise Refused("The desktop refused to give Holdlight hotkeys.")
        session: str = results["session_handle"]
        self._on_binding(
            Binding(problem="The desktop has not granted the keys yet.", fix="Answer its dialog.")
        )
        wanted = [
            [
                shortcut.value,
                {
                    "description": Variant("s", TITLES[shortcut]),
                    "preferred_trigger": Variant("s", f"CTRL+LOGO+F{FUNCTION_KEYS[shortcut]}"),
                },
            ]
            for shortcut in Shortcut
        ]
        code, results = await self._request("BindShortcuts", "oa(sa{sv})sa{sv}", session, wanted, "")
        if code == GRANTED:
            self._on_binding(_binding(results.get("shortcuts", [])))
        else:
            why = "Its dialog was cancelled" if code == CANCELLED else "It refused"
            self._on_binding(Binding(problem=f"The desktop bound no keys. {why}.", fix=CHOOSE_KEYS))
        return session

    async def _listen(self, session: str) -> None:
        while True:
            signal = await self._hear()
            if signal.member == "Closed" and signal.path == session:
                raise Refused("The desktop has withdrawn the hotkeys.")
            if signal.body[:1] != [session]:
                continue
            if signal.member == "ShortcutsChanged":
                self._on_binding(_binding(unpack_variants(signal.body[1])))
            elif signal.member == "Activated" and signal.body[1] in TITLES:
                self._on_press(Shortcut(signal.body[1]))

    async def _request(
        self, member: str, signature: str, *arguments: object, **options: Variant
    ) -> tuple[int, dict[str, Any]]:
        """The answer comes as a signal, which waits for as long as the owner leaves a dialog open."""
        try:
            handle = await self._bus.call(
                PORTAL, member, signature, *arguments, options | {"handle_token": _token()}
            )
        except BusError as error:
            raise Refused(str(error)) from error
        while True:
            signal = await self._hear()
            if signal.member == "Response" and signal.path == handle:
                return signal.body[0], unpack_variants(signal.body[1])

    async def _hear(self) -> Message:
        signal = await self._next_signal()
        if signal.member == "NameOwnerChanged" and signal.body[1]:
            raise BusError("The desktop's portal has stopped.")
        return signal

    async def _new_portal(self) -> None:
        while True:
            signal = await self._next_signal()
            if signal.member == "NameOwnerChanged" and signal.body[2]:
                return


def _token() -> Variant:
    return Variant("s", f"holdlight_{secrets.token_hex(8)}")


def _binding(listed: list[tuple[str, dict[str, Any]]]) -> Binding:
    """The owner may leave some without a key."""
    triggers = {name: facts.get("trigger_description") for name, facts in listed}
    keys = {shortcut: trigger for shortcut in Shortcut if (trigger := triggers.get(shortcut))}
    if not keys:
        return Binding(problem="The desktop names no keys for Holdlight's shortcuts.", fix=CHOOSE_KEYS)
    return Binding({shortcut: keys.get(shortcut, "no key") for shortcut in Shortcut})
