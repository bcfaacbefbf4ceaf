"""Runs the tray app: Qt's event loop, the service, the tray and the window."""

import asyncio
import logging
import sys
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon, QPixmapCache
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from app.bundled import resource
from app.desktop.display import let_the_running_app_come_forward, watch_tray_host
from app.desktop.notifications import native_notifier
from app.desktop.qt_loop import QtLoop
from app.desktop.session import Session
from app.desktop.signals import on_quit_signal
from app.service.facade import Facade, Resident
from app.ui.actions import Actions
from app.ui.tray.menu import Tray
from app.ui.tray.notifier import TrayNotifier
from app.ui.widgets import theme

if TYPE_CHECKING:
    from app.ui.window import Window

OpenService = Callable[[], AbstractAsyncContextManager[Resident]]

ICON_SECONDS = 0.05  # the tray takes the icon in over a few turns of the loop, so slow imports wait
PIXMAP_KIB = 256  # Qt would keep thousands of past tray icons
PANEL_SECONDS = 20  # how long a panel may take to start at login


def run(open_service: OpenService, at_login: bool) -> None:
    qInstallMessageHandler(_log_for_qt)
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Holdlight")
    application.setDesktopFileName("holdlight")
    application.setQuitOnLastWindowClosed(False)
    QPixmapCache.setCacheLimit(PIXMAP_KIB)
    loop = QtLoop(application)
    asyncio.set_event_loop(loop)
    with loop:
        main = loop.create_task(_main(open_service, at_login))
        main.add_done_callback(lambda _: loop.stop())
        loop.run_forever()
        if not main.done():  # the desktop is logging out
            main.cancel()
            loop.run_until_complete(asyncio.wait([main]))
        if not main.cancelled():
            main.result()


def _log_for_qt(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    if kind is QtMsgType.QtFatalMsg:  # the process is about to abort, which no thread would outlive
        print(message, file=sys.__stderr__, flush=True)
    serious = kind not in (QtMsgType.QtDebugMsg, QtMsgType.QtInfoMsg)
    logging.getLogger("qt").log(logging.WARNING if serious else logging.DEBUG, "%s", message)


async def _main(open_service: OpenService, at_login: bool) -> None:
    quitting = asyncio.Event()
    on_quit_signal(quitting.set)
    let_the_running_app_come_forward()  # if there is one, opening the service asks it for its window
    async with open_service() as service:
        shell = Shell(service, quitting.set)
        try:
            shell.actions.tasks.start("start-up", shell.start(service.start, at_login))
            await quitting.wait()
            shell.hide()
        finally:
            await shell.actions.tasks.close()


class Shell:
    def __init__(self, service: Facade, quit: Callable[[], None]) -> None:
        self._quit, self._summonses = quit, 0
        self.actions = Actions(service)
        self.tray = Tray(self.actions, self.open_window, quit)
        self.tray.alert_clicked.connect(self.show_drift)
        service.subscribe(self._answer_summons)
        self.actions.failed.connect(lambda text: self.open_window() if text else None)

    @cached_property
    def window(self) -> "Window":
        from app.ui.window import Window  # after the icon is up, which should not wait for it

        theme.follow_system()
        QApplication.setWindowIcon(QIcon(str(resource("icons/holdlight.svg"))))
        return Window(self.actions, self._quit)

    async def start(self, start_service: Callable[[Session], Awaitable[None]], at_login: bool) -> None:
        await asyncio.sleep(ICON_SECONDS)
        self.actions.tasks.start("tray host", watch_tray_host(self.tray.appear))
        await start_service(Session(native_notifier(self.show_drift) or TrayNotifier(self.tray), at_login))
        self.window.ensurePolished()  # so that the first click finds it ready
        if at_login:
            for _ in range(PANEL_SECONDS):
                if not QSystemTrayIcon.isSystemTrayAvailable():
                    await asyncio.sleep(1)
        if not at_login or not QSystemTrayIcon.isSystemTrayAvailable():
            self.open_window()

    def open_window(self) -> None:
        self.window.present()

    def show_drift(self) -> None:
        self.window.present(on_zones=True)

    def hide(self) -> None:
        self.tray.icon.hide()
        if "window" in vars(self):
            self.window.hide()

    def _answer_summons(self) -> None:
        if (summonses := self.actions.now.summonses) != self._summonses:
            self._summonses = summonses
            self.open_window()
