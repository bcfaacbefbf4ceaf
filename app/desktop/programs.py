"""Runs the system's own programs."""

import asyncio
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from app.errors import HoldlightError

TIMEOUT_SECONDS = 5
NO_CONSOLE: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def system_environment() -> dict[str, str]:
    """Our environment, less the library path that a frozen build sets for itself."""
    environment = dict(os.environ)
    if getattr(sys, "frozen", False):
        environment["LD_LIBRARY_PATH"] = environment.get("LD_LIBRARY_PATH_ORIG", "")
    return environment


@contextmanager
def system_libraries() -> Iterator[None]:
    """Or on Windows, a program that a frozen build starts would load its DLLs, and lock them."""
    if sys.platform == "win32" and (bundle := getattr(sys, "_MEIPASS", None)):
        import ctypes

        ctypes.windll.kernel32.SetDllDirectoryW(None)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetDllDirectoryW(bundle)
    else:
        yield


def run(*command: str, **variables: str) -> str:
    """What the command printed. HoldlightError says why there is nothing."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            env=system_environment() | variables,
            creationflags=NO_CONSOLE,
        )
    except subprocess.TimeoutExpired as error:
        raise HoldlightError(f"{command[0]} did not answer within {TIMEOUT_SECONDS} s.") from error
    except OSError as error:
        raise HoldlightError(f"{command[0]} cannot be run: {error.strerror}.") from error
    if done.returncode:
        said = (done.stderr or done.stdout).decode(errors="replace").strip()
        raise HoldlightError(f"{command[0]} failed: {said[:200] or f'exit status {done.returncode}'}")
    return os.fsdecode(done.stdout)


async def output(*command: str) -> str:
    """`run`, off the loop, in a locale that neither translates the text nor mangles file names."""
    return await asyncio.to_thread(run, *command, LC_ALL="C.UTF-8")
