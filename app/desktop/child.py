"""Calls in a short-lived process, which takes the memory of whatever they import away with it."""

import asyncio
import contextlib
import inspect
import logging
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any, Literal, TypeVar

from app.errors import HoldlightError

T = TypeVar("T")
Kind = Literal["progress", "result", "error", "bug"]
FROZEN_FLAG = "--as-child"  # a frozen build has no interpreter to run, so app/__main__.py answers to this


class ChildFailed(HoldlightError):
    pass


class Child:
    """One call at a time. Calls and their results are pickled through pipes, so no other process sees them.

    A HoldlightError is raised here as it was there. After a cancelled call, all that is left is to close.
    """

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)  # starting and pipes both block
        self._process = self._thread.submit(_start)

    async def call(self, function: Callable[[], T]) -> T:
        result: T = await self._call(function, None)
        return result

    async def stream(
        self, function: Callable[[Callable[[str], None]], Awaitable[T]], on_progress: Callable[[str], None]
    ) -> T:
        """`function` is given a stand-in for `on_progress`."""
        result: T = await self._call(function, on_progress)
        return result

    async def aclose(self) -> None:
        """Ends it at once, whatever it is doing."""
        self._process.add_done_callback(_kill)
        reaped = self._thread.submit(self._reap)
        self._thread.shutdown(wait=False)
        await asyncio.shield(asyncio.wrap_future(reaped))

    async def _call(self, function: Callable[..., Any], on_progress: Callable[[str], None] | None) -> Any:
        try:
            process = await asyncio.shield(asyncio.wrap_future(self._process))
            assert process.stdin and process.stdout
            await asyncio.wrap_future(self._thread.submit(_send, process.stdin, function, bool(on_progress)))
            while True:
                kind, value = await asyncio.wrap_future(self._thread.submit(pickle.load, process.stdout))
                if kind != "progress" or not on_progress:
                    break
                on_progress(value)
        except (EOFError, pickle.UnpicklingError, BrokenPipeError):
            raise ChildFailed("Holdlight's child process ended without an answer.") from None
        except OSError as problem:
            raise ChildFailed(f"Holdlight's child process did not run: {problem}.") from problem
        if kind == "bug":
            logging.getLogger(__name__).error("A child process failed\n%s", value)
            raise ChildFailed("Holdlight's child process hit an error of its own, which is in the log.")
        if kind == "error":
            raise value
        return value

    def _reap(self) -> None:
        # It may never have started, and what was left unsent has nowhere to go.
        with contextlib.suppress(OSError), self._process.result() as process:
            process.kill()


async def in_child(function: Callable[[], T]) -> T:
    async with contextlib.aclosing(Child()) as child:
        return await child.call(function)


def _start() -> subprocess.Popen[bytes]:
    # Not multiprocessing, whose children import from the current folder and leave a tracker process behind.
    arguments = [FROZEN_FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", "app.desktop.child"]
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl+C is the parent's to deal with
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _kill(started: Future[subprocess.Popen[bytes]]) -> None:
    if not started.exception():
        started.result().kill()


def _send(pipe: IO[bytes], *message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def serve() -> None:
    """The child's side."""
    # The pipes move aside, so that no library prints into one, or on Windows waits behind our read.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    calls: SimpleQueue[tuple[Callable[..., Any], bool]] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                calls.put(pickle.load(incoming))
        finally:
            os._exit(0)  # the pipe closes when the parent dies, however it dies

    Thread(target=listen, daemon=True).start()
    while True:
        function, streams = calls.get()
        _send(
            outgoing,
            *_outcome(partial(function, partial(_send, outgoing, "progress")) if streams else function),
        )


def _outcome(function: Callable[[], Any]) -> tuple[Kind, object]:
    try:
        result = function()
        return "result", asyncio.run(result) if inspect.iscoroutine(result) else result
    except HoldlightError as problem:
        return "error", problem
    except Exception:  # noqa: BLE001
        return "bug", traceback.format_exc()


if __name__ == "__main__":
    serve()
