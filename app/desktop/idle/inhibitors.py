"""Programs that hold the screen awake over D-Bus.

org.freedesktop.ScreenSaver cannot be asked. GNOME, Plasma and their kin pass its inhibits on to these.
"""

import logging
from collections.abc import Awaitable, Callable, Sequence

from app.desktop.bus import Bus, BusError, Remote, owner_changed, stay_connected
from app.desktop.idle.countdown import Hold
from app.desktop.power.logind import MANAGER as LOGIND

log = logging.getLogger(__name__)

GNOME = Remote("org.gnome.SessionManager", "/org/gnome/SessionManager", "org.gnome.SessionManager")
GNOME_IDLE = 8
PLASMA = Remote(
    "org.kde.Solid.PowerManagement",
    "/org/kde/Solid/PowerManagement/PolicyAgent",
    "org.kde.Solid.PowerManagement.PolicyAgent",
)
PLASMA_SCREEN = 4
FREEDESKTOP = Remote(
    "org.freedesktop.PowerManagement",
    "/org/freedesktop/PowerManagement/Inhibit",
    "org.freedesktop.PowerManagement.Inhibit",
)


async def watch_session(hold: Hold) -> None:
    await _watch((GNOME, PLASMA, FREEDESKTOP), _held_in_session, hold, system=False)


async def watch_system(hold: Hold) -> None:
    await _watch((LOGIND,), _held_at_logind, hold, system=True)


async def _held_in_session(bus: Bus) -> bool:
    running = await bus.names()  # a call to one that is not running could start it
    if PLASMA.name in running:  # whose HasInhibit is about sleep, which music holds off too
        return bool(await bus.call(PLASMA, "HasInhibition", "u", PLASMA_SCREEN))
    if GNOME.name in running and await bus.call(GNOME, "IsInhibited", "u", GNOME_IDLE):
        return True
    return FREEDESKTOP.name in running and bool(await bus.call(FREEDESKTOP, "HasInhibit"))


async def _held_at_logind(bus: Bus) -> bool:
    return LOGIND.name in await bus.names() and "idle" in (await bus.get(LOGIND, "BlockInhibited")).split(":")


async def _watch(
    keepers: Sequence[Remote], is_held: Callable[[Bus], Awaitable[bool]], hold: Hold, *, system: bool
) -> None:
    async def listen(bus: Bus) -> None:
        # Their signals differ from version to version, so any of them is a reason to ask.
        next_signal = await bus.signals(
            *(owner_changed(keeper.name) for keeper in keepers),
            *({"sender": keeper.name, "path": keeper.path} for keeper in keepers),
        )
        while True:
            try:
                hold(await is_held(bus))
            except BusError as error:
                log.warning("Cannot tell whether a program holds the screen awake: %s", error)
                hold(False)
            await next_signal()

    await stay_connected(listen, lambda _: hold(False), system=system)
