"""Sources tested with the desktop's own programs."""

import asyncio
import glob
import os
import time

import pytest
from PIL import Image

from app.desktop.places import find_places
from app.desktop.wallpaper import current_wallpaper
from app.service.local_socket import address_file
from tests.desktop.helpers import fake_program, following, write
from tests.support.desktop import command, is_on_bus, on_bus
from tests.support.product import BLUE, HOLDLIGHT, RED, holdlight
from tests.support.system import need, running, until

GNOME = "org.gnome.desktop.background"


def daemon(name, *patterns):
    return need(next((path for pattern in patterns for path in glob.glob(pattern)), name))  # noqa: PTH207


@pytest.fixture
async def dconf(bus):
    with running(daemon("dconf-service", "/usr/lib*/dconf-service")):
        await until(lambda: is_on_bus("ca.desrt.dconf"))
        yield


@pytest.fixture
def pictures(home):
    paths = [home / "it's día #1.png", home / "two.png"]
    for path in paths:
        Image.new("RGB", (8, 8), "red").save(path)
    return paths


async def gset(*words):
    await command("gsettings", "set", *words)


async def test_gnome_light_dark_overwritten_and_plain(dconf, pictures):
    light, dark = pictures
    os.environ["XDG_CURRENT_DESKTOP"] = "ubuntu:GNOME"
    async with following() as seen:
        await gset(GNOME, "picture-uri", light.as_uri())
        await gset(GNOME, "picture-uri-dark", dark)
        assert (await seen.shows(light)).source == "GNOME"
        await gset("org.gnome.desktop.interface", "color-scheme", "prefer-dark")
        await seen.shows(dark)
        seen.clear()
        write(dark, "overwritten, with no key changed")
        await seen.shows(dark)
        await gset(GNOME, "primary-color", "#ffff80800000")
        await gset(GNOME, "picture-options", "none")
        await seen.shows("#ff8000")


@pytest.mark.parametrize(
    ("desktop", "source", "schema", "key"),
    [
        ("X-Cinnamon", "Cinnamon", "org.cinnamon.desktop.background", "picture-uri"),
        ("MATE", "MATE", "org.mate.background", "picture-filename"),
    ],
)
async def test_cinnamon_and_mate(dconf, pictures, desktop, source, schema, key):
    os.environ["XDG_CURRENT_DESKTOP"] = desktop
    async with following() as seen:
        for picture in pictures:
            await gset(schema, key, picture)
            assert (await seen.shows(picture)).source == source
        await gset(schema, "primary-color", "rgb(1,2,255)")
        await gset(schema, key, "")
        await seen.shows("#0102ff")


async def test_a_desktop_that_starts_later_is_found_on_the_bus(dconf, pictures):
    await gset(GNOME, "picture-uri", pictures[1])
    async with following() as seen:
        assert not seen[0].live
        async with on_bus("org.gnome.Shell"):
            assert (await seen.shows(pictures[1])).live


async def test_a_gnome_slideshow_moves_on_by_itself(dconf, pictures, home):
    os.environ["XDG_CURRENT_DESKTOP"] = "GNOME"
    first, second = pictures
    sizes = f'<size width="640">absent.png</size><size width="1920">{second}</size>'

    def slideshow(seconds):
        start = zip(("year", "month", "day", "hour", "minute", "second"), time.localtime(), strict=False)
        return write(
            home / "show.xml",
            f"""<background><starttime>{"".join(f"<{part}>{n}</{part}>" for part, n in start)}</starttime>
            <static><duration>{seconds}</duration><file>{first}</file></static>
            <transition><duration>0.1</duration><from>{first}</from><to>{second}</to></transition>
            <static><duration>{seconds}</duration><file>{sizes}</file></static></background>""",
        )

    await gset(GNOME, "picture-uri", slideshow(3600).as_uri())
    assert (await current_wallpaper()).path == first
    slideshow(0.3)
    async with following() as seen:
        await seen.shows(second)
        await seen.shows(first)
        write(home / "show.xml", "<background>")
        await seen.complains("damaged")


async def test_gnome_without_gsettings_says_so(home):
    os.environ.update(XDG_CURRENT_DESKTOP="GNOME", PATH=str(home))
    assert "gsettings cannot be run" in (await current_wallpaper()).problem


async def test_xfce_starts_later_and_has_two_monitors(bus, pictures, home):
    async def put(monitor, key, kind, *values, workspace=0):
        typed = [word for value in values for word in ("-t", kind, "-s", value)]
        key = f"/backdrop/screen0/monitor{monitor}/workspace{workspace}/{key}"
        await command("xfconf-query", "-c", "xfce4-desktop", "-n", "-p", key, *typed)

    os.environ["XDG_CURRENT_DESKTOP"] = "XFCE"
    listing = " 0: +DP-1 1920/527x1080/296+0+0  DP-1\n 1: +*HDMI-1 1920/527x1080/296+1920+0  HDMI-1"
    fake_program(home, "xrandr", f"echo 'Monitors: 2\n{listing}'")
    xfconfd = daemon("xfconfd", "/usr/lib*/xfce4/xfconf/xfconfd", "/usr/lib/*/xfce4/xfconf/xfconfd")
    async with following() as seen:
        await seen.complains("not running")
        with running(xfconfd):
            await until(lambda: is_on_bus("org.xfce.Xfconf"))
            await put("0", "last-image", "string", "/stale.png")
            await put("DP-1", "last-image", "string", pictures[1])
            await put("HDMI-1", "last-image", "string", pictures[0])
            await seen.shows(pictures[0])
            assert (await current_wallpaper(monitor="dp-1")).path == pictures[1]
            assert "HDMI-1, DP-1" in (await current_wallpaper(monitor="VGA-1")).problem
            fake_program(home, "xrandr", "exit 1")
            assert "Name your monitor" in (await current_wallpaper()).problem
            fake_program(home, "xrandr", f"echo '{listing}'")
            await put("HDMI-1", "rgba1", "double", 1, 0.2, 0, 1)
            await put("HDMI-1", "image-style", "int", 0)
            await seen.shows("#ff3300")
            fake_program(home, "xprop", "echo '_NET_CURRENT_DESKTOP(CARDINAL) = 2'")
            await put("HDMI-1", "last-image", "string", pictures[1], workspace=2)
            mode = ("-p", "/backdrop/single-workspace-mode", "-t", "bool", "-s", "false")
            await command("xfconf-query", "-c", "xfce4-desktop", "-n", *mode)
            await seen.shows(pictures[1])


async def test_feh_then_nitrogen(screen, pictures):
    async with following() as seen:
        await command("feh", "--bg-max", "--image-bg", "black", *pictures)
        assert (await seen.shows(pictures[0])).source == "feh"
        assert (await current_wallpaper(monitor="1")).path == pictures[1]
        await asyncio.sleep(0.02)
        await command("nitrogen", "--set-zoom-fill", "--save", pictures[1])
        assert (await seen.shows(pictures[1])).source == "nitrogen"


async def test_a_running_holdlight_follows_gnome_to_the_wire(dconf, openrgb, home):
    openrgb.configure(strip_leds=4).start()
    os.environ["XDG_CURRENT_DESKTOP"] = "GNOME"
    for colour in ("darkred", "navy"):
        Image.new("RGB", (640, 360), colour).save(home / f"{colour}.png")
    await gset(GNOME, "picture-uri", (home / "darkred.png").as_uri())
    assert (await holdlight("apply", "--wallpaper")).status == 0
    await until(lambda: openrgb.strip.shows == RED * 4)

    async def wallpaper_check():
        checks = (await holdlight("doctor", "--json")).json["checks"]
        return next(check for check in checks if check["name"] == "Wallpaper")

    async def has_fired():
        return (await wallpaper_check())["outcome"] == "navy.png: 1 of 1 zone confirmed"

    with running(HOLDLIGHT, "watch"):
        await until(address_file(find_places()).exists, 30)
        await gset(GNOME, "picture-uri", (home / "navy.png").as_uri())
        await until(lambda: openrgb.strip.shows == BLUE * 4)
        await until(has_fired)
        assert (await wallpaper_check())["detail"] == "Live. GNOME: navy.png"
