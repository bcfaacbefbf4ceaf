"""The display, the tray's host and quit signals, and the whole layer under Qt's loop."""

import asyncio
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from app.desktop import display
from tests.desktop.helpers import write
from tests.support.desktop import background, fake_logind, on_bus
from tests.support.system import running, until

ROOT = Path(__file__).parents[2]
PROGRAM = """
import asyncio, pathlib, sys
from app.desktop.power import watch_power
from app.desktop.signals import on_quit_signal
from app.desktop.wallpaper import follow_wallpaper

async def main():
    async def on_event(event):
        print(event)
    quit = asyncio.Event()
    on_quit_signal(quit.set)
    async with asyncio.TaskGroup() as group:
        tasks = [
            group.create_task(watch_power(on_event, lambda *status: None)),
            group.create_task(follow_wallpaper(lambda now: print(now.path), pathlib.Path("~/wall"))),
        ]
        await quit.wait()
        for task in tasks:
            task.cancel()
    print("finished")

if sys.argv[1] == "qasync":
    import qasync
    from PySide6.QtCore import QCoreApplication
    application = QCoreApplication([])
    with qasync.QEventLoop(application) as loop:
        loop.run_until_complete(main())
else:
    asyncio.run(main())
    assert "PySide6" not in sys.modules
"""


@pytest.mark.parametrize("loop", ["asyncio", "qasync"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
async def test_runs_and_quits_cleanly_on_either_loop(bus, home, loop, number):
    log = home / "log"
    words = (sys.executable, "-u", "-W", "error", "-c", PROGRAM, loop)
    with log.open("w") as file, running(*words, cwd=ROOT, stdout=file, stderr=file) as process:
        async with fake_logind() as logind:
            await until(lambda: "None" in log.read_text())
            await logind.sleep()
            write(home / "new").replace(home / "wall")
            await until(lambda: "wall" in log.read_text())
            process.send_signal(number)
            await until(lambda: process.poll() is not None)
    assert log.read_text().split() == ["None", "sleep", str(home / "wall"), "finished"]
    assert process.returncode == 0


def qt_problem(**variables):
    """In a process of its own, since it loads Qt's libraries for good."""
    code = "from app.desktop.display import qt_problem; print(qt_problem(), end='')"
    return subprocess.check_output(
        [sys.executable, "-c", code], cwd=ROOT, env=os.environ | variables, text=True
    )


def test_has_display():
    assert not display.has_display()
    os.environ["WAYLAND_DISPLAY"] = "wayland-0"
    assert display.has_display()


def test_a_working_screen_is_no_problem_even_if_wayland_is_gone(screen):
    assert qt_problem() == ""
    assert qt_problem(WAYLAND_DISPLAY="gone") == ""
    assert qt_problem(DISPLAY="", QT_QPA_PLATFORM="offscreen") == ""


def test_a_display_that_cannot_be_opened():
    assert "The display nonsense cannot be opened" in qt_problem(DISPLAY="nonsense")
    assert "gone cannot be opened" in qt_problem(WAYLAND_DISPLAY="gone")
    assert "Check QT_QPA_PLATFORM" in qt_problem(QT_QPA_PLATFORM="xbc")


def test_libraries_that_do_not_load_are_named_with_their_packages(home):
    for name in ("libxcb-cursor.so.0", "libxcb-icccm.so.4"):
        write(home / "lib" / name, "")
    problem = qt_problem(DISPLAY="nonsense", LD_LIBRARY_PATH=str(home / "lib"))
    assert "libxcb-cursor.so.0, libxcb-icccm.so.4" in problem
    assert "sudo apt install libxcb-cursor0 libxcb-icccm4\n" in problem
    assert "sudo dnf install xcb-util-cursor xcb-util-wm\n" in problem
    assert "sudo pacman -S --needed xcb-util-cursor xcb-util-wm\n" in problem


async def test_a_tray_host_that_starts_later_is_noticed_and_one_already_there_is_not(bus):
    appeared = []
    async with (
        on_bus(display.TRAY_WATCHER) as panel,
        background(display.watch_tray_host(lambda: appeared.append(1))),
    ):
        await asyncio.sleep(0.1)
        assert not appeared

        async def restart_panel():
            await panel.release_name(display.TRAY_WATCHER)
            await panel.request_name(display.TRAY_WATCHER)
            return appeared

        await until(restart_panel)


async def test_with_no_bus_there_is_no_tray_host_to_wait_for():
    appeared = []
    await asyncio.wait_for(display.watch_tray_host(lambda: appeared.append(1)), 10)
    assert not appeared
