"""Remakes docs/window.png from the real window over the demo: python -m bench.screenshot"""

import asyncio

import qasync
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from app.service.requests import Apply, Upset, UpsetDemo
from app.ui.widgets import theme
from bench.rigs import ROOT, private_home
from tests.support.system import until
from tests.support.window import demo, window_on


async def main():
    async with demo() as service, window_on(service) as window:
        await service.set("wallpaper", follow=False)
        await service.ask(Apply(scene="Neon"))
        window.chat.ask("warmer colours")
        await until(lambda: not window.chat.busy)
        await service.ask(UpsetDemo(Upset.RIVAL))
        await asyncio.sleep(0.5)
        window.grab().save(str(ROOT / "docs/window.png"))


with private_home():
    application = QApplication(["holdlight", "-platform", "offscreen"])
    application.setFont(QFont("Inter", 10))
    theme.follow_system()
    theme.use(theme.DARK)
    with asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(application)) as runner:
        runner.run(main())
