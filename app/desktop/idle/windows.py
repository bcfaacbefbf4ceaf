"""Idle and screen power on Windows."""

import asyncio
import ctypes
import sys
import uuid
from ctypes import wintypes

from app.desktop.idle import polling
from app.desktop.idle.countdown import Hold
from app.desktop.idle.signs import Seen, Tell
from app.errors import HoldlightError

assert sys.platform == "win32"

SYSTEM_EXECUTION_STATE, ES_DISPLAY_REQUIRED = 16, 2
CONSOLE_DISPLAY_STATE = uuid.UUID("6fe69556-704a-47a0-8f24-c28d936fda47").bytes_le
DEVICE_NOTIFY_CALLBACK, PBT_POWERSETTINGCHANGE, DISPLAY_OFF = 2, 0x8013, 0
SETTING_DATA_OFFSET = 20  # in a POWERBROADCAST_SETTING, after the GUID and the length

Callback = ctypes.WINFUNCTYPE(wintypes.ULONG, ctypes.c_void_p, wintypes.ULONG, ctypes.c_void_p)
user32, kernel32 = ctypes.WinDLL("user32", use_last_error=True), ctypes.WinDLL("kernel32")
powrprof = ctypes.WinDLL("powrprof")


class LastInput(ctypes.Structure):
    _fields_ = (("size", wintypes.UINT), ("tick", wintypes.DWORD))


class Subscriber(ctypes.Structure):
    _fields_ = (("callback", Callback), ("context", ctypes.c_void_p))


async def watch_idle(seconds: float, hold: Hold, tell: Tell) -> None:
    await polling.watch_idle(
        "Windows' time of last input",
        seconds,
        idle_seconds=_idle_seconds,
        is_held=_held,
        hold=hold,
        tell=tell,
    )


async def watch_screen(tell: Tell) -> None:
    loop, states = asyncio.get_running_loop(), asyncio.Queue[int]()

    def changed(context: int, kind: int, setting: int) -> int:
        if kind == PBT_POWERSETTINGCHANGE:
            state = wintypes.DWORD.from_address(setting + SETTING_DATA_OFFSET).value
            loop.call_soon_threadsafe(states.put_nowait, state)
        return 0

    subscriber, registration = Subscriber(Callback(changed), None), wintypes.HANDLE()
    if error := powrprof.PowerSettingRegisterNotification(
        CONSOLE_DISPLAY_STATE, DEVICE_NOTIFY_CALLBACK, ctypes.byref(subscriber), ctypes.byref(registration)
    ):
        raise HoldlightError(f"Windows refused: {ctypes.FormatError(error)}")
    try:
        while True:  # the first state comes at once
            tell(Seen("Windows' display state", await states.get() == DISPLAY_OFF))
    finally:
        powrprof.PowerSettingUnregisterNotification(registration)


def _idle_seconds() -> float:
    last = LastInput(ctypes.sizeof(LastInput))
    if not user32.GetLastInputInfo(ctypes.byref(last)):
        raise HoldlightError(f"Windows refused: {ctypes.FormatError(ctypes.get_last_error())}")
    # Ticks wrap at 32 bits, and injected input can be stamped a little ahead.
    return max(ctypes.c_int32(kernel32.GetTickCount() - last.tick).value, 0) / 1000


def _held() -> bool:
    state = wintypes.ULONG()
    failed = powrprof.CallNtPowerInformation(
        SYSTEM_EXECUTION_STATE, None, 0, ctypes.byref(state), ctypes.sizeof(state)
    )
    if failed:
        raise HoldlightError(f"Windows does not tell what holds the screen awake ({failed & 0xFFFFFFFF:#x}).")
    return bool(state.value & ES_DISPLAY_REQUIRED)
