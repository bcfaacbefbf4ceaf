"""Hotkeys on Windows, as messages to a thread of their own."""

import asyncio
import ctypes
import sys
import threading
from ctypes import wintypes

from app.desktop.hotkeys.keys import FUNCTION_KEYS, TITLES, Binding, OnBinding, OnPress, Shortcut

assert sys.platform == "win32"

MOD_CONTROL, MOD_WIN, MOD_NOREPEAT = 0x2, 0x8, 0x4000
VK_F1 = 0x70
WM_QUIT, WM_HOTKEY = 0x12, 0x312
ERROR_HOTKEY_ALREADY_REGISTERED = 1409
BY_NUMBER = dict(enumerate(Shortcut, 1))

user32 = ctypes.WinDLL("user32", use_last_error=True)


async def watch(on_press: OnPress, on_binding: OnBinding) -> None:
    loop, has_queue = asyncio.get_running_loop(), threading.Event()

    def pump() -> None:
        message = wintypes.MSG()
        user32.PeekMessageW(ctypes.byref(message), None, 0, 0, 0)  # gives the thread its message queue
        has_queue.set()
        loop.call_soon_threadsafe(on_binding, _register())
        while user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
            if message.message == WM_HOTKEY and message.wParam in BY_NUMBER:
                loop.call_soon_threadsafe(on_press, BY_NUMBER[message.wParam])
        for number in BY_NUMBER:
            user32.UnregisterHotKey(None, number)

    def stop() -> None:
        has_queue.wait()
        user32.PostThreadMessageW(thread.native_id, WM_QUIT, None, None)
        thread.join()

    thread = threading.Thread(target=pump, name="hotkeys", daemon=True)
    thread.start()
    try:
        await loop.create_future()
    finally:
        await asyncio.to_thread(stop)  # so that the keys are free if they are asked for again at once


def _register() -> Binding:
    keys, problems = {}, []
    for number, shortcut in BY_NUMBER.items():
        key = FUNCTION_KEYS[shortcut]
        name = f"Ctrl+Win+F{key}"
        if user32.RegisterHotKey(None, number, MOD_CONTROL | MOD_WIN | MOD_NOREPEAT, VK_F1 + key - 1):
            keys[shortcut] = name
        elif (error := ctypes.get_last_error()) == ERROR_HOTKEY_ALREADY_REGISTERED:
            problems.append(f"{name} ({TITLES[shortcut]}) is taken by another program.")
        else:
            problems.append(f"Windows refused {name} ({TITLES[shortcut]}): {ctypes.FormatError(error)}")
    return Binding(keys, " ".join(problems), fix="Free the keys, then turn hotkeys off and on again.")
