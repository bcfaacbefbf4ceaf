"""Sources whose desktops do not run here, tested on the files and answers that they give."""

import os
import shutil
import time

import pytest
from dbus_fast import Variant

from app.desktop.wallpaper import current_wallpaper, macos, monitors, source, windows
from app.desktop.wallpaper.source import Lookup
from tests.desktop.helpers import daemon, fake_program, following, plugged_in, write
from tests.support.desktop import emit, on_bus

APPLETS = ".config/plasma-org.kde.plasma.desktop-appletsrc"


@pytest.fixture
def one(home):
    return write(home / "one: a, b.png")


@pytest.fixture
def two(home):
    return write(home / "two.png")


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch, home):
    monkeypatch.setattr(source, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(monitors, "KERNEL_CONNECTORS", home / "drm")


async def test_plasma_5_file_packages_and_dark_theme(home, two):
    os.environ["XDG_CURRENT_DESKTOP"] = "KDE"
    package = home / ".local/share/wallpapers/Next"
    light, dark = (write(package / "contents" / each / "1920x1080.png") for each in ("images", "images_dark"))
    write(package / "contents/images/1080x1920.png")
    applets = f"""[Containments][1]\nformfactor=0\nlastScreen=1\nwallpaperplugin=org.kde.image\n
[Containments][1][Wallpaper][org.kde.image][General]\nImage={two.as_uri()}\n
[Containments][7]\nformfactor=0\nlastScreen=0\nwallpaperplugin=PLUGIN\n
[Containments][7][Wallpaper][org.kde.color][General]\nColor=255,0,16\n
[Containments][9]\nformfactor=2\nlastScreen=0\nwallpaperplugin=org.kde.panel\n"""
    write(home / APPLETS, applets.replace("PLUGIN", "org.kde.image"))
    write(home / ".config/plasmashellrc", "[ScreenConnectors]\n0=DP-1\n1=HDMI-1\n")
    assert (await current_wallpaper(monitor="HDMI-1")).path == two
    async with following() as seen:
        await seen.shows(light)
        write(home / ".config/kdeglobals", "[Colors:Window]\nBackgroundNormal=42,46,50\n")
        await seen.shows(dark)
        forced = f"[Containments][7][Wallpaper][org.kde.image][General]\nImage={package.as_uri()}/#light\n"
        write(home / APPLETS, applets.replace("PLUGIN", "org.kde.image") + forced)
        await seen.shows(light)
        write(home / APPLETS, applets.replace("PLUGIN", "org.kde.color"))
        await seen.shows("#ff0010")
        write(home / APPLETS, applets.replace("PLUGIN", "org.kde.potd"))
        await seen.complains("org.kde.potd")


async def test_plasma_6_signal_slideshow_and_colour(bus, one, two):
    os.environ["XDG_CURRENT_DESKTOP"] = "KDE"

    def screen(plugin, picture):
        return {"wallpaperPlugin": Variant("s", plugin), "Image": Variant("s", picture.as_uri())}

    screens = [screen("org.kde.image", one), screen("org.kde.image", two)]
    methods = {
        "wallpaper": lambda number: ("a{sv}", screens[number]),
        "evaluateScript": lambda script: ("s", "1" if '"DP-2"' in script else "-1"),
    }
    async with following() as seen, on_bus("org.kde.plasmashell", **methods) as shell:
        await seen.shows(one)
        assert (await current_wallpaper(monitor="DP-2")).path == two
        assert "no monitor 'DP-9'" in (await current_wallpaper(monitor="DP-9")).problem
        screens[0] = screen("org.kde.slideshow", two)
        await emit(shell, "/PlasmaShell", "org.kde.PlasmaShell", "wallpaperChanged", "u", 0)
        await seen.shows(two)
        screens[0] = screen("org.kde.slideshow", one)
        await seen.shows(one)
        screens[0] = screen("org.kde.color", one) | {"Color": Variant("(u)", [0xFF102030])}
        await seen.shows("#102030")


@pytest.mark.parametrize(
    ("hour", "folder"), [(3, "images_dark"), (6.9, "images"), (18.1, "images"), (18.9, "images_dark")]
)
async def test_plasma_day_and_night(bus, home, hour, folder):
    os.environ["XDG_CURRENT_DESKTOP"] = "KDE"
    package = home / "package"
    for each in ("images", "images_dark"):
        write(package / "contents" / each / "1920x1080.png")
    general = "[Containments][1][Wallpaper][org.kde.image][General]"
    write(home / APPLETS, f"[Containments][1]\nlastScreen=0\n{general}\nImage={package.as_uri()}/#day-night")
    days = [
        [round((time.time() + (24 * day + each - hour) * 3600) * 1000) for each in (12, 6, 7, 18, 19)]
        for day in (-1, 0, 1)
    ]
    schedule = {"Schedule": Variant("(sv)", ["dynamic", Variant("a(xxxxx)", days)])}
    async with on_bus("org.kde.NightTime", Subscribe=lambda _: ("a{sv}", schedule)):
        assert (await current_wallpaper()).path.parent.name == folder


async def test_cosmic(home, one):
    os.environ["XDG_CURRENT_DESKTOP"] = "COSMIC"
    plugged_in(home, "DP-1", "DP-2")
    async with following() as seen:
        write(
            home / ".local/state/cosmic/com.system76.CosmicBackground/v1/wallpapers",
            f'[\n    ("DP-1", Path("{one}")),\n    ("DP-2", Color(Single((1.0, 0.2, 0.0)))),\n]',
        )
        await seen.shows(one)
    assert (await current_wallpaper(monitor="DP-2")).colour == "#ff3300"


@pytest.mark.parametrize("folder", [".local/state", ".config"])
async def test_omarchy(home, one, two, folder):
    os.environ["XDG_CURRENT_DESKTOP"] = "Hyprland"
    link = home / folder / "omarchy/current/background"
    async with following() as seen:
        for picture in (one, two):
            shutil.rmtree(link.parent, ignore_errors=True)
            link.parent.mkdir(parents=True)
            link.symlink_to(picture)
            assert (await seen.shows(picture)).source == "Omarchy"


@pytest.mark.parametrize(
    ("process", "client", "line"),
    [
        ("hyprpaper", "hyprctl", "{} = {}"),
        ("hyprpaper", "hyprctl", "{}: {}"),
        ("swww-daemon", "swww", "{}: 1920x1080, scale: 1, currently displaying: image: {}"),
        ("awww-daemon", "awww", ": {}: 1920x1080, scale: 1.5, currently displaying: image: {}"),
    ],
)
async def test_wayland_daemons(home, one, two, process, client, line):
    answer = write(home / "answer", f"{line.format('DP-1', one)}\n{line.format('DP-2', two)}\n")
    fake_program(home, client, f"cat {answer}")
    with daemon(home, process):
        assert (await current_wallpaper(monitor="DP-2")).path == two
        async with following() as seen:
            await seen.shows(one)
            write(answer, line.format("DP-1", two))
            await seen.shows(two)
            answer.unlink()
            assert "Choose a picture" in (await seen.complains(f"{client} failed")).problem


async def test_swaybg_starts_later_and_an_old_fehbg_is_ignored(home, one, two):
    os.environ["WAYLAND_DISPLAY"] = "wayland-1"
    write(home / ".fehbg", f"feh --bg-fill {two}")
    plugged_in(home, "DP-1", "DP-2")
    async with following() as seen:
        assert not seen[0].live
        with daemon(home, "swaybg", "-c", "#102030", "-o", "DP-1", f"--image={one.name}", "-m", "fill"):
            assert (await seen.shows(one)).source == "swaybg"
            assert (await current_wallpaper(monitor="DP-2")).colour == "#102030"


@pytest.mark.parametrize(
    ("record", "text", "problem"),
    [
        (".fehbg", "feh --bg-fill 'unclosed", "cannot be read"),
        (".fehbg", "", "No wallpaper"),
        (".fehbg", "feh --bg-fill 'https://example.invalid/a.png'", "not a file on this computer"),
        (".config/nitrogen/bg-saved.cfg", "=\n", "damaged"),
        (".cache/wal/wal", "/", "is not a file"),
    ],
)
async def test_a_bad_record_is_a_problem(home, record, text, problem):
    write(home / record, text)
    assert problem in (await current_wallpaper()).problem


async def test_windows_copies(home, monkeypatch):
    monkeypatch.setattr(Lookup, "registry_value", lambda *_: "picture.jpg")
    os.environ["APPDATA"] = str(home)
    names = ("TranscodedWallpaper", "Transcoded_000", "Transcoded_001")
    main, _, second = (write(home / "Microsoft/Windows/Themes" / name) for name in names)
    look = Lookup()
    assert await windows.WINDOWS.read(look) == main
    assert look.files == {main.parent}
    assert await windows.WINDOWS.read(Lookup(monitor="1")) == second


async def test_macos_screens(home, one, two):
    fake_program(home, "osascript", f"""echo '[["Built-in", "{one}"], ["Studio Display", "{two}"]]'""")
    assert await macos.MACOS.read(Lookup()) == one
    assert await macos.MACOS.read(Lookup(monitor="Studio Display")) == two
