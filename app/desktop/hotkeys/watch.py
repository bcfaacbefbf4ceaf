"""Chooses this platform's way to hotkeys."""

import sys

from app.desktop.hotkeys.keys import Binding, OnBinding, OnPress


async def watch_hotkeys(on_press: OnPress, on_binding: OnBinding) -> None:
    """Holds the keys until it is cancelled."""
    if sys.platform == "win32":
        from app.desktop.hotkeys import windows

        await windows.watch(on_press, on_binding)
    elif sys.platform == "linux":
        from app.desktop.hotkeys import portal

        await portal.watch(on_press, on_binding)
    else:
        on_binding(Binding(problem="Holdlight has no hotkeys on this system."))
