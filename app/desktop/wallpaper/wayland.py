"""Finds the wallpaper daemon that runs under Hyprland, sway and their kin."""

import asyncio
import os
from pathlib import Path

from app.desktop.wallpaper import hyprpaper, swaybg, swww
from app.desktop.wallpaper.source import Lookup, Source

DAEMONS = ("awww-daemon", "swww-daemon", "hyprpaper", "swaybg")


async def running_daemon(lookup: Lookup) -> Source | None:
    lookup.poll()  # None of them announces its start or a change.
    processes = await asyncio.to_thread(_processes)
    for client in ("awww", "swww"):
        if f"{client}-daemon" in processes:
            return swww.source(client)
    if "hyprpaper" in processes:
        return hyprpaper.HYPRPAPER
    return swaybg.source(processes["swaybg"]) if "swaybg" in processes else None


def _processes() -> dict[str, list[Path]]:
    """The /proc folders of this session's daemons, oldest first."""
    session = os.fsencode(f"XDG_RUNTIME_DIR={os.environ.get('XDG_RUNTIME_DIR')}")
    found: dict[str, list[Path]] = {}
    for pid in filter(str.isdecimal, os.listdir("/proc")):  # noqa: PTH208
        try:
            # Without pathlib, which would double the cost of a loop that runs for ever.
            with open(f"/proc/{pid}/comm", "rb", buffering=0) as file:  # noqa: PTH123
                name = os.fsdecode(file.read(64))
            for daemon in DAEMONS:
                if daemon in name and session in Path("/proc", pid, "environ").read_bytes().split(b"\0"):
                    found.setdefault(daemon, []).append(Path("/proc", pid))
        except (FileNotFoundError, ProcessLookupError, PermissionError):
            continue  # It has just ended, or it is another user's.
    return found
