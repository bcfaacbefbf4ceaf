"""Finds the OpenRGB program and starts its server."""

import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import platformdirs

from app.desktop.programs import system_environment
from app.errors import HoldlightError

FLATPAK_ID = "org.openrgb.OpenRGB"


def find() -> list[str] | None:
    """The command that runs OpenRGB, if it is installed."""
    for candidate in ("openrgb", "OpenRGB", *_usual_places()):
        if program := shutil.which(candidate):
            return [program]
    installations = (platformdirs.user_data_path() / "flatpak", Path("/var/lib/flatpak"))
    if (flatpak := shutil.which("flatpak")) and any(
        (each / "app" / FLATPAK_ID).is_dir() for each in installations
    ):
        return [flatpak, "run", FLATPAK_ID]
    return None


def server_command(program: list[str], port: int) -> list[str]:
    """Loopback only: OpenRGB's server has no password, and by default listens to the whole network."""
    return [*program, "--server", "--server-host", "127.0.0.1", "--server-port", str(port)]


def start(port: int) -> None:
    """Launches a server that outlives Holdlight. Only connecting to it shows that it is up."""
    if (program := find()) is None:
        raise HoldlightError("OpenRGB was not found. Install it from https://openrgb.org, or put it on PATH.")
    detached = 0
    if sys.platform == "win32":
        detached = subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP
    try:
        process = subprocess.Popen(
            server_command(program, port),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=system_environment(),
            start_new_session=True,
            creationflags=detached,
        )
    except OSError as error:
        raise HoldlightError(f"{program[0]} cannot be started: {error.strerror}.") from error
    threading.Thread(target=process.wait, name="reap OpenRGB", daemon=True).start()


def windows_folders() -> list[Path]:
    """Where installers put it."""
    roots = filter(None, map(os.environ.get, ("ProgramFiles", "ProgramFiles(x86)")))
    return [root / "OpenRGB" for root in (*map(Path, roots), platformdirs.user_data_path() / "Programs")]


def _usual_places() -> list[str]:
    if sys.platform == "win32":
        return [str(folder / "OpenRGB.exe") for folder in windows_folders()]
    if sys.platform == "darwin":
        folders = [Path("/Applications"), Path.home() / "Applications"]
        return [str(folder / "OpenRGB.app/Contents/MacOS/OpenRGB") for folder in folders]
    return [str(path) for path in sorted(Path.home().glob("Applications/OpenRGB*.AppImage"), reverse=True)]
