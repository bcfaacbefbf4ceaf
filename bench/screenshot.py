"""Remakes docs/window.png from the real window over the demo: python -m bench.screenshot

It looks best with the Inter font installed.
"""

import asyncio
import os
from pathlib import Path

import qasync
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QLinearGradient, QPainter, QPolygonF, QRadialGradient
from PySide6.QtWidgets import QApplication

from app.service.requests import Apply, Upset, UpsetDemo
from app.ui.widgets import theme
from bench.rigs import ROOT, private_home
from tests.support.system import until
from tests.support.window import demo, window_on

RIDGES = (
    ("#7a1fd6", (250, 190, 235, 170, 240, 265, 215, 160, 225)),
    ("#2a1fc0", (290, 250, 215, 280, 300, 270, 290, 235, 275)),
    ("#0b1470", (300, 330, 310, 335, 320, 340, 305, 325, 300)),
)


def paint_wallpaper(path):
    """Dusk over mountains."""
    picture = QImage(640, 360, QImage.Format.Format_RGB32)
    sky, sun = QLinearGradient(0, 0, 0, 260), QRadialGradient(340, 215, 150)
    sky.setStops(
        [(0, QColor("#00b4ff")), (0.2, QColor("#0098ff")), (0.5, QColor("#a020f0")), (0.8, QColor("#ff2a8a"))]
    )
    sun.setStops([(0.36, QColor("#ffa020")), (0.38, QColor("#d0ff6a20")), (1, QColor("#00ff6a20"))])
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for brush in (sky, sun):
            painter.fillRect(QRectF(picture.rect()), brush)
        for colour, heights in RIDGES:
            peaks = [QPointF(80 * place, height) for place, height in enumerate(heights)]
            painter.setBrush(QColor(colour))
            painter.drawPolygon(QPolygonF([*peaks, QPointF(640, 360), QPointF(0, 360)]))
    picture.save(path)


async def main():
    paint_wallpaper(wallpaper := str(Path.home() / "dusk.png"))
    async with demo() as service, window_on(service) as window:
        window.resize(1240, 830)
        await service.set("wallpaper", path=wallpaper)
        await service.ask(Apply(wallpaper=True))
        window.chat.ask("a bit more vivid")
        await until(lambda: not window.chat.busy)
        await service.ask(UpsetDemo(Upset.RIVAL))
        await asyncio.sleep(1.5)
        window.grab().save(str(ROOT / "docs/window.png"))


fonts = {name: value for name, value in os.environ.items() if name.startswith("FONTCONFIG")}
with private_home():
    os.environ.update(fonts, QT_SCALE_FACTOR="1.5")
    application = QApplication(["holdlight", "-platform", "offscreen"])
    application.setFont(QFont("Inter", 10))
    theme.follow_system()
    theme.use(theme.DARK)
    with asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(application)) as runner:
        runner.run(main())
