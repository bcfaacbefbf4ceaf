"""Tells whether OpenRGB is open already. Two copies would fight over the devices."""

# psutil has no annotations.
# mypy: allow-untyped-calls

import re
import sys
import time
from enum import Enum, auto
from pathlib import PurePath

import psutil
from msgspec import Struct

# Native, Windows, Nix's wrapper and an AppImage's file. Linux cuts a name to 15 letters.
PROGRAM = re.compile(r"\.?openrgb(\.exe|-wrapped?|[-_ ]v?\d.*|.*\.appimage)?", re.IGNORECASE)
FLATPAK_ID = "org.openrgb.OpenRGB"
SERVICE = "OpenRGB"
STARTING_SECONDS = 30
FRESH_SECONDS = 1
RECHECK_COPIES_SECONDS = 15  # listing their sockets is the dearest part
RECHECK_OTHERS_SECONDS = 60  # a process can turn into another, as in `sleep 9; exec openrgb`


class Doing(Enum):
    STARTING = auto()
    SERVER_OFF = auto()
    UNKNOWN = auto()  # it should be serving by now, or its sockets are hidden from us
    LISTENING = auto()
    SERVICE_STOPPED = auto()  # Windows starts it by itself, so it counts


class Copy(Struct, frozen=True):
    doing: Doing
    addresses: tuple[tuple[str, int], ...] = ()  # where it listens
    service: bool = False


class Lookout:
    """Reports ask often, so it remembers its answer, and what each process is."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[float, Copy | None]] = {}  # by pid, with when to look again
        self._looked = float("-inf")
        self._copy: Copy | None = None

    def copy(self, *, afresh: bool = False) -> Copy | None:
        now = time.monotonic()
        if afresh or now - self._looked >= FRESH_SECONDS:
            self._known = {pid: self._identify(pid, now, afresh) for pid in psutil.pids()}
            self._looked, self._copy = now, _windows_service() or self._most_telling()
        return self._copy

    def _identify(self, pid: int, now: float, afresh: bool) -> tuple[float, Copy | None]:
        if pid not in self._known:
            return now, _copy_in(pid)  # It may still be a launcher, so it gets a second look.
        if not afresh and now < self._known[pid][0]:
            return self._known[pid]
        copy = _copy_in(pid)
        return now + (RECHECK_COPIES_SECONDS if copy else RECHECK_OTHERS_SECONDS), copy

    def _most_telling(self) -> Copy | None:
        """A window can be the client of a server, and a launcher stays beside what it launched."""
        copies = [copy for _, copy in self._known.values() if copy]
        return min(copies, key=lambda copy: (not copy.addresses, copy.doing.value), default=None)


def _copy_in(pid: int) -> Copy | None:
    try:
        process = psutil.Process(pid)
        return _describe(process) if _is_openrgb(process) else None
    except (psutil.Error, OSError):  # It has ended or is ending, or even its name is kept from us.
        return None


def _is_openrgb(process: psutil.Process) -> bool:
    name = process.name()
    if name == "flatpak":  # which has yet to launch it
        return {"run", FLATPAK_ID} <= set(process.cmdline())
    if name.startswith("AppRun"):  # inside an AppImage
        paths = [process.exe()]
    elif name.startswith("ld-linux"):  # a bundle that brings its own libraries
        paths = process.cmdline()
    else:
        paths = [name]
    named = any(PROGRAM.fullmatch(PurePath(path).name) for path in paths)
    return named and process.status() != psutil.STATUS_ZOMBIE


def _describe(process: psutil.Process, service: bool = False) -> Copy:
    """The system may keep the details of an administrator's process from us."""
    facts = process.as_dict(["cmdline", "create_time", "net_connections"])
    listening = (each.laddr for each in facts["net_connections"] or () if each.status == psutil.CONN_LISTEN)
    addresses = {("127.0.0.1" if host in ("0.0.0.0", "::") else host, port) for host, port in listening}
    if addresses:
        return Copy(Doing.LISTENING, tuple(sorted(addresses)), service)
    if not service and "--server" not in (facts["cmdline"] or ()):
        return Copy(Doing.UNKNOWN if facts["net_connections"] is None else Doing.SERVER_OFF)
    young = time.time() - (facts["create_time"] or 0) < STARTING_SECONDS
    return Copy(Doing.STARTING if young else Doing.UNKNOWN, service=service)


def _windows_service() -> Copy | None:
    if sys.platform != "win32":
        return None
    try:
        service = psutil.win_service_get(SERVICE)
        if service.status() == "start_pending":
            return Copy(Doing.STARTING, service=True)
        if pid := service.pid():
            return _describe(psutil.Process(pid), service=True)
        return Copy(Doing.SERVICE_STOPPED, service=True) if service.start_type() == "automatic" else None
    except (psutil.Error, OSError):  # It is not installed, which is the installer's default.
        return None
