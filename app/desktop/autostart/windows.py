"""A value under the user's Run key."""

import contextlib
import shlex
import subprocess
import sys
import winreg
from pathlib import Path

from app.errors import HoldlightError

assert sys.platform == "win32"

NAME = "Holdlight"
RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
# Task Manager's switch: the first byte is odd when the entry is off.
APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"


def write(command: list[str]) -> None:
    delete()
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN) as key:
        winreg.SetValueEx(key, NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(command))


def delete() -> list[Path]:
    for name in (RUN, APPROVED):
        with (
            contextlib.suppress(FileNotFoundError),
            winreg.OpenKey(winreg.HKEY_CURRENT_USER, name, access=winreg.KEY_SET_VALUE) as key,
        ):
            winreg.DeleteValue(key, NAME)
    return []


def program() -> str:
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, RUN) as key:
        command: str = winreg.QueryValueEx(key, NAME)[0]
    with contextlib.suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, APPROVED) as key:
        if winreg.QueryValueEx(key, NAME)[0][0] % 2:
            raise HoldlightError("The login entry is switched off in Windows' Startup apps.")
    return shlex.split(command, posix=False)[0].strip('"')
