"""The Windows user's part of the registry: values, and word of their change."""

import asyncio
import ctypes
import sys
import threading
import winreg
from collections.abc import Callable
from ctypes import wintypes

assert sys.platform == "win32"


VALUE_SET = 0x4
FOR_EVER = wintypes.DWORD(0xFFFFFFFF)
RETRY_SECONDS = 60


def value(key: str, name: str) -> str:
    """Empty where there is no such value."""
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as handle:
            return str(winreg.QueryValueEx(handle, name)[0])
    except FileNotFoundError:
        return ""


async def follow_key(key: str, on_change: Callable[[], None]) -> None:
    """Until cancelled, calls `on_change` once the watch is in place, and whenever a value is set."""
    kernel, advapi = ctypes.WinDLL("kernel32"), ctypes.WinDLL("advapi32")
    kernel.CreateEventW.restype = wintypes.HANDLE
    event = wintypes.HANDLE(kernel.CreateEventW(None, False, False, None))
    loop = asyncio.get_running_loop()
    cancelled = threading.Event()

    def wait() -> None:
        while not cancelled.is_set():
            try:
                with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as handle:
                    opened = wintypes.HKEY(int(handle))
                    while not cancelled.is_set():
                        if failure := advapi.RegNotifyChangeKeyValue(opened, False, VALUE_SET, event, True):
                            raise ctypes.WinError(failure)
                        loop.call_soon_threadsafe(on_change)
                        kernel.WaitForSingleObject(event, FOR_EVER)
            except OSError:  # The key is absent for now, which the next reading reports.
                loop.call_soon_threadsafe(on_change)
                cancelled.wait(RETRY_SECONDS)

    # A thread of its own, since Windows ends a watch with the thread that asked for it.
    thread = threading.Thread(target=wait, name="registry", daemon=True)
    thread.start()
    try:
        await asyncio.Event().wait()
    finally:
        cancelled.set()
        kernel.SetEvent(event)
        thread.join()
        kernel.CloseHandle(event)
