"""Widgets are tested on a real QApplication, with asyncio running on Qt's loop as it does in the app."""

import asyncio
import sys

import pytest
from PySide6.QtCore import QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from app.desktop.qt_loop import QtLoop
from app.ui.widgets import theme
from tests.support.own_processes import only_own_processes

# What the offscreen platform lacks is no fault of the app's.
PLATFORM_LIMITS = ("This plugin does not support", "XDG_RUNTIME_DIR", "systemTrayWindowChanged")


def application():
    if not QApplication.instance():
        application.kept = QApplication(["holdlight", "-platform", "offscreen"])
        application.kept.setQuitOnLastWindowClosed(False)
        theme.follow_system()
    return QApplication.instance()


class ResumableLoop(QtLoop):
    """It stops between a fixture and its test. qasync then steps tasks once more, with no running loop."""

    def run_until_complete(self, future):
        future = asyncio.ensure_future(future, loop=self)

        def stop(_):
            self.stop()

        future.add_done_callback(stop)
        try:
            self.run_forever()
        finally:
            future.remove_done_callback(stop)
        return future.result()


def qt_loop(kept=[]):  # noqa: B006
    """Old loops are kept: Qt crashes if another thread's garbage collection takes one that has timers."""
    kept.append(ResumableLoop(application()))
    return kept[-1]


def pytest_asyncio_loop_factories(config, item):
    return {"qt": qt_loop}


@pytest.fixture(autouse=True)
def no_qt_complaints(monkeypatch):
    """Qt's warnings, and exceptions in slots, fail the test."""
    complaints = []

    def note(kind, context, message):
        if kind != QtMsgType.QtDebugMsg and not any(limit in message for limit in PLATFORM_LIMITS):
            complaints.append(message)

    application()
    qInstallMessageHandler(note)
    monkeypatch.setattr(sys, "excepthook", lambda kind, problem, trace: complaints.append(problem))
    yield
    qInstallMessageHandler(None)
    assert not complaints


@pytest.fixture
def own_processes():
    """Another test's OpenRGB would count as an open copy."""
    with only_own_processes():
        yield
