"""One session of each desktop serves all of its tests. Each gets a Holdlight and an OpenRGB of its own."""

import os
import shutil
from unittest import mock

import pytest

from app.desktop.places import find_places
from app.service.local_socket import address_file
from tests.sessions.gnome import Gnome
from tests.sessions.plasma import Plasma
from tests.sessions.sway import Sway
from tests.support.product import holdlight
from tests.support.real_server import stick
from tests.support.system import private_environment, until
from tests.support.tray_app import tray_app

DESKTOPS = [Sway, Gnome, Plasma]


def pytest_configure(config):
    config.addinivalue_line("markers", "desktops(kinds): where a test runs, if not on every desktop")


def pytest_collection_modifyitems(items):
    def runs_there(item):
        marker = item.get_closest_marker("desktops")
        return item.callspec.params["desktop"] in (marker.args[0] if marker else DESKTOPS)

    items[:] = filter(runs_there, items)


@pytest.fixture(scope="session", params=DESKTOPS, ids=lambda kind: kind.__name__.lower())
def desktop(request, tmp_path_factory):
    environment = private_environment(tmp_path_factory.mktemp("home"))
    with mock.patch.dict(os.environ, environment, clear=True), request.param() as session:
        session.start()
        yield session


@pytest.fixture(autouse=True)
def home(desktop, tmp_path):
    """In place of an empty home: the session's, less what Holdlight has stored."""
    places = find_places()
    for folder in (places.config, places.data):
        shutil.rmtree(folder, ignore_errors=True)
    return tmp_path


@pytest.fixture
async def strip(desktop, openrgb, request):
    """The witness of a red strip, with the tray app running."""
    openrgb.configure([stick(0x70), stick(0x71)], strip_leds=12).start()
    await holdlight("apply", "red")
    with tray_app(desktop.result(f"{request.node.originalname}.log")):
        await until(address_file(find_places()).exists, 60)
        yield openrgb.strip
