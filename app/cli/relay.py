"""Output that never makes the running app wait for whoever reads it."""

import asyncio
import io
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

BACKLOG = 256 * 1024  # bytes kept for a paused reader, beyond which the oldest lines go
PARTING_SECONDS = 1  # how long quitting waits for a reader
RETRY_SECONDS = 0.05


@contextmanager
def relayed_output() -> Iterator[None]:
    """Within the block, threads write stdout and stderr. Raises afterwards if stdout failed."""
    out = _Relay(sys.stdout)
    # Two threads on one pipe or terminal would cut into each other's lines.
    err = out if _are_one(sys.stdout, sys.stderr) else _Relay(sys.stderr)
    try:
        with redirect_stdout(_text_stream(out, sys.stdout)), redirect_stderr(_text_stream(err, sys.stderr)):
            yield
    finally:
        for relay in {out, err}:
            relay.finish()
    if out.failure:
        raise out.failure


def _are_one(stream: TextIO, other: TextIO) -> bool:
    status = os.fstat(stream.fileno())
    if not status.st_ino:  # Windows numbers neither pipes nor its console, so all would pass for one
        return stream.isatty() and other.isatty()
    return os.path.samestat(status, os.fstat(other.fileno()))


def on_reader_gone(callback: Callable[[], None]) -> None:
    """Calls `callback` on the running loop once relayed stdout cannot be written."""
    loop, inlet = asyncio.get_running_loop(), sys.stdout.buffer

    def tell() -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(callback)

    if isinstance(inlet, _Inlet):
        inlet.relay.on_failure = tell


class _Relay:
    """Writes whole lines to a stream, from a thread of its own."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.failure: OSError | None = None
        self.on_failure: Callable[[], None] = lambda: None
        self._lines: deque[bytes] = deque()
        self._size = 0
        self._finishing = False
        self._news = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="output", daemon=True)
        self._thread.start()

    def add(self, line: bytes) -> None:
        with self._news:
            while self._size > BACKLOG and len(self._lines) > 1:
                self._size -= len(self._lines.popleft())
            self._lines.append(line)
            self._size += len(line)
            self._news.notify()

    def finish(self) -> None:
        with self._news:
            self._finishing = True
            self._news.notify()
        self._thread.join(PARTING_SECONDS)

    def _run(self) -> None:
        try:
            while line := self._next_line():
                self._write(line)
        except OSError as problem:
            self.failure = problem
            self.on_failure()

    def _next_line(self) -> bytes:
        with self._news:
            self._news.wait_for(lambda: self._lines or self._finishing)
            line = self._lines.popleft() if self._lines else b""
            self._size -= len(line)
            return line

    def _write(self, line: bytes) -> None:
        # Below the buffer, whose lock Python needs in order to exit.
        raw = getattr(self.stream.buffer, "raw", self.stream.buffer)
        while line:
            if written := raw.write(line):
                line = line[written:]
            else:  # full, and another program has made it non-blocking
                time.sleep(RETRY_SECONDS)


class _Inlet(io.RawIOBase):
    """Gathers what is printed into lines for a relay."""

    def __init__(self, relay: _Relay) -> None:
        self.relay = relay
        self._unfinished = b""
        self._writing = threading.RLock()

    def write(self, data: Any) -> int:
        with self._writing:
            *lines, self._unfinished = (self._unfinished + bytes(data)).split(b"\n")
            for line in lines:
                self.relay.add(line + b"\n")
        return len(data)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self.relay.stream.isatty()

    def fileno(self) -> int:
        return self.relay.stream.fileno()


def _text_stream(relay: _Relay, like: TextIO) -> TextIO:
    inlet: Any = _Inlet(relay)
    return io.TextIOWrapper(inlet, encoding=like.encoding, errors=like.errors, write_through=True)
