import contextlib
import os
import plistlib
import sys

import pytest
from dbus_fast import Variant

from app.desktop.accent import APPEARANCE, current_accent, follow_accent
from app.desktop.watching import Watch
from app.errors import HoldlightError
from tests.desktop.helpers import fake_program, write
from tests.support.desktop import background, emit, on_bus
from tests.support.system import until


@contextlib.asynccontextmanager
async def following():
    seen = []

    async def shows(colour, problem=""):
        await until(lambda: seen and seen[-1][0] == colour and problem in seen[-1][1])

    async with background(follow_accent(lambda *reading: seen.append(reading))):
        yield shows


async def test_a_portal_that_starts_later_changes_and_unsets_its_colour(bus):
    appearance = {"accent-color": Variant("(ddd)", [1.0, 0.2, 0.0])}

    async def change(portal, *channels):
        colour = appearance["accent-color"] = Variant("(ddd)", list(channels))
        where = ("/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings")
        await emit(portal, *where, "SettingChanged", "ssv", APPEARANCE, "accent-color", colour)

    async with following() as shows:
        await shows("", "no accent colour")
        methods = {"ReadAll": lambda _: ("a{sa{sv}}", {APPEARANCE: appearance})}
        async with on_bus("org.freedesktop.portal.Desktop", **methods) as portal:
            await shows("#ff3300")
            await change(portal, 0.0, 0.0, 1.0)
            await shows("#0000ff")
            await change(portal, -1.0, -1.0, -1.0)
            await shows("", "no accent colour")


async def test_plasma_without_a_portal(home):
    os.environ.update(XDG_CURRENT_DESKTOP="KDE", XDG_CONFIG_DIRS=str(home / "xdg"))
    async with following() as shows:
        await shows("#3daee9")
        write(home / "xdg/kdeglobals", "[Colors:Selection]\nBackgroundNormal=1,2,3\n")
        await shows("#010203")
        write(home / ".config/kdeglobals", "[General]\nAccentColor=233,100,58\n")
        await shows("#e9643a")
        write(home / ".config/kdeglobals", "[General]\nAccentColor=reddish\n")
        await shows("", "cannot be read")


async def test_plasma_goes_by_its_files_where_its_portal_lags(bus, home):
    os.environ["XDG_CURRENT_DESKTOP"] = "KDE"
    stale = {APPEARANCE: {"accent-color": Variant("(ddd)", [0.0, 0.0, 1.0])}}
    write(home / ".config/kdeglobals", "[General]\nAccentColor=0,0,255\n")
    portal = on_bus("org.freedesktop.portal.Desktop", ReadAll=lambda _: ("a{sa{sv}}", stale))
    async with portal, following() as shows:
        await shows("#0000ff")
        write(home / ".config/kdeglobals", "[General]\nAccentColor=233,100,58\n")
        await shows("#e9643a")


async def test_gnome_without_a_portal(home):
    os.environ["XDG_CURRENT_DESKTOP"] = "ubuntu:GNOME"
    fake_program(home, "gsettings", "echo \"'teal'\"")
    assert await current_accent() == "#2190a4"
    fake_program(home, "gsettings", "echo No such key; exit 1")
    with pytest.raises(HoldlightError, match="version 47"):
        await current_accent()


async def test_windows_stores_blue_before_red(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(Watch, "registry_value", lambda *_: str(0xFFD47800))
    assert await current_accent() == "#0078d4"


@pytest.mark.parametrize(("stored", "colour"), [({}, "#007aff"), ({"AppleAccentColor": 0}, "#e0383e")])
async def test_macos(home, monkeypatch, stored, colour):
    monkeypatch.setattr(sys, "platform", "darwin")
    preferences = write(home / "Library/Preferences/.GlobalPreferences.plist")
    preferences.write_bytes(plistlib.dumps(stored, fmt=plistlib.FMT_BINARY))
    assert await current_accent() == colour
