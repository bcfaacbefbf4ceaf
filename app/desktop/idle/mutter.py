"""GNOME's compositor, over the session bus."""

from collections.abc import Awaitable, Callable

from dbus_fast import Message

from app.desktop.bus import Bus, BusError, Remote, connect, owner_changed
from app.desktop.idle.signs import Seen, Tell

IDLE = Remote(
    "org.gnome.Mutter.IdleMonitor", "/org/gnome/Mutter/IdleMonitor/Core", "org.gnome.Mutter.IdleMonitor"
)
DISPLAYS = Remote(
    "org.gnome.Mutter.DisplayConfig", "/org/gnome/Mutter/DisplayConfig", "org.gnome.Mutter.DisplayConfig"
)
POWER_UNSUPPORTED, POWER_ON = -1, 0


async def watch_idle(seconds: float, tell: Tell) -> None:
    async with connect() as bus:
        next_signal = await _listen(bus, IDLE, IDLE.signal("WatchFired"))
        milliseconds = round(seconds * 1000)
        idle_watch = await bus.call(IDLE, "AddIdleWatch", "t", milliseconds)
        idle = False
        while True:
            tell(Seen("GNOME's idle monitor", idle))
            if idle := (await next_signal()).body == [idle_watch]:
                await bus.call(IDLE, "AddUserActiveWatch")
                idle = await bus.call(IDLE, "GetIdletime") >= milliseconds  # a touch may have come first


async def watch_screen(tell: Tell) -> None:
    async with connect() as bus:
        next_signal = await _listen(bus, DISPLAYS, DISPLAYS.properties.signal("PropertiesChanged"))
        while (mode := await bus.get(DISPLAYS, "PowerSaveMode")) != POWER_UNSUPPORTED:
            tell(Seen("GNOME's display power", mode != POWER_ON))
            await next_signal()
    raise BusError(f"{DISPLAYS.name} does not know the screen's power.")


async def _listen(bus: Bus, remote: Remote, rule: dict[str, str]) -> Callable[[], Awaitable[Message]]:
    """Like `Bus.signals`, and it raises when Mutter goes, as its watches go with it."""
    next_signal = await bus.signals(owner_changed(remote.name), rule)
    if remote.name not in await bus.names():
        raise BusError("GNOME Shell is not running.")

    async def next_from_mutter() -> Message:
        if (signal := await next_signal()).member == "NameOwnerChanged":
            raise BusError("GNOME Shell has stopped.")
        return signal

    return next_from_mutter
