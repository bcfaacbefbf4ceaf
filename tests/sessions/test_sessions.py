"""The tray app on real desktops, judged by the strip's wire and by the screen. Run by scripts/desktops."""

import asyncio
import contextlib
import itertools
import time

import pytest
from dbus_fast import Message
from openrgb.utils import RGBColor
from PIL import Image, ImageColor

from app.desktop.places import find_places
from app.ui.widgets.theme import DARK, LIGHT
from tests.sessions.desktop import HEIGHT, WIDTH
from tests.sessions.gnome import Gnome
from tests.sessions.plasma import Plasma
from tests.sessions.sway import Sway
from tests.support.desktop import on_bus
from tests.support.product import BLACK, BLUE, GREEN, RED, holdlight
from tests.support.system import until

IDLE_SECONDS = 4
PATIENCE = 30
WINDOW_PIXELS = 20_000
BUTTON = "#fcfcfc"
# Where Plasma puts its tray, and the first button of a notification.
TRAY = (WIDTH - 400, HEIGHT - 45, WIDTH, HEIGHT)
RESTORE = (WIDTH - 243, HEIGHT - 122, WIDTH - 190, HEIGHT - 102)


def middle(box):
    left, top, right, bottom = box
    return (left + right) // 2, (top + bottom) // 2


def screenshot(desktop, name):
    desktop.save_screenshot(path := desktop.result(f"{name}.png"))
    with Image.open(path) as picture:
        return picture.convert("RGB")


def area_of(colour, picture):
    counts = {f"#{bytes(each).hex()}": count for count, each in picture.getcolors(2**24)}
    return counts.get(colour, 0)


async def window_shows(desktop, name, theme=LIGHT):
    await until(lambda: area_of(theme.window, screenshot(desktop, name)) > WINDOW_PIXELS, PATIENCE)


async def shows(strip, colour):
    await until(lambda: strip.shows == colour * 12, PATIENCE)


async def turn_on(setting, job, finding="Live"):
    async def is_found():
        checks = (await holdlight("doctor", "--json")).json["checks"]
        return next(check["detail"] for check in checks if check["name"] == job).startswith(finding)

    find_places().settings.write_text(f"[sleep]\n{setting}\n")
    await until(is_found, PATIENCE)


async def why_dark():
    return (await holdlight("status", "--json")).json["overlay"]


@contextlib.asynccontextmanager
async def film_over_the_bus():
    """As a browser holds the screen awake."""
    name = "org.freedesktop.ScreenSaver"
    inhibit = Message(
        name, "/org/freedesktop/ScreenSaver", name, "Inhibit", signature="ss", body=["browser", "film"]
    )
    async with on_bus() as bus:
        assert not (reply := await bus.call(inhibit)).error_name, reply.body
        yield


async def change_one_led(openrgb):
    await asyncio.sleep(2)  # past the repeats of the final frame, which could cross the rival's write
    with openrgb.rival() as rival:
        strip = next(device for device in rival.devices if device.name == "Strip")
        strip.leds[3].set_color(RGBColor(0, 255, 0))
    await until(lambda: GREEN in openrgb.strip.shows)


async def test_it_starts_and_its_window_follows_light_and_dark(desktop, strip):
    await window_shows(desktop, "light")
    assert (await holdlight("status")).status == 0
    desktop.set_dark(True)
    try:
        await window_shows(desktop, "dark", DARK)
    finally:
        desktop.set_dark(False)
    await window_shows(desktop, "light")
    assert strip.shows == RED * 12


@pytest.mark.desktops([Gnome, Plasma])
async def test_the_lights_follow_the_accent_colour(desktop, strip):
    def strongest_channel():
        led = strip.shows[:3]
        return ("red", "green", "blue")[led.index(max(led))]

    desktop.set_accent("green")
    await holdlight("scene", "Accent")
    await until(lambda: strongest_channel() == "green", PATIENCE)
    desktop.set_accent("blue")
    await until(lambda: strongest_channel() == "blue", PATIENCE)


async def test_the_lights_follow_the_wallpaper(desktop, strip, home):
    for name, colour in (("sea", "#000090"), ("forest", "#007000")):
        Image.new("RGB", (WIDTH, HEIGHT), colour).save(home / f"{name}.png")
    desktop.set_wallpaper(home / "sea.png")

    async def follows():
        await holdlight("apply", "--wallpaper")
        return strip.shows == BLUE * 12

    await until(follows, PATIENCE)
    desktop.set_wallpaper(home / "forest.png")
    await shows(strip, GREEN)
    screenshot(desktop, "wallpaper")


async def test_idle_fades_the_lights_out_and_a_touch_brings_them_back(desktop, strip):
    await turn_on(f"off_after_idle_minutes = {IDLE_SECONDS / 60}", "Idle")
    for _ in range(2):
        await shows(strip, BLACK)
        await asyncio.sleep(IDLE_SECONDS + 1)
        assert (strip.shows, await why_dark()) == (BLACK * 12, "Off while idle")
        screenshot(desktop, "idle")
        touched = time.monotonic()
        desktop.touch()
        await shows(strip, RED)
        print(f"Back {time.monotonic() - touched:.2f} s after the touch was asked for")
    assert len({frame[0] for frame in strip.frames}) > 4


@pytest.mark.parametrize(
    "over_the_bus",
    [False, pytest.param(True, marks=pytest.mark.desktops([Gnome, Plasma]))],
    ids=["mpv", "bus"],
)
async def test_a_film_holds_the_lights_and_idle_counts_from_its_end(desktop, strip, over_the_bus):
    await turn_on(f"off_after_idle_minutes = {IDLE_SECONDS / 60}", "Idle")
    await shows(strip, BLACK)
    async with contextlib.AsyncExitStack() as playing:
        if over_the_bus:
            await playing.enter_async_context(film_over_the_bus())
        else:
            playing.enter_context(desktop.film())
        await shows(strip, RED)
        strip.frames.clear()
        await asyncio.sleep(3 * IDLE_SECONDS)
        assert {strip.shows, *strip.frames} == {RED * 12}
        ended = time.monotonic()
    await shows(strip, BLACK)
    assert time.monotonic() - ended > IDLE_SECONDS


@pytest.mark.desktops([Sway, Gnome])
async def test_the_lights_go_off_with_the_screen(desktop, strip):
    await turn_on("off_with_screen = true", "Screen off")
    assert strip.shows == RED * 12
    desktop.set_screen(on=False)
    try:
        await shows(strip, BLACK)
        assert await why_dark() == "Off with the screen"
    finally:
        desktop.set_screen(on=True)
    await shows(strip, RED)


@pytest.mark.desktops([Plasma])
async def test_doctor_says_that_a_screen_drawn_on_x_cannot_go_off(desktop, strip):
    await turn_on("off_with_screen = true", "Screen off", "KWin has no screen that it can turn off.")
    assert strip.shows == RED * 12


@pytest.mark.desktops([Sway, Gnome])
async def test_drift_is_notified(desktop, strip, openrgb):
    await window_shows(desktop, "drift")
    await change_one_led(openrgb)
    await until(lambda: "Strip: not as you set it" in desktop.notifications(), PATIENCE)
    await asyncio.sleep(1)  # for it to be drawn
    screenshot(desktop, "drift")


@pytest.mark.desktops([Plasma])
async def test_a_click_on_restore_ends_drift_and_one_on_the_tray_icon_opens_the_window(
    desktop, strip, openrgb
):
    await window_shows(desktop, "tray")
    desktop.press("ctrl+w")
    await until(lambda: area_of(LIGHT.window, screenshot(desktop, "closed")) < WINDOW_PIXELS, PATIENCE)

    await change_one_led(openrgb)
    await until(lambda: area_of(BUTTON, screenshot(desktop, "drift").crop(RESTORE)) > 300, PATIENCE)
    await asyncio.sleep(1)  # for it to slide in
    screenshot(desktop, "drift")
    assert GREEN in strip.shows
    desktop.click(*middle(RESTORE))
    await shows(strip, RED)

    tray = screenshot(desktop, "restored").crop(TRAY)
    spots = itertools.product(range(tray.width), range(tray.height))
    icon = [spot for spot in spots if tray.getpixel(spot) == ImageColor.getrgb(DARK.well)]
    x, y = middle((*map(min, *icon), *map(max, *icon)))
    desktop.click(TRAY[0] + x, TRAY[1] + y)
    await window_shows(desktop, "tray")
