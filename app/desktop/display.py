"""Whether a window and a tray icon can be shown. Qt aborts the process when it finds out for itself."""

import ctypes
import logging
import os
import socket
import sys
from collections.abc import Callable

from app.desktop.environment import desktop_names, names_wayland, wayland_display
from app.desktop.qt_libraries import plugin_problem

log = logging.getLogger(__name__)

TRAY_WATCHER = "org.kde.StatusNotifierWatcher"
WITHOUT_A_WINDOW = "`holdlight watch` runs without a window."


def has_display() -> bool:
    variables = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, variables))


def take_dark_and_light_from_the_portal() -> None:
    """Call before Qt starts. By itself it stays light on sway, and misses Plasma's return to light."""
    if os.environ.get("WAYLAND_DISPLAY") or "kde" in desktop_names():
        os.environ.setdefault("QT_QPA_PLATFORMTHEME", "xdgdesktopportal")


def qt_problem() -> str:
    """Empty if Qt can start; otherwise what stops it, and the fix."""
    if sys.platform in ("win32", "darwin"):
        return ""
    platforms = os.environ.get("QT_QPA_PLATFORM") or ("wayland;xcb" if names_wayland() else "xcb")
    problems = []
    for platform in platforms.split(";"):  # Qt takes the first that works.
        name = platform.partition(":")[0].lower().removesuffix("-egl")
        problem = plugin_problem(name) or (_SERVER_PROBLEMS[name]() if name in _SERVER_PROBLEMS else "")
        if not problem:
            return ""
        problems.append(problem)
    return "\n".join([*dict.fromkeys(problems), WITHOUT_A_WINDOW])


def alert(text: str) -> None:
    """On Windows, a message box for a program with no console. Blocks until it is dismissed."""
    if sys.platform == "win32":
        error_icon = 0x10
        ctypes.windll.user32.MessageBoxW(None, text, "Holdlight", error_icon)


def let_the_running_app_come_forward() -> None:
    """Windows lets only the program that the owner has just started raise a window, unless that allows it."""
    if sys.platform == "win32":
        any_process = -1
        ctypes.windll.user32.AllowSetForegroundWindow(any_process)


async def watch_tray_host(on_appear: Callable[[], None]) -> None:
    """Until cancelled, calls `on_appear` when a panel with a StatusNotifier tray starts."""
    if sys.platform == "linux":
        from app.desktop.bus import BusError, connect, owner_changed

        host_registered = {"interface": TRAY_WATCHER, "member": "StatusNotifierHostRegistered"}
        try:
            async with connect() as bus:
                next_signal = await bus.signals(owner_changed(TRAY_WATCHER), host_registered)
                while True:
                    signal = await next_signal()
                    if signal.member != "NameOwnerChanged" or signal.body[2]:
                        on_appear()
        except BusError as error:
            log.info("Not watching for a tray. %s", error)


def _x11_problem() -> str:
    if not (display := os.environ.get("DISPLAY")):
        return "There is no display: DISPLAY is not set."
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: an X server whose last client leaves resets, and would refuse Qt meanwhile.
    connection = ctypes.c_void_p(xcb.xcb_connect(os.fsencode(display), ctypes.byref(ctypes.c_int())))
    if xcb.xcb_connection_has_error(connection):
        return f"The display {display} cannot be opened. Check DISPLAY and XAUTHORITY."
    return ""


def _wayland_problem() -> str:
    display, path = wayland_display()
    if sys.platform != "win32":
        try:
            with socket.socket(socket.AF_UNIX) as probe:
                probe.connect(str(path))
        except OSError as error:
            return f"The Wayland display {display} cannot be opened ({error}). Check WAYLAND_DISPLAY."
    return ""


_SERVER_PROBLEMS = {"xcb": _x11_problem, "wayland": _wayland_problem}
