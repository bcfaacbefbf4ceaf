"""Every test that is left out under Wine, and why. Those that lack a tool name it themselves.

Only scripts/test-windows loads this, so on Linux nothing is skipped.
"""

import sys
from fnmatch import fnmatchcase
from unittest import mock

import pytest

# Under each reason: a file in tests/, or `file::test`, where * stands for anything.
LEFT_OUT = {
    "Windows has no terminal devices": ["cli/test_paused_reader.py"],
    "Windows has no such signals": [
        "cli/test_single_command.py::test_an_interrupted_identify_puts_the_size_and_the_scene_back",
    ],
    "it is about Linux's desktops, or macOS": [
        "desktop/test_hotkeys.py",
        "desktop/test_wallpaper_real.py",
        "desktop/test_power.py::test_with_no_bus_*",
        "desktop/test_session.py::test_*_display*",
        "desktop/test_session.py::test_libraries_that_do_not_load_*",
        "desktop/test_wallpaper_evidence.py::test_*_outlives_*",
        "desktop/test_wallpaper_evidence.py::test_hyprpaper_*",
        "desktop/test_wallpaper_evidence.py::test_no_record_stands_in_*",
        "desktop/test_wallpaper_evidence.py::test_shells",
        "desktop/test_wallpaper_evidence.py::test_plasma_files",
        "desktop/test_wallpaper_following.py::test_*_desktop_*",
        "desktop/test_wallpaper_formats.py::test_plasma_*",
        "desktop/test_wallpaper_formats.py::test_cosmic",
        "desktop/test_wallpaper_formats.py::test_omarchy",
        "desktop/test_wallpaper_formats.py::test_a_bad_record_is_a_problem",
    ],
}
# Test modules import these at the top, for tests that are skipped for want of a bus.
LINUX_ONLY_MODULES = ("dbus_fast", "dbus_fast.aio", "dbus_fast.errors")


def reason_for(node):
    name = node.nodeid.removeprefix("tests/")
    for reason, patterns in LEFT_OUT.items():
        if any(fnmatchcase(name, each) or fnmatchcase(name, f"{each}[[]*") for each in patterns):
            return reason
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_make_collect_report(collector):
    """A file that is left out is not even imported."""
    if isinstance(collector, pytest.Module) and (reason := reason_for(collector)):
        return pytest.CollectReport(collector.nodeid, "skipped", (str(collector.path), 1, reason), [])
    return None


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    sys.modules.update(dict.fromkeys(LINUX_ONLY_MODULES, mock.MagicMock()))
    try:
        return (yield)
    finally:
        for name in LINUX_ONLY_MODULES:
            del sys.modules[name]


def pytest_collection_modifyitems(items):
    for item in items:
        if reason := reason_for(item):
            item.add_marker(pytest.mark.skip(reason))
