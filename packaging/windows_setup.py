"""The steps that the installer leaves to the installed program: `holdlight --setup STEP`."""

import contextlib
import ctypes
import os
import sys
import winreg
from ctypes import wintypes
from pathlib import Path

import psutil

FOLDER = Path(sys.executable).parent
CLOSED_THE_APP = 10  # installer.nsi starts it again
QUIT_SECONDS = 10
WM_QUIT = 0x0012


def close() -> int:
    """Ends every process of this installation, as Windows cannot replace files that are in use."""
    copies = [
        process
        for process in psutil.process_iter(["exe"])
        if process.info["exe"] and Path(process.info["exe"]).parent == FOLDER
        if Path(process.info["exe"]).stem in ("holdlight", "holdlightw") and process.pid != os.getpid()
    ]
    threads = _threads_of_qt_windows()
    apps = [process for process in copies if process.pid in threads]
    for app in apps:
        ctypes.windll.user32.PostThreadMessageW(threads[app.pid], WM_QUIT, 0, 0)
    psutil.wait_procs(apps, QUIT_SECONDS)
    for process in copies:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(copies, QUIT_SECONDS)
    return CLOSED_THE_APP if apps else 0


def _threads_of_qt_windows() -> dict[int, int]:
    """By process. Hidden windows count, and the tray icon has one."""
    user32, threads = ctypes.windll.user32, {}

    @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    def note(handle: int, _: int) -> bool:
        window, process, kind = wintypes.HWND(handle), wintypes.DWORD(), ctypes.create_unicode_buffer(64)
        user32.GetClassNameW(window, kind, len(kind))
        if kind.value.startswith("Qt"):
            thread = user32.GetWindowThreadProcessId(window, ctypes.byref(process))
            threads[process.value] = thread
        return True

    user32.EnumWindows(note, 0)
    return threads


# NSIS would cut a PATH off at 1,024 characters.
def add_to_path() -> int:
    entries, kind = _read_path()
    if not any(map(_is_our_folder, entries)):
        # A closing semicolon stays at the end, so that removal gives back the same text.
        entries.insert(len(entries) - (entries[-1:] == [""]), str(FOLDER))
        _write_path(entries, kind)
    return 0


def remove_from_path() -> int:
    entries, kind = _read_path()
    if any(map(_is_our_folder, entries)):
        _write_path([entry for entry in entries if not _is_our_folder(entry)], kind)
    return 0


def _is_our_folder(entry: str) -> bool:
    return Path(winreg.ExpandEnvironmentStrings(entry.strip().strip('"'))) == FOLDER


def _read_path() -> tuple[list[str], int]:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
            text, kind = winreg.QueryValueEx(key, "Path")
    except FileNotFoundError:
        return [], winreg.REG_EXPAND_SZ
    return text.split(";"), kind


def _write_path(entries: list[str], kind: int) -> None:
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        if entries:
            winreg.SetValueEx(key, "Path", 0, kind, ";".join(entries))
        else:
            winreg.DeleteValue(key, "Path")


STEPS = {"close": close, "add-to-path": add_to_path, "remove-from-path": remove_from_path}
