"""Finds the mechanism that this desktop has, and another when that one is lost."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from app.desktop.environment import names_wayland
from app.desktop.idle.countdown import Countdown
from app.desktop.idle.signs import Idle, Seen, Sign, Tell, Unseen
from app.errors import HoldlightError

RETRY_SECONDS = 10.0
LONGEST_SECONDS = 2_000_000  # 23 days: display servers count milliseconds in 31 bits

Mechanism = Callable[[Tell], Awaitable[None]]  # runs until a HoldlightError says why it cannot


async def watch_away(sign: Sign, tell: Tell) -> None:
    """Until cancelled, tells whether the sign holds, or why that is not known. It may repeat itself."""
    if isinstance(sign, Idle):
        await _watch_idle(min(max(sign.seconds, 0.001), LONGEST_SECONDS), tell)
    else:
        await _use_the_first_that_works(_screen_mechanisms(), tell)


async def _watch_idle(seconds: float, tell: Tell) -> None:
    countdown = Countdown(seconds, tell)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(countdown.run())
        mechanisms: list[Mechanism]
        if sys.platform == "win32":
            from app.desktop.idle import windows

            mechanisms = [partial(windows.watch_idle, seconds, countdown.holder())]
        elif sys.platform == "darwin":
            from app.desktop.idle import macos

            mechanisms = [partial(macos.watch_idle, seconds, countdown.holder())]
        else:
            from app.desktop.idle import inhibitors, mutter, wayland, x11

            tasks.create_task(inhibitors.watch_session(countdown.holder()))
            tasks.create_task(inhibitors.watch_system(countdown.holder()))
            server = wayland.watch_idle if names_wayland() else x11.watch_idle
            mechanisms = [partial(server, seconds), partial(mutter.watch_idle, seconds)]
        await _use_the_first_that_works(mechanisms, countdown.hear)


def _screen_mechanisms() -> list[Mechanism]:
    if sys.platform == "win32":
        from app.desktop.idle import windows

        return [windows.watch_screen]
    elif sys.platform == "darwin":  # noqa: RET505 - mypy follows platforms only through such a chain
        from app.desktop.idle import macos

        return [macos.watch_screen]
    else:
        from app.desktop.idle import mutter, wayland, x11

        return [wayland.watch_screen if names_wayland() else x11.watch_screen, mutter.watch_screen]


async def _use_the_first_that_works(mechanisms: Sequence[Mechanism], tell: Tell) -> None:
    live = False

    def relay(news: Seen | Unseen) -> None:
        nonlocal live
        live = isinstance(news, Seen)
        tell(news)

    while True:
        problems = []
        for mechanism in mechanisms:
            try:
                await mechanism(relay)
            except HoldlightError as problem:
                problems.append(str(problem))
                if live:  # the lights must not wait for the others to be tried
                    relay(Unseen(str(problem)))
        relay(Unseen(" ".join(problems)))
        await asyncio.sleep(RETRY_SECONDS)
