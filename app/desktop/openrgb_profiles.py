"""Finds the profiles that OpenRGB has saved."""

import os
import sys
from pathlib import Path

import msgspec
from msgspec import Struct

from app.desktop.openrgb_copies import FLATPAK_ID
from app.desktop.openrgb_program import windows_folders

LINUX_SERVICE_FOLDER = Path("/etc/openrgb")
NAME_SOUGHT_IN_BYTES = 2 * 1024 * 1024


class _Named(Struct):
    profile_name: str


def profiles() -> dict[str, Path]:
    """By name, in order. Of two with one name the later is meant: 1.0 keeps the .orp that it converts."""
    files = [
        file
        for folder in _configuration_folders()
        for file in (*_files(folder, ".orp"), *_files(folder / "profiles", ".json"))
    ]
    named = {_name(file): file for file in sorted(files, key=os.path.getmtime)}
    return {name: named[name] for name in sorted(named, key=str.casefold)}


def _configuration_folders() -> list[Path]:
    if sys.platform == "win32":
        own = Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming", "OpenRGB")
        return [own, *(folder / "service_config" for folder in windows_folders())]
    own = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "OpenRGB")  # on macOS too
    return [own, Path.home() / ".var/app" / FLATPAK_ID / "config/OpenRGB", LINUX_SERVICE_FOLDER]


def _files(folder: Path, suffix: str) -> list[Path]:
    try:
        return [file for file in folder.iterdir() if file.suffix == suffix and file.is_file()]
    except OSError:  # Most of the folders are absent, and the service's may be closed to us.
        return []


def _name(file: Path) -> str:
    """1.0 drops punctuation from the file's name, and keeps the whole name inside."""
    name = file.stem
    if file.suffix == ".json":
        try:
            with file.open("rb") as stream:
                name = msgspec.json.decode(stream.read(NAME_SOUGHT_IN_BYTES), type=_Named).profile_name
        except (OSError, ValueError, RecursionError):
            name = file.stem  # It is still listed, and reading it says what is wrong.
    return "".join(filter(str.isprintable, name)).strip() or file.name
