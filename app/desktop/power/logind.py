"""Sleep, wake and lock from systemd-logind or elogind."""

import os

from app.desktop.bus import PROPERTIES, Bus, BusError, Remote, owner_changed, stay_connected
from app.desktop.power.events import Announcer

NAME = "logind"
MANAGER = Remote("org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager")
SESSION = "org.freedesktop.login1.Session"


async def watch(announcer: Announcer) -> None:
    logind = _Logind(announcer)
    await stay_connected(logind.listen, logind.absent, system=True)


class _Logind:
    def __init__(self, announcer: Announcer) -> None:
        self._announcer = announcer
        self._inhibitor: int | None = None
        self._session = ""
        self._hinted = False

    async def listen(self, bus: Bus) -> None:
        next_signal = await bus.signals(
            owner_changed(MANAGER.name),
            *map(MANAGER.signal, ("PrepareForSleep", "SessionNew", "SessionRemoved")),
            {"sender": MANAGER.name, "interface": PROPERTIES, "member": "PropertiesChanged", "arg0": SESSION},
        )
        try:
            await self._attach(bus)
            while True:
                signal = await next_signal()
                if signal.member == "NameOwnerChanged":
                    await self._attach(bus)
                elif signal.member == "PrepareForSleep" and signal.body[0]:
                    await self._announcer.sleeping(True)
                    self._let_sleep()
                elif signal.member == "PrepareForSleep":
                    await self._delay_sleep(bus)
                    await self._announcer.sleeping(False)
                elif signal.member != "PropertiesChanged" or not self._session:
                    await self._find_session(bus)
                elif signal.path == self._session and "LockedHint" in signal.body[1]:
                    await self._hear_hint(signal.body[1]["LockedHint"].value)
        finally:
            self._let_sleep()

    def absent(self, reason: str) -> None:
        self._let_sleep()
        self._announcer.wake_unannounced(reason)
        self._announcer.lock_status(NAME, live=False, detail=reason)

    async def _attach(self, bus: Bus) -> None:
        if MANAGER.name in await bus.names():
            await self._delay_sleep(bus)
            await self._find_session(bus)
        else:
            self.absent("logind is not running.")

    async def _delay_sleep(self, bus: Bus) -> None:
        self._let_sleep()
        try:
            self._inhibitor = await bus.call(
                MANAGER, "Inhibit", "ssss", "sleep", "Holdlight", "Setting the lights for sleep", "delay"
            )
        except BusError as error:
            self._announcer.wake_announced_by(
                f"logind, which will not wait for the lights before sleep: {error}"
            )
        else:
            self._announcer.wake_announced_by(NAME)

    def _let_sleep(self) -> None:
        if self._inhibitor is not None:
            os.close(self._inhibitor)
            self._inhibitor = None

    async def _find_session(self, bus: Bus) -> None:
        try:
            # "auto" is the caller's session or, for a user service, the owner's graphical one.
            self._session = await bus.call(MANAGER, "GetSession", "s", "auto")
            locked = await bus.get(Remote(MANAGER.name, self._session, SESSION), "LockedHint")
        except BusError as error:
            self._session = ""
            self._announcer.lock_status(
                NAME, live=False, detail=f"There is no login session to watch: {error}"
            )
        else:
            self._announcer.lock_status(NAME, live=True, detail="logind, if the screen locker tells it")
            await self._hear_hint(locked)

    async def _hear_hint(self, locked: bool) -> None:
        """Only a change is news: under a locker that does not tell logind, the hint stays false."""
        if locked != self._hinted:
            self._hinted = locked
            await self._announcer.locked(locked)
