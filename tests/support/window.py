"""The real window over a service, and an owner's hands."""

import asyncio
import contextlib

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from app.desktop.places import find_places
from app.ui.actions import Actions
from app.ui.window import Window
from tests.support.running import running_service
from tests.support.system import until


@contextlib.asynccontextmanager
async def window_on(service):
    actions = Actions(service)
    window = Window(actions, quit=lambda: None)
    window.resize(1200, 820)
    window.present()
    try:
        await asyncio.sleep(0.01)
        yield window
    finally:
        window.hide()
        await actions.tasks.close()
        actions.stale.disconnect()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def demo():
    return running_service(find_places(demo=True))


def visible_button(parent, text):
    buttons = parent.findChildren(QAbstractButton)
    return next(
        (b for b in buttons if b.isVisible() and b.isEnabled() and text in (b.text(), b.accessibleName())),
        None,
    )


async def click(parent, text):
    target = await until(lambda: visible_button(parent, text))
    QTest.mouseClick(target, Qt.MouseButton.LeftButton, pos=target.rect().center() * 0.3)


def words(parent):
    return "\n".join(label.text() for label in parent.findChildren(QLabel) if label.isVisible())
