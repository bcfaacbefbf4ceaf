"""Holdlight as a process that goes on in the background."""

import asyncio
import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from app.desktop.places import find_places
from app.service.local_socket import address_file
from tests.support.product import HOLDLIGHT
from tests.support.system import running, until


@contextlib.contextmanager
def started(*words, **options):
    """Yields the process. Unless the options redirect it, its `said()` gives all that it has printed."""
    log = Path(tempfile.mkdtemp(dir=Path.home()), "output")
    with log.open("a") as output:
        options = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output, **options}
        with running(HOLDLIGHT, *words, **options) as process:
            process.said = log.read_text
            yield process


@contextlib.asynccontextmanager
async def resident(*words, **options):
    with started(*words, **options) as process:
        await until(address_file(find_places("--demo" in words)).exists, 30)
        yield process


async def ended(process, timeout=30):
    return await asyncio.to_thread(process.wait, timeout)


@contextlib.contextmanager
def suspended(process):
    frozen = psutil.Process(process.pid)
    if sys.platform == "win32":
        frozen = frozen.children()[0]  # the command is only a launcher
    frozen.suspend()
    try:
        yield
    finally:
        with contextlib.suppress(psutil.NoSuchProcess):  # the test may have killed it
            frozen.resume()


def with_code(home, code):
    """An environment in which Python runs this code before Holdlight, to plant a bug."""
    folder = Path(tempfile.mkdtemp(dir=home))
    (folder / "sitecustomize.py").write_text(code)
    return os.environ | {"PYTHONPATH": str(folder)}
