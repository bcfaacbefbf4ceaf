"""Screen lock from the desktop's screen saver, for those that do not tell logind."""

from app.desktop.bus import Bus, owner_changed, stay_connected
from app.desktop.power.events import Announcer

NAME = "screen saver"
SAVERS = [f"org.{desktop}.ScreenSaver" for desktop in ("freedesktop", "gnome", "cinnamon", "mate", "xfce")]


async def watch(announcer: Announcer) -> None:
    async def report_status(bus: Bus) -> None:
        running = ", ".join(sorted(await bus.names() & set(SAVERS)))
        announcer.lock_status(
            NAME, live=bool(running), detail=running or "No screen saver is on the session bus."
        )

    async def listen(bus: Bus) -> None:
        next_signal = await bus.signals(
            *map(owner_changed, SAVERS), *({"interface": name, "member": "ActiveChanged"} for name in SAVERS)
        )
        await report_status(bus)
        while True:
            signal = await next_signal()
            if signal.member == "ActiveChanged":
                await announcer.locked(signal.body == [True])
            else:
                await report_status(bus)

    await stay_connected(listen, lambda reason: announcer.lock_status(NAME, live=False, detail=reason))
