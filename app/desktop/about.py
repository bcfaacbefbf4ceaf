"""What a bug report needs to know of this computer, and the names by which it knows its owner."""

import contextlib
import os
import platform
import sys
from importlib import metadata
from pathlib import Path


def versions() -> dict[str, str]:
    return {"Python": platform.python_version(), "Qt": _qt(), "System": _system(), "Desktop": _desktop()}


def owners_names() -> set[str]:
    names = {Path.home().name, *(os.environ.get(name, "") for name in ("USER", "LOGNAME", "USERNAME"))}
    if sys.platform != "win32":
        import pwd

        with contextlib.suppress(KeyError):  # a container's user may have no entry
            entry = pwd.getpwuid(os.getuid())
            names |= {entry.pw_name, entry.pw_gecos.partition(",")[0]}
    return names - {""}


def _qt() -> str:
    try:
        return metadata.version("PySide6-Essentials")  # loading Qt may be the very thing that fails
    except metadata.PackageNotFoundError:
        return "not installed"


def _system() -> str:
    try:
        return f"{platform.freedesktop_os_release()['PRETTY_NAME']}, {platform.platform()}"
    except OSError:  # only Linux has that file
        return platform.platform()


def _desktop() -> str:
    if sys.platform in ("win32", "darwin"):
        return platform.system()
    parts = (os.environ.get(name) for name in ("XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE"))
    return ", ".join(filter(None, parts)) or "none named"
