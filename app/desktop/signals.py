"""Ctrl-C and SIGTERM as a request to quit."""

import asyncio
import signal
import sys
from collections.abc import Callable

_console_handlers: list[object] = []


def on_quit_signal(callback: Callable[[], None]) -> None:
    """Calls `callback` on the running loop for each such signal. Call it from the main thread."""
    loop = asyncio.get_running_loop()
    if sys.platform == "win32":
        import ctypes

        def handle(*_: object) -> bool:
            loop.call_soon_threadsafe(callback)
            return True

        # Python's own handler would wait until Qt next ran Python code; the console's has its own thread.
        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(handle)
        _console_handlers.append(handler)  # Windows keeps only its address.
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        signal.signal(signal.SIGTERM, handle)
    else:
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, callback)
