"""Sleep, wake and lock on Windows, as messages to a hidden window with a thread of its own."""

import asyncio
import concurrent.futures
import ctypes
import sys
import threading
from ctypes import wintypes

from app.desktop.power.events import Announcer

assert sys.platform == "win32"

WM_QUIT, WM_POWERBROADCAST, WM_WTSSESSION_CHANGE = 0x12, 0x218, 0x2B1
ASLEEP = {0x4: True, 0x12: False}  # PBT_APMSUSPEND, PBT_APMRESUMEAUTOMATIC
LOCKED = {0x7: True, 0x8: False}  # WTS_SESSION_LOCK, WTS_SESSION_UNLOCK
SLEEP_GRACE_SECONDS = 2  # All that Windows allows.

LRESULT = ctypes.c_ssize_t
MESSAGE = (wintypes.HWND, wintypes.UINT, wintypes.WPARAM, wintypes.LPARAM)
Procedure = ctypes.WINFUNCTYPE(LRESULT, *MESSAGE)
user32 = ctypes.WinDLL("user32", use_last_error=True)
user32.CreateWindowExW.restype = wintypes.HWND
user32.RegisterSuspendResumeNotification.restype = wintypes.HANDLE
user32.DefWindowProcW.argtypes, user32.DefWindowProcW.restype = MESSAGE, LRESULT
wtsapi32 = ctypes.WinDLL("wtsapi32", use_last_error=True)
GWLP_WNDPROC = -4


async def watch(announcer: Announcer) -> None:
    loop = asyncio.get_running_loop()
    thread = threading.Thread(target=_pump, args=(loop, announcer), name="power messages", daemon=True)
    thread.start()
    try:
        await loop.create_future()
    finally:
        user32.PostThreadMessageW(thread.native_id, WM_QUIT, None, None)


def _pump(loop: asyncio.AbstractEventLoop, announcer: Announcer) -> None:
    def receive(window: int, message: int, kind: int, detail: int) -> int:
        if message == WM_POWERBROADCAST and kind in ASLEEP:
            handled = asyncio.run_coroutine_threadsafe(announcer.sleeping(ASLEEP[kind]), loop)
            concurrent.futures.wait([handled], SLEEP_GRACE_SECONDS)
        elif message == WM_WTSSESSION_CHANGE and kind in LOCKED:
            asyncio.run_coroutine_threadsafe(announcer.locked(LOCKED[kind]), loop)
        return int(user32.DefWindowProcW(window, message, kind, detail))

    def refusal() -> str:
        return f"Windows refused: {ctypes.FormatError(ctypes.get_last_error())}"

    # A top-level window that is never shown: a message-only one gets no broadcasts.
    window = wintypes.HWND(user32.CreateWindowExW(0, "STATIC", "Holdlight", 0, 0, 0, 0, 0, *[None] * 4))
    procedure = Procedure(receive)
    user32.SetWindowLongPtrW(window, GWLP_WNDPROC, procedure)
    # Modern Standby tells only the windows that have registered.
    if registration := user32.RegisterSuspendResumeNotification(window, 0):
        loop.call_soon_threadsafe(announcer.wake_announced_by, "Windows power messages")
    else:
        loop.call_soon_threadsafe(announcer.wake_unannounced, refusal())
    live = bool(wtsapi32.WTSRegisterSessionNotification(window, 0))
    loop.call_soon_threadsafe(
        announcer.lock_status, "Windows", live, "Windows session messages" if live else refusal()
    )

    message = wintypes.MSG()
    while user32.GetMessageW(ctypes.byref(message), None, 0, 0) > 0:
        user32.DispatchMessageW(ctypes.byref(message))
    wtsapi32.WTSUnRegisterSessionNotification(window)
    user32.UnregisterSuspendResumeNotification(wintypes.HANDLE(registration))
    user32.DestroyWindow(window)
