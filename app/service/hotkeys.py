"""The request that each hotkey stands for."""

import asyncio
from collections.abc import Awaitable, Callable

from app.automations.hotkeys import Hotkeys
from app.desktop.hotkeys import Shortcut
from app.errors import HoldlightError
from app.service.replies import Outcome
from app.service.requests import Apply

AUTHOR, STEP = "a hotkey", 10
REQUESTS = {
    Shortcut.NEXT_SCENE: Apply(scene_step=1, author=AUTHOR),
    Shortcut.TOGGLE: Apply(toggle=True, author=AUTHOR),
    Shortcut.BRIGHTER: Apply(brightness_step=STEP, author=AUTHOR),
    Shortcut.DIMMER: Apply(brightness_step=-STEP, author=AUTHOR),
}


async def answer_hotkeys(hotkeys: Hotkeys, ask: Callable[[Apply], Awaitable[Outcome]]) -> None:
    """A press does not wait for the fade of the one before."""

    async def answer(shortcut: Shortcut) -> None:
        try:
            outcome = (await ask(REQUESTS[shortcut])).report.summary
        except HoldlightError as problem:
            outcome = str(problem)
        hotkeys.means.log.fired(hotkeys.kind, f"{shortcut.replace('_', ' ').capitalize()}: {outcome}")

    async with asyncio.TaskGroup() as group:
        while True:
            group.create_task(answer(await hotkeys.presses.get()))
