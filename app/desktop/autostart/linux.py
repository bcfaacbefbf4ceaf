"""A desktop entry in the autostart folder."""

from pathlib import Path

import platformdirs

from app.desktop import desktop_entry, ini
from app.desktop.autostart.entry_file import remove
from app.errors import HoldlightError


def write(command: list[str]) -> None:
    _file().parent.mkdir(parents=True, exist_ok=True)
    _file().write_text(desktop_entry.entry(command), "utf-8")


def delete() -> list[Path]:
    return remove(_file())


def program() -> str:
    keys = ini.sections(_file().read_text("utf-8-sig"), str(_file()))["Desktop Entry"]
    if keys.get("hidden") == "true" or keys.get("x-gnome-autostart-enabled") == "false":
        raise HoldlightError("The login entry is switched off in the desktop's start-up settings.")
    return desktop_entry.command_of(keys["exec"])[0]


def _file() -> Path:
    return platformdirs.user_config_path() / "autostart" / desktop_entry.FILE_NAME
