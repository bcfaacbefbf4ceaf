"""`watch` goes on while its reader does not."""

import asyncio
import contextlib
import json
import os
import pty
import signal
import subprocess
import termios

import pytest

from tests.support.processes import ended, resident, with_code
from tests.support.product import BLUE, all_show, holdlight
from tests.support.system import until

FLOOD = """
import logging, signal
signal.signal(signal.SIGUSR1, lambda *_: [logging.warning("%d %s", n, "x" * 5000) for n in range(400)])
"""


@contextlib.contextmanager
def full_pipe():
    """Yields the end to write to, and a function that resumes reading and gives all that has come."""
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    os.set_blocking(writing, False)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(writing, b"\n" * 4096)
    os.set_blocking(writing, True)
    received = bytearray()
    with os.fdopen(reading, "rb", buffering=0) as reader, os.fdopen(writing, "wb") as writer:

        def read():
            received.extend(reader.read() or b"")
            return received.decode(errors="replace").lstrip()

        yield writer, read


async def test_a_reader_that_resumes_gets_whole_lines_that_end_in_the_present(ram):
    with full_pipe() as (pipe, read):
        async with resident("watch", "--json", stdout=pipe):
            for colour in ("red", "lime", "blue"):
                assert (await holdlight("apply", colour)).status == 0
            await until(lambda: '"revision": 3' in read() and read().endswith("\n"))
            states = [json.loads(line) for line in read().splitlines()]
    assert (states[-1]["state"], states[-1]["palette"]) == ("in_sync", ["#0000ff"])


async def test_only_the_newest_lines_are_kept_for_it(ram, home):
    with full_pipe() as (pipe, read):
        async with resident("watch", stdout=pipe, stderr=pipe, env=with_code(home, FLOOD)) as app:
            await holdlight("status")
            app.send_signal(signal.SIGUSR1)
            assert (await holdlight("apply", "blue")).status == 0
            await until(lambda: "revision 1" in read())
        flood = [line.split() for line in read().splitlines() if "xxx" in line]
    assert len(flood) < 100 and flood[-1][0] == "399"
    assert {len(text) for _, text in flood} == {5000}


async def test_ctrl_s_stops_neither_the_lights_nor_quitting(ram):
    ours, theirs = pty.openpty()
    with os.fdopen(ours, "rb"), os.fdopen(theirs, "wb") as terminal:
        termios.tcflow(terminal, termios.TCOOFF)
        async with resident("watch", stdout=terminal, stderr=terminal) as app:
            assert (await holdlight("apply", "blue")).status == 0
            app.terminate()
            assert await ended(app) == 0
    assert all_show(ram.machines, BLUE)


@pytest.mark.parametrize("options", [[], ["--json"]])
async def test_a_reader_that_closes_ends_it(ram, options):
    async with resident("watch", *options, stdout=subprocess.PIPE) as app:
        await asyncio.to_thread(app.stdout.readline)
        app.stdout.close()
        await holdlight("apply", "blue")
        assert (await ended(app), "Error" in app.said()) == (1, False)
