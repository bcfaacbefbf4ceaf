"""The programs of this Linux session that draw a wallpaper."""

import os
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

NAME_LENGTH = 15  # The kernel keeps no more.
TICKS_A_SECOND = 100
CLOCK_SLACK_SECONDS = 2


@dataclass(frozen=True)
class Process:
    name: str
    arguments: list[str]
    folder: Path
    started: float

    def saw_the_last_write(self, written: float) -> bool:
        return written < self.started + CLOCK_SLACK_SECONDS


def booted() -> float:
    """When the computer started, by the clock that dates files."""
    if sys.platform == "linux":
        return time.time() - time.clock_gettime(time.CLOCK_BOOTTIME)
    return time.time() - time.monotonic()


def running(names: Iterable[str]) -> list[Process]:
    """Oldest first."""
    wanted = {
        f"{spelling[:NAME_LENGTH]}\n".encode(): name
        for name in names
        for spelling in (name, f".{name}-wrapped")  # The second is Nix's.
    }
    found, boot = [], booted()
    for pid in filter(str.isdecimal, os.listdir("/proc")):  # noqa: PTH208
        try:
            # Without pathlib, which would double the cost of a loop that runs for ever.
            with open(f"/proc/{pid}/comm", "rb", buffering=0) as file:  # noqa: PTH123
                name = wanted.get(file.read(64))
            if name and _is_in_this_session(entry := Path("/proc", pid)):
                found.append(_describe(name, entry, boot))
        except (FileNotFoundError, ProcessLookupError, PermissionError):
            continue  # It has just ended, or it is another user's.
    return sorted(found, key=lambda process: process.started)


def _words(file: Path) -> list[str]:
    return os.fsdecode(file.read_bytes()).removesuffix("\0").split("\0")


def _is_in_this_session(entry: Path) -> bool:
    theirs = dict(word.partition("=")[::2] for word in _words(entry / "environ"))
    displays = {theirs.get("WAYLAND_DISPLAY"), os.environ.get("WAYLAND_DISPLAY")} - {None}
    return theirs.get("XDG_RUNTIME_DIR", "") == os.environ.get("XDG_RUNTIME_DIR") and len(displays) <= 1


def _describe(name: str, entry: Path, boot: float) -> Process:
    ticks = int((entry / "stat").read_bytes().rpartition(b")")[2].split()[19])
    return Process(
        name, _words(entry / "cmdline")[1:], (entry / "cwd").readlink(), boot + ticks / TICKS_A_SECOND
    )
