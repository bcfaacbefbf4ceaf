"""The tray app as a whole process, under Xvfb."""

import asyncio
import subprocess

from openrgb.utils import RGBColor
from PIL import Image

from app.desktop.places import find_places
from app.service.local_socket import address_file
from app.ui.widgets.theme import LIGHT
from tests.support.desktop import real_dunst
from tests.support.product import BLUE, HOLDLIGHT, RED, holdlight
from tests.support.real_server import KEYBOARD, stick
from tests.support.system import need, running, until
from tests.support.tray_app import (
    click_tray,
    colours_on_screen,
    drag,
    panel,
    shown,
    tray_app,
    tray_has_icon,
    window_manager,
    xdotool,
)


async def test_click_drop_drift_notify_restore(openrgb, bus, screen, home):
    openrgb.configure([stick(0x70), stick(0x71)], [KEYBOARD], strip_leds=12).start()
    Image.new("RGB", (1920, 1080), "#000090").save(wallpaper := home / "sea.png")
    await holdlight("apply", "red")
    async with window_manager(), panel(), real_dunst(home) as dunst:
        with tray_app(home / "log") as app:
            await until(tray_has_icon, 30)
            window = await until(lambda: shown("^Holdlight$"))
            await xdotool("windowactivate", "--sync", window, "key", "ctrl+w")
            await until(lambda: LIGHT.good not in colours_on_screen())
            await click_tray()
            window = await until(lambda: shown("^Holdlight$"))

            await drag(wallpaper, window)
            await until(lambda: openrgb.strip.shows == BLUE * 12)
            assert (await holdlight("status")).status == 0
            assert LIGHT.warning not in colours_on_screen()

            await asyncio.sleep(1)  # past the repeats of the final frame, which could cross the rival's write
            with openrgb.rival() as rival:
                strip = next(device for device in rival.devices if device.name == "Strip")
                strip.leds[3].set_color(RGBColor(0, 255, 0))
            await until(lambda: {LIGHT.warning, "#00ff00"} <= colours_on_screen())
            await until(dunst.showing)
            assert "Strip: not as you set it" in str(dunst.received)

            await dunst.click("Restore")
            await until(lambda: openrgb.strip.shows == BLUE * 12 and LIGHT.warning not in colours_on_screen())
            await until(dunst.is_clear)
            app.terminate()
            assert await asyncio.to_thread(app.wait, 10) == 0
    assert (home / "log").read_text() == ""


async def test_a_tray_launch_takes_over_from_watch_and_a_second_raises_the_first(openrgb, screen, home):
    openrgb.configure(strip_leds=3).start()
    await holdlight("apply", "red")
    async with window_manager(), panel():
        with running(HOLDLIGHT, "watch") as watch:
            await until(address_file(find_places()).exists, 30)
            with tray_app(home / "log", "--at-login") as app:
                assert await asyncio.to_thread(watch.wait, 30) == 0
                await until(tray_has_icon, 30)
                assert (await holdlight()).status == 0
                window = await until(lambda: shown("^Holdlight$"))
                assert openrgb.strip.shows == RED * 3
                await xdotool("windowactivate", "--sync", window, "key", "ctrl+q")
                assert await asyncio.to_thread(app.wait, 10) == 0


async def test_with_no_tray_the_window_shows(screen, home):
    async with window_manager():
        with tray_app(home / "log", "--demo"):
            assert await until(lambda: shown(r"^Holdlight \(demo\)$"), 30)


async def test_the_icon_appears_in_a_panel_that_starts_later(screen, home):
    async with window_manager():
        with tray_app(home / "log", "--at-login"):
            await until(address_file(find_places()).exists, 30)
            await asyncio.sleep(0.5)
            async with panel():
                await until(tray_has_icon, 30)
                assert not await shown("^Holdlight$")


async def test_a_status_notifier_host_that_starts_later_gets_the_icon(bus, screen, home):
    send = [need("dbus-send", "status-notifier-watcher"), "--session", "--print-reply"]
    watcher = [*send, "--dest=org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher"]
    items = [
        "org.freedesktop.DBus.Properties.Get",
        "string:org.kde.StatusNotifierWatcher",
        "string:RegisteredStatusNotifierItems",
    ]

    def ask(*message):
        return subprocess.run([*watcher, *message], capture_output=True, text=True)

    with tray_app(home / "log", "--at-login"):
        await until(address_file(find_places()).exists, 30)
        await asyncio.sleep(1)
        with running("status-notifier-watcher"):
            await until(lambda: ask(*items).returncode == 0)
            ask(
                "org.kde.StatusNotifierWatcher.RegisterStatusNotifierHost",
                "string:org.kde.StatusNotifierWatcher",
            )
            await until(lambda: "string" in ask(*items).stdout.partition("array")[2])


async def test_a_start_at_login_is_on_record(screen, home):
    async def has_fired():
        checks = (await holdlight("--demo", "doctor", "--json")).json["checks"]
        return any(check["name"] == "Start at login" and check["last_fired"] for check in checks)

    with tray_app(home / "log", "--demo", "--at-login"):
        await until(address_file(find_places(demo=True)).exists, 30)
        assert await until(has_fired)
