import os
import signal
import sqlite3
from unittest import mock

import pytest

from app.engine import policy
from tests.support.clock import MovableClock
from tests.support.real_server import RealServer
from tests.support.system import private_bus, private_environment, virtual_screen


@pytest.fixture(autouse=True)
def home(tmp_path):
    """An empty home folder, and an environment that leads nowhere else."""
    folder = tmp_path / "home"
    with mock.patch.dict(os.environ, private_environment(folder), clear=True):
        yield folder


@pytest.fixture(autouse=True)
def quick_drivers(monkeypatch):
    """Or a test on an older server would sit out the slowest driver's time after each run of writes."""
    monkeypatch.setattr(policy, "SLOWEST_WRITE_SECONDS", 0.2)


@pytest.fixture
def clock():
    return MovableClock()


@pytest.fixture
def bus(home):
    """One private daemon that stands for both the session bus and the system bus."""
    with private_bus(home) as address:
        os.environ.update(DBUS_SESSION_BUS_ADDRESS=address, DBUS_SYSTEM_BUS_ADDRESS=address)
        yield address


@pytest.fixture
def screen(home):
    with virtual_screen() as display:
        os.environ["DISPLAY"] = display
        yield display


@pytest.fixture
def openrgb(home):
    """The real server, to configure and start. Commands go to it by default."""
    with RealServer(home / "openrgb") as server:
        os.environ["HOLDLIGHT_SERVER"] = server.address
        yield server


@pytest.fixture
def upset_journal(monkeypatch):
    """Runs a pragma on the service's own connection, as a stand-in for a disk that fails under it."""
    opened, connect = [], sqlite3.connect

    def noted(*arguments, **options):
        opened.append(connect(*arguments, **options))
        return opened[-1]

    monkeypatch.setattr(sqlite3, "connect", noted)
    return lambda pragma: opened[0].execute(f"PRAGMA {pragma}").fetchall()


def pytest_sessionstart():
    # A shell starts a background job with Ctrl+C ignored, and the commands under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionfinish(session):
    skipped = session.config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped")
    if skipped and os.environ.get("HOLDLIGHT_NO_SKIPS"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
