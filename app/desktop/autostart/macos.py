"""A launch agent."""

import plistlib
from pathlib import Path
from xml.parsers.expat import ExpatError

from app.desktop.autostart.entry_file import remove
from app.errors import HoldlightError

LABEL = "org.holdlight.Holdlight"


def write(command: list[str]) -> None:
    _file().parent.mkdir(parents=True, exist_ok=True)
    _file().write_bytes(plistlib.dumps({"Label": LABEL, "ProgramArguments": command, "RunAtLoad": True}))


def delete() -> list[Path]:
    return remove(_file())


def program() -> str:
    try:
        agent = plistlib.loads(_file().read_bytes())
    except ExpatError as error:
        raise ValueError(error) from error
    if agent.get("Disabled") or not agent.get("RunAtLoad"):
        raise HoldlightError("The launch agent is switched off.")
    return str(agent["ProgramArguments"][0])


def _file() -> Path:
    return Path.home() / "Library/LaunchAgents" / f"{LABEL}.plist"
