"""Finds the OpenRGB program and starts its server."""

import errno
import functools
import os
import shlex
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import platformdirs

from app.desktop.openrgb_copies import FLATPAK_ID, STARTING_SECONDS, Copy, Doing, Lookout
from app.desktop.programs import system_environment, system_libraries
from app.errors import HoldlightError

LOOPBACK = "127.0.0.1"
AT_ONCE_SECONDS = 10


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
    return [*program, "--server", "--server-host", LOOPBACK, "--server-port", str(port)]


def typed_command(port: int) -> str:
    command = server_command(find() or ["openrgb"], port)
    return subprocess.list2cmdline(command) if sys.platform == "win32" else shlex.join(command)


class AlreadyOpen(HoldlightError):
    def __init__(self, copy: Copy) -> None:
        super().__init__("OpenRGB is open already, and a second copy would fight it for the devices.")
        self.copy = copy


class Program:
    """OpenRGB on this computer: any copy that is open, and the one that we started."""

    def __init__(self) -> None:
        self._lookout = Lookout()
        self._process: subprocess.Popen[bytes] | None = None
        self._started = 0.0
        self._lasted = 0.0

    def open_copy(self, *, afresh: bool = False) -> Copy | None:
        copy = self._lookout.copy(afresh=afresh)
        if not self._process or self._process.returncode is not None or (copy and copy.addresses):
            return copy
        # Ours may still be Flatpak or a script, with no OpenRGB to be seen yet.
        return Copy(Doing.STARTING if time.monotonic() - self._started < STARTING_SECONDS else Doing.UNKNOWN)

    @property
    def failure(self) -> str:
        """How the copy that we started ended, if it failed or ended at once."""
        status = self._process.returncode if self._process else None
        at_once = self._lasted < AT_ONCE_SECONDS
        if status is None or (status == 0 and not at_once):
            return ""
        how = f"signal {-status}" if status < 0 else f"status {status}"
        return f"OpenRGB was started, and exited {'at once ' if at_once else ''}with {how}."

    def start(self, port: int) -> None:
        """Launches a server that outlives Holdlight. Only connecting to it shows that it is up."""
        if copy := self.open_copy(afresh=True):
            raise AlreadyOpen(copy)
        if (program := find()) is None:
            raise HoldlightError(
                "OpenRGB was not found. Install it from https://openrgb.org, or put it on PATH."
            )
        if _is_taken(port):
            raise HoldlightError(f"OpenRGB was not started, as another program has port {port}.")
        self._process = _launch(server_command(program, port))
        self._started, self._lasted = time.monotonic(), 0.0
        threading.Thread(target=self._reap, args=(self._process,), name="reap OpenRGB", daemon=True).start()

    def _reap(self, process: subprocess.Popen[bytes]) -> None:
        process.wait()
        self._lasted = time.monotonic() - self._started


@functools.cache
def this_computers() -> Program:
    return Program()


def _launch(command: list[str]) -> subprocess.Popen[bytes]:
    detached = 0
    if sys.platform == "win32":
        detached = subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP
    try:
        with system_libraries():
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=system_environment(),
                start_new_session=True,
                creationflags=detached,
            )
    except OSError as error:
        raise HoldlightError(f"{command[0]} cannot be started: {error.strerror}.") from error


def _is_taken(port: int) -> bool:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        return error.errno == errno.EADDRINUSE
    return False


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
