"""Runs every mechanism that this platform has."""

import asyncio
import sys
from collections.abc import Awaitable, Callable

from app.desktop.power import clock
from app.desktop.power.events import Announcer, PowerEvent


async def watch_power(
    on_event: Callable[[PowerEvent], Awaitable[None]], on_status: Callable[[str, bool, str], None]
) -> None:
    """Until cancelled, delivers each event once, one at a time. Sleep waits for `on_event` where it can.

    `on_status` gets "wake" or "lock", whether that is live, and the mechanism in force or why none is.
    """
    announcer = Announcer(on_event, on_status)
    async with asyncio.TaskGroup() as tasks:
        if sys.platform == "linux":
            from app.desktop.power import logind, screensaver

            announcer.expect_lock_mechanisms(logind.NAME, screensaver.NAME)
            tasks.create_task(logind.watch(announcer))
            tasks.create_task(screensaver.watch(announcer))
        elif sys.platform == "win32":
            from app.desktop.power import windows

            tasks.create_task(windows.watch(announcer))
        else:
            announcer.wake_unannounced("Holdlight hears no sleep messages on this system.")
            announcer.lock_status(
                sys.platform, live=False, detail="Holdlight cannot see the screen lock on this system."
            )
        while True:
            await asyncio.sleep(clock.TICK_SECONDS)
            await announcer.check_clock()
