"""The tray app as a whole process, timed by watching the screen."""

import contextlib
import statistics
import subprocess
import sys
import time

import psutil

from app.desktop.places import find_places
from app.service.replies import Health
from app.service.requests import Doctor, Restore, Status
from app.ui.widgets.theme import LIGHT
from bench.desk import HEIGHT, Rival, ask, cpu_percent, desk, worst_stall_ms
from bench.rigs import RIGS, real_rig, speaking, table
from tests.support.product import HOLDLIGHT, holdlight
from tests.support.system import running

IN_THE_TRAY = (HOLDLIGHT, "--at-login")  # started by hand, it would open its window
PANEL = (HEIGHT - 40, HEIGHT)
IDLE_SECONDS = 30
WATCHFUL = """
[sleep]
off_after_idle_minutes = 30
off_with_screen = true

[night]
enabled = true

[rules.Game]
scene = "Ember"
program = "a-game"

[rules.Early]
off = true
start = "04:00"
end = "04:01"
"""
BARE_QT = f"""
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QApplication, QSystemTrayIcon
application, picture = QApplication([]), QPixmap(64, 64)
picture.fill("{LIGHT.well}")
icon = QSystemTrayIcon(picture)
icon.show()
application.exec()
"""


def mebibytes(process):
    return psutil.Process(process.pid).memory_info().rss / 2**20


def xdotool(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True)


@contextlib.contextmanager
def launched(screen, *command):
    screen.ms_until(lambda: not screen.shows(LIGHT.well, PANEL), time.perf_counter())
    started = time.perf_counter()
    with running(*command) as process:
        process.launch_ms = screen.ms_until(lambda: screen.shows(LIGHT.well, PANEL), started)
        yield process


def launch_ms(screen, *command):
    times = []
    for _ in range(5):
        with launched(screen, *command) as process:
            times.append(process.launch_ms)
    return statistics.median(times)


def open_window(screen):
    xdotool("mousemove", 20, HEIGHT - 20)
    started = time.perf_counter()
    xdotool("mousedown", 1, "mouseup", 1)
    return screen.ms_until(lambda: screen.shows(LIGHT.good), started)


def highlight_ms(screen, rival):
    times = []
    for trial in range(9):
        time.sleep(1.1 + trial * 0.06)  # past the repeats, and out of step with any polling
        started = time.perf_counter()
        rival.paint(rival.devices[:1], b"\0\xff\0")
        times.append(screen.ms_until(lambda: screen.shows(LIGHT.warning), started))
        ask(Restore())
        screen.ms_until(lambda: not screen.shows(LIGHT.warning), time.perf_counter())
    return f"{statistics.median(times):.0f}, worst {max(times):.0f}"


def resting_with_rules(screen):
    """With idle detection, the screen's power, night hours and a timed and a program rule all watched."""
    settings = find_places().settings
    before = settings.read_text()
    settings.write_text(before + WATCHFUL)
    try:
        with launched(screen, *IN_THE_TRAY) as app:
            time.sleep(4)
            watching = {check.name for check in ask(Doctor()).checks if check.level is Health.OK}
            assert {"Idle", "Rule: Game"} <= watching, watching
            return cpu_percent(app, 2 * IDLE_SECONDS)
    finally:
        settings.write_text(before)


def figures(screen, server):
    found = {"Launch to tray icon (ms)": launch_ms(screen, *IN_THE_TRAY)}
    with launched(screen, *IN_THE_TRAY) as app, contextlib.closing(Rival(server.port)) as rival:
        time.sleep(4)
        found["Idle CPU (% of a core)"] = cpu_percent(app, IDLE_SECONDS)
        found["Idle memory (MiB)"] = mebibytes(app)
        with rival.animating():
            time.sleep(1)
            found["Rival at 60 Hz, window closed (% of a core)"] = cpu_percent(app, 10)
        while ask(Status()).exit_status:  # a busy server may still hold some of the rival's frames
            ask(Restore())
            time.sleep(1.5)
        found["First tray click to painted window (ms)"] = open_window(screen)
        found["Rival's change to highlighted (ms)"] = highlight_ms(screen, rival)
        with rival.animating():
            found["Rival at 60 Hz, window open: worst stall (ms)"] = worst_stall_ms(10)
        ask(Restore())
        xdotool("key", "ctrl+w")
        time.sleep(2)
        found["Memory after the window has been open (MiB)"] = mebibytes(app)
    found["Idle CPU with idle detection and rules (% of a core)"] = resting_with_rules(screen)
    return found


async def measure():
    columns = {}
    for size in RIGS:
        with real_rig(size) as server:
            await holdlight("apply", "red", "blue")
            async with desk(server.folder.parent) as screen:
                if size == "typical":
                    bare = launch_ms(screen, sys.executable, "-c", BARE_QT)
                    with launched(screen, sys.executable, "-c", BARE_QT) as process:
                        bare_memory = mebibytes(process)
                for protocol in (6, 4):
                    with speaking(protocol, server):
                        columns[f"{size}, protocol {protocol}"] = figures(screen, server)
    rows = ([name, *(column[name] for column in columns.values())] for name in next(iter(columns.values())))
    return [
        *table(("", *columns), rows),
        "",
        f"Bare Qt reaches the tray in {bare:.0f} ms and holds {bare_memory:.0f} MiB.",
    ]
