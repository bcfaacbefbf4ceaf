"""The real process on a real X desktop: a window manager, a tray, and a pointer."""

import asyncio
import contextlib
import os
import subprocess
import sys
from pathlib import Path

from PIL import ImageGrab

from tests.support.product import HOLDLIGHT
from tests.support.system import need, running, until

TRAY = ["--edge", "bottom", "--align", "left", "--widthtype", "pixel", "--width", "64", "--height", "40"]
# A window to drag a file from, as a file manager would offer it.
DRAG_SOURCE = """
import sys
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QDrag
from PySide6.QtWidgets import QApplication, QLabel

class Source(QLabel):
    def mouseMoveEvent(self, event):
        data, drag = QMimeData(), QDrag(self)
        data.setUrls([QUrl.fromLocalFile(sys.argv[1])])
        drag.setMimeData(data)
        drag.exec()

application = QApplication([])
source = Source("file", windowTitle="Files")
source.setGeometry(0, 30, 90, 90)
source.show()
application.exec()
"""


async def xdotool(*words):
    done = await asyncio.to_thread(
        subprocess.run, ["xdotool", *map(str, words)], capture_output=True, text=True
    )
    return done.stdout.strip()


async def shown(name):
    await xdotool("set_desktop", 0)  # openbox can sit on a request to map a window until its next event
    return await xdotool("search", "--onlyvisible", "--name", name)


async def geometry(window):
    values = dict(
        line.split("=") for line in (await xdotool("getwindowgeometry", "--shell", window)).splitlines()
    )
    return [int(values[key]) for key in ("X", "Y", "WIDTH", "HEIGHT")]


def screenshot():
    return ImageGrab.grab(xdisplay=os.environ["DISPLAY"])


def colours_on_screen(box=None):
    return {f"#{bytes(colour).hex()}" for _, colour in screenshot().crop(box).getcolors(2**24)}


def tray_has_icon():
    height = screenshot().height
    return "#0c0d12" in colours_on_screen((0, height - 40, 64, height))


async def click_tray():
    await xdotool("mousemove", 20, screenshot().height - 20, "click", 1)


@contextlib.asynccontextmanager
async def window_manager():
    ready = Path.home() / "openbox-ready"
    with running(need("openbox", "xdotool", "trayer"), "--startup", f"touch {ready}"):
        await until(ready.exists, 30)
        yield


@contextlib.asynccontextmanager
async def panel():
    with running("trayer", *TRAY):
        await until(lambda: shown("^panel$"))
        yield


@contextlib.contextmanager
def tray_app(log, *words):
    with log.open("w") as output, running(HOLDLIGHT, *words, stdout=output, stderr=output) as process:
        yield process
    assert "Traceback" not in log.read_text(), log.read_text()


async def drag(path, window):
    left, top, width, height = await geometry(window)
    with running(sys.executable, "-c", DRAG_SOURCE, path):
        source = await until(lambda: shown("^Files$"), 30)
        await xdotool(
            "windowactivate", "--sync", source, "mousemove", "--window", source, 40, 40, "mousedown", 1
        )
        for step in range(1, 11):
            await xdotool(
                "mousemove", 40 + (left + width // 2) * step // 10, 60 + (top + height // 2) * step // 10
            )
            await asyncio.sleep(0.1)
        await xdotool("mouseup", 1)
        await asyncio.sleep(1)  # the target fetches the data from the source after the drop
