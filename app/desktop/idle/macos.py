"""Idle and screen power on macOS. None of these calls needs a permission."""

import ctypes

from app.desktop.idle import polling
from app.desktop.idle.countdown import Hold
from app.desktop.idle.signs import Tell
from app.errors import HoldlightError

COMBINED_SESSION_STATE, ANY_INPUT = 0, ctypes.c_uint32(0xFFFFFFFF)
UTF8, INT_TYPE = 0x08000100, ctypes.c_long(9)
ASSERTIONS = (b"PreventUserIdleDisplaySleep", b"NoDisplaySleepAssertion")

graphics, io_kit, foundation = (
    ctypes.CDLL(f"/System/Library/Frameworks/{name}.framework/{name}")
    for name in ("CoreGraphics", "IOKit", "CoreFoundation")
)
graphics.CGEventSourceSecondsSinceLastEventType.restype = ctypes.c_double
foundation.CFStringCreateWithCString.restype = foundation.CFDictionaryGetValue.restype = ctypes.c_void_p
KEYS = [ctypes.c_void_p(foundation.CFStringCreateWithCString(None, name, UTF8)) for name in ASSERTIONS]


async def watch_idle(seconds: float, hold: Hold, tell: Tell) -> None:
    await polling.watch_idle(
        "macOS' time of last input", seconds, idle_seconds=_idle_seconds, is_held=_held, hold=hold, tell=tell
    )


async def watch_screen(tell: Tell) -> None:
    await polling.watch_screen("macOS' display sleep", _display_sleeps, tell)


def _idle_seconds() -> float:
    return float(graphics.CGEventSourceSecondsSinceLastEventType(COMBINED_SESSION_STATE, ANY_INPUT))


def _display_sleeps() -> bool:
    return bool(graphics.CGDisplayIsAsleep(graphics.CGMainDisplayID()) == 1)  # -1 where there is none


def _held() -> bool:
    levels = ctypes.c_void_p()
    if failed := io_kit.IOPMCopyAssertionsStatus(ctypes.byref(levels)):
        raise HoldlightError(f"macOS does not tell what holds the screen awake ({failed & 0xFFFFFFFF:#x}).")
    try:
        return any(_level(levels, key) for key in KEYS)
    finally:
        foundation.CFRelease(levels)


def _level(levels: ctypes.c_void_p, key: ctypes.c_void_p) -> int:
    level = ctypes.c_int()
    if number := foundation.CFDictionaryGetValue(levels, key):
        foundation.CFNumberGetValue(ctypes.c_void_p(number), INT_TYPE, ctypes.byref(level))
    return level.value
