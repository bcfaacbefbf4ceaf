"""Ctrl-C and SIGTERM as a request to quit."""

import asyncio
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_console_handlers: list[object] = []


@contextmanager
def tidy_up_if_terminated() -> Iterator[None]:
    """Within the block, SIGTERM and a closed terminal unwind the running task, as Ctrl-C does."""
    task = asyncio.current_task()
    if sys.platform == "win32" or task is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    loop, caught = asyncio.get_running_loop(), []

    def unwind(number: int, _: object) -> None:
        caught.append(number)
        loop.call_soon_threadsafe(task.cancel)

    ending = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    fatal = [number for number in ending if signal.getsignal(number) is signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, unwind)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if caught:
            signal.raise_signal(caught[0])


@contextmanager
def end_at_once_on_quit_signal() -> Iterator[None]:
    """Within the block, Ctrl-C and SIGTERM end the process, whatever handles them otherwise."""
    before = {number: signal.signal(number, signal.SIG_DFL) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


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
