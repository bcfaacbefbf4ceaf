"""What only Windows has: its event loop, its registry, and the tray app behind a named pipe."""

import ctypes
import os
import subprocess
import sys
import uuid
import winreg
from ctypes import wintypes
from pathlib import Path

import pytest

from app.desktop import autostart, registry
from app.desktop.accent import follow_accent
from app.desktop.places import find_places
from app.service.local_socket import address_file
from app.storage.text_files import write_text
from tests.desktop.helpers import following, write
from tests.support.desktop import background
from tests.support.processes import resident
from tests.support.product import BLUE, all_show, holdlight, rival_writes, simulated, sticks
from tests.support.system import until

QT_TRAY_MESSAGE, NIN_BALLOONUSERCLICK = 0x8065, 0x405
user32 = ctypes.WinDLL("user32")
user32.FindWindowW.restype = wintypes.HWND

COUNT_WAITS = """
import _overlapped, asyncio, socket
from PySide6.QtCore import QCoreApplication
from app.desktop.qt_loop import QtLoop

waits, wait = [], _overlapped.GetQueuedCompletionStatus
_overlapped.GetQueuedCompletionStatus = lambda *given: waits.append(given) or wait(*given)

async def idle_then_read():
    ours, theirs = socket.socketpair()
    ours.setblocking(False)
    reading = asyncio.create_task(loop.sock_recv(ours, 1))
    before = len(waits)
    await asyncio.sleep(0.5)
    idle = len(waits) - before
    theirs.send(b"x")
    print(idle <= 1, await reading)

with QtLoop(QCoreApplication([])) as loop:
    loop.run_until_complete(idle_then_read())
    loop.run_until_complete(idle_then_read())
"""


@pytest.fixture(autouse=True)
def own_registry():
    """An empty key stands for the user's, in this process."""
    override = ctypes.WinDLL("advapi32").RegOverridePredefKey
    user = wintypes.HKEY(winreg.HKEY_CURRENT_USER)
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, rf"Software\HoldlightTests\{uuid.uuid4()}") as key:
        assert override(user, wintypes.HKEY(int(key))) == 0
        yield
        override(user, None)


def set_value(key, name, value):
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, key) as opened:
        kind = winreg.REG_DWORD if isinstance(value, int) else winreg.REG_SZ
        winreg.SetValueEx(opened, name, 0, kind, value)


def test_the_loop_sleeps_until_there_is_input_and_stops_cleanly():
    done = subprocess.run([sys.executable, "-c", COUNT_WAITS], capture_output=True, text=True)
    assert (done.stdout.splitlines(), done.stderr) == (["True b'x'"] * 2, "")


def test_a_file_is_saved_while_another_program_reads_it(home):
    settings = write(home / "settings.toml", "a long old text")
    with settings.open():  # as a virus scanner or the search index does
        write_text(settings, "new")
    assert settings.read_text() == "new"


def test_the_login_entry_starts_the_program_that_has_no_console():
    autostart.enable()
    assert autostart.status() == autostart.Autostart(True)
    command = registry.value(autostart.windows.RUN, "Holdlight")
    assert command.lower().endswith("\\holdlightw.exe --at-login")
    autostart.disable()
    assert autostart.status() == autostart.Autostart(False)


async def test_the_accent_colour_is_followed():
    key, seen = r"Software\Microsoft\Windows\DWM", []
    set_value(key, "AccentColor", 0xFFD77800)
    async with background(follow_accent(lambda colour, problem: seen.append(colour))):
        await until(lambda: seen == ["#0078d7"])
        set_value(key, "AccentColor", 0xFF0000FF)
        await until(lambda: seen[-1] == "#ff0000")
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key, access=winreg.KEY_SET_VALUE) as opened:
            winreg.DeleteValue(opened, "AccentColor")  # as other tests, which share the registry, expect
        await until(lambda: seen[-1] == "")


async def test_the_wallpaper_is_followed_from_a_picture_to_a_colour():
    themes = Path(os.environ["APPDATA"], "Microsoft/Windows/Themes")
    picture = write(themes / "TranscodedWallpaper")
    set_value(r"Control Panel\Desktop", "WallPaper", "C:\\picture.jpg")
    set_value(r"Control Panel\Colors", "Background", "16 32 48")
    async with following() as seen:
        await seen.shows(picture)
        set_value(r"Control Panel\Desktop", "WallPaper", "")
        await seen.shows("#102030")


async def test_the_tray_app_takes_commands_over_its_pipe_and_opens_at_a_click_on_the_notification():
    def window_shows():
        return user32.IsWindowVisible(wintypes.HWND(user32.FindWindowW(None, "Holdlight")))

    (stick,) = sticks(1)
    async with simulated([stick]) as simulator:
        os.environ["HOLDLIGHT_SERVER"] = simulator.address
        async with resident("--at-login") as app:
            assert "\\\\.\\pipe\\" in address_file(find_places()).read_text()
            os.environ["PYTHONPROFILEIMPORTTIME"] = "1"
            result = await holdlight("apply", "blue")
            assert result.status == 0 and all_show([stick], BLUE)
            assert "thin_client" in result.err and "argparse" not in result.err

            rival_writes(simulator, stick)
            assert not window_shows()
            # What Windows sends for that click. Wine draws the notification, but passes no click on.
            tray = wintypes.HWND(user32.FindWindowW(None, "QTrayIconMessageWindow"))
            user32.PostMessageW(tray, QT_TRAY_MESSAGE, 0, NIN_BALLOONUSERCLICK)
            await until(window_shows, 30)
            assert "Traceback" not in app.said()
