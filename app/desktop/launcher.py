"""Holdlight's place among this user's applications."""

import os
import plistlib
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

import platformdirs

from app.bundled import resource
from app.desktop import autostart, desktop_entry, programs
from app.errors import HoldlightError


class Package(NamedTuple):
    """The installer or the .deb that put this program here. It owns the launcher entry."""

    entry: Path
    removal: str


def package() -> Package | None:
    if not getattr(sys, "frozen", False):
        return None
    folder = Path(sys.executable).parent
    if (folder / "Uninstall Holdlight.exe").exists():
        return Package(_places()[0], "remove it under Installed apps, in Windows' Settings")
    entry = folder.parent.parent / "share/applications" / desktop_entry.FILE_NAME
    if folder.parent.name == "lib" and entry.exists():
        return Package(entry, "`sudo apt remove holdlight` removes it")
    return None


def install() -> list[Path]:
    """Adds the launcher entry and its icon, and returns what it wrote."""
    try:
        for path in _places():
            path.parent.mkdir(parents=True, exist_ok=True)
        _write(autostart.own_command(), *_places())
    except OSError as error:
        raise HoldlightError(f"The launcher entry cannot be added: {error}") from error
    if absent := [path for path in _places() if not path.exists()]:
        raise HoldlightError(f"The launcher entry cannot be added: {absent[0]} was not made.")
    return _places()


def identify() -> None:
    """The desktop's portal knows a program only by a desktop entry that is named after its id."""
    path, wanted = _identity(), desktop_entry.hidden_entry(autostart.own_command()).encode()
    try:
        if not path.exists() or path.read_bytes() != wanted:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(wanted)
    except OSError as error:
        raise HoldlightError(f"{path} cannot be written: {error.strerror}.") from error


def remove() -> list[Path]:
    """Removes this user's entries, that for login too, and the icon. Returns the files that there were."""
    return remove_own_entry() + _remove([_identity()]) + autostart.disable()


def remove_own_entry() -> list[Path]:
    """What `install` wrote, which would hide a package's entry."""
    installed = package()
    return _remove([path for path in _places() if not installed or path != installed.entry])


def _remove(paths: list[Path]) -> list[Path]:
    present = [path for path in paths if path.exists()]
    try:
        for path in present:
            path.unlink()
        for folder in _own_folders():
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()
    except OSError as error:
        raise HoldlightError(f"The launcher entry cannot be removed: {error}") from error
    return present


def _identity() -> Path:
    return platformdirs.user_data_path() / "applications" / f"{desktop_entry.APP_ID}.desktop"


def _own_folders() -> list[Path]:
    """A macOS application is a folder."""
    bundle = Path.home() / "Applications/Holdlight.app"
    return [bundle / "Contents/MacOS", bundle / "Contents", bundle] if sys.platform == "darwin" else []


if sys.platform == "win32":
    # The paths travel in variables, so that PowerShell never reads them as code.
    SHORTCUT = (
        "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:HOLDLIGHT_LINK); "
        "$link.TargetPath = $env:HOLDLIGHT_PROGRAM; $link.Save()"
    )

    def _places() -> list[Path]:
        return [Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Holdlight.lnk")]

    def _write(command: list[str], *places: Path) -> None:
        variables = {"HOLDLIGHT_LINK": str(places[0]), "HOLDLIGHT_PROGRAM": command[0]}
        programs.run("powershell", "-NoProfile", "-NonInteractive", "-Command", SHORTCUT, **variables)

elif sys.platform == "darwin":

    def _places() -> list[Path]:
        scripts, contents, _ = _own_folders()
        return [contents / "Info.plist", scripts / "holdlight"]

    def _write(command: list[str], *places: Path) -> None:
        info, script = places
        keys = {"CFBundleName": "Holdlight", "CFBundleExecutable": script.name, "CFBundlePackageType": "APPL"}
        info.write_bytes(plistlib.dumps(keys))
        script.write_text(f"#!/bin/sh\nexec {shlex.join(command)}\n", "utf-8")
        script.chmod(0o755)

else:

    def _places() -> list[Path]:
        data = platformdirs.user_data_path()
        return [
            data / "applications" / desktop_entry.FILE_NAME,
            data / "icons/hicolor/scalable/apps/holdlight.svg",
        ]

    def _write(command: list[str], *places: Path) -> None:
        entry, icon = places
        shutil.copyfile(resource("icons/holdlight.svg"), icon)
        entry.write_text(desktop_entry.entry(command), "utf-8")
