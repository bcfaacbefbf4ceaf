"""Start at login. Each platform's module can write, read and delete its own kind of entry."""

import shutil
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from app.errors import HoldlightError

if sys.platform == "win32":
    from app.desktop.autostart import windows as _entry
elif sys.platform == "darwin":
    from app.desktop.autostart import macos as _entry
else:
    from app.desktop.autostart import linux as _entry

# On Windows, `holdlight` would bring a console window with it.
PROGRAM = "holdlightw" if sys.platform == "win32" else "holdlight"


@dataclass(frozen=True)
class Autostart:
    enabled: bool
    problem: str = ""
    """Why an entry that exists would not run."""


def own_command() -> list[str]:
    """How to start this Holdlight from anywhere. Never `python -m app`, which any ./app folder shadows."""
    if getattr(sys, "frozen", False):
        return [str(Path(sys.executable).with_stem(PROGRAM))]
    started_as = Path(sys.argv[0]).absolute()
    folders = [str(started_as.parent)] if started_as.stem in ("holdlight", PROGRAM) else []
    for folder in (*folders, sysconfig.get_path("scripts"), None):
        if program := shutil.which(PROGRAM, path=folder):
            return [str(Path(program).absolute())]
    raise HoldlightError(f"The {PROGRAM} command is not installed. Install Holdlight with pipx, uv or pip.")


def enable() -> None:
    try:
        _entry.write([*own_command(), "--at-login"])
    except OSError as error:
        raise HoldlightError(f"Start at login cannot be turned on: {error}") from error


def disable() -> list[Path]:
    """Returns the files that it removed."""
    try:
        return _entry.delete()
    except OSError as error:
        raise HoldlightError(f"Start at login cannot be turned off: {error}") from error


def status() -> Autostart:
    try:
        program = _entry.program()
    except FileNotFoundError:
        return Autostart(enabled=False)
    except HoldlightError as error:
        problem = str(error)
    except (OSError, ValueError, LookupError) as error:
        problem = f"The login entry cannot be read ({error})."
    else:
        if shutil.which(program):
            return Autostart(enabled=True)
        problem = f"The login entry runs {program}, which is gone or cannot be run."
    return Autostart(enabled=True, problem=f"{problem} Turn start at login off and on again.")
