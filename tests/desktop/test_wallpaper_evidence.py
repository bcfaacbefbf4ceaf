"""Desktops hold records of pictures that are no longer on screen. `now` is on screen, and `old` is not."""

import contextlib
import getpass
import json
import os
import time

import pytest

from app.desktop.wallpaper import current_wallpaper, monitors, wallpaper_engine
from app.desktop.wallpaper.source import Lookup, NothingSet
from app.errors import HoldlightError
from tests.desktop.helpers import daemon, fake_program, plugged_in, write

LONG_AGO = 1.6e9
PYWAL = ".cache/wal/wal"
FEH = ".fehbg"
NITROGEN = ".config/nitrogen/bg-saved.cfg"
CAELESTIA = ".local/state/caelestia/wallpaper/path.txt"
DANK = ".local/state/DankMaterialShell/session.json"
NOCTALIA = ".cache/noctalia/wallpapers.json"
NOCTALIA_SETTINGS = ".config/noctalia/settings.json"
OMARCHY = ".local/state/omarchy/current/background"
WPAPERD = ".local/state/wpaperd/wallpapers/"
HYPRPAPER = ".config/hypr/hyprpaper.conf"
COSMIC = "cosmic/com.system76.CosmicBackground/v1/"
APPLETS = ".config/plasma-org.kde.plasma.desktop-appletsrc"


@pytest.fixture(autouse=True)
def a_desktop_with_no_tools(home, monkeypatch):
    monkeypatch.setattr(monitors, "KERNEL_CONNECTORS", home / "drm")
    os.environ.update(
        PATH=str(home / "bin"), XDG_CONFIG_DIRS=str(home / "xdg"), XDG_DATA_DIRS=str(home / "share")
    )


async def shown(home, desktop, files=None, stale=None, runs=(), answers=None, lit=(), monitor=""):
    """The picture's name, the colour or the problem. In the texts, `@` stands for the home folder."""
    os.environ["XDG_CURRENT_DESKTOP"] = desktop
    for name in ("now", "old", "slides/now"):
        write(home / name)
    for name, text in {**(stale or {}), **(files or {})}.items():
        text = (text if isinstance(text, str) else json.dumps(text)).replace("@", f"{home}/")
        path = write(home / name, text)
        if name.startswith((OMARCHY, WPAPERD)):
            path.unlink()
            path.symlink_to(text)
        if name in (stale or {}):
            os.utime(path, (LONG_AGO, LONG_AGO), follow_symlinks=False)
    for program, answer in (answers or {}).items():
        fake_program(home, program, f"echo '{answer}'".replace("@", f"{home}/"))
    plugged_in(home, *lit)
    with contextlib.ExitStack() as stack:
        for command in runs:
            stack.enter_context(daemon(home, *command.replace("@", f"{home}/").split()))
        wallpaper = await current_wallpaper(monitor=monitor)
    return wallpaper.path.name if wallpaper.path else wallpaper.colour or f"problem: {wallpaper.problem}"


def check(found, expected):
    assert found == expected or (" " in expected and found.startswith("problem") and expected in found), found


BOTH_X11 = {FEH: "feh --bg-fill @old", NITROGEN: "[xin_-1]\nfile=@now"}
X11_TOOLS = {"feh": "", "nitrogen": ""}
SWWW = {"swww": "DP-1: 1920x1080, scale: 1, currently displaying: image: @now"}


@pytest.mark.parametrize(
    ("desktop", "given", "expected"),
    [
        ("i3", {"stale": {PYWAL: "@old"}}, "cannot tell"),
        ("i3", {"stale": {FEH: "feh --bg-fill @old"}}, "cannot tell"),
        ("i3", {"stale": {FEH: "feh --bg-fill @now"}, "answers": X11_TOOLS}, "now"),
        ("i3", {"stale": BOTH_X11, "answers": X11_TOOLS}, "Set the wallpaper again"),
        ("i3", {"stale": BOTH_X11 | {".xinitrc": "#feh\nnitrogen --restore"}, "answers": X11_TOOLS}, "now"),
        (
            "i3",
            {"stale": BOTH_X11 | {".xinitrc": "xwallpaper --zoom a"}, "answers": X11_TOOLS},
            "cannot tell",
        ),
        ("i3", {"files": {CAELESTIA: "@old"}}, "cannot tell"),
        ("LXQt", {"files": {FEH: "feh --bg-fill @old"}, "answers": X11_TOOLS}, "cannot tell"),
        ("sway", {"files": {FEH: "feh --bg-fill @old"}, "answers": X11_TOOLS}, "cannot tell"),
        ("sway", {"files": {CAELESTIA: "@now"}, "runs": ["swaybg -o *"]}, "now"),
        ("sway:GNOME", {"runs": ["swaybg -i now"]}, "now"),
        ("Hyprland", {"stale": {PYWAL: "@old"}, "files": {CAELESTIA: "@now"}}, "now"),
        (
            "Hyprland",
            {"stale": {CAELESTIA: "@old", OMARCHY: "@old", WPAPERD + "DP-1": "@old"}},
            "cannot tell",
        ),
        ("Hyprland", {"files": {OMARCHY: "@old"}, "runs": ["swww-daemon"], "answers": SWWW}, "now"),
        ("Hyprland", {"stale": {OMARCHY: "@now"}, "runs": [f"swaybg -i @{OMARCHY}"]}, "now"),
        ("Hyprland", {"files": {PYWAL: "@old"}, "runs": ["mpvpaper ALL film"]}, "cannot be asked"),
        ("Hyprland", {"files": {CAELESTIA: "@old"}, "runs": ["qs -c another"]}, "cannot tell"),
        ("Hyprland", {"stale": {CAELESTIA: "@now"}, "runs": ["quickshell"]}, "now"),
        (
            "niri",
            {
                "stale": {DANK: {"wallpaperPath": "@now"}},
                "files": {CAELESTIA: "@old"},
                "runs": ["qs -p /x/dms"],
            },
            "now",
        ),
        ("niri", {"runs": ["dms run", "swww-daemon"], "answers": SWWW}, "now"),
        ("niri", {"runs": ["wbg old", ".swww-daemon-wrapped"], "answers": SWWW}, "Stop the one"),
        ("sway", {"runs": ["swaybg -i old", "swww-daemon"], "answers": SWWW}, "now"),
        ("sway", {"runs": ["swaybg -i now", "dms run"]}, "now"),
    ],
)
async def test_a_record_outlives_its_setter(home, desktop, given, expected):
    check(await shown(home, desktop, **given), expected)


COSMIC_STATE = {f".local/state/{COSMIC}wallpapers": '[("DP-9", Path("@old")), ("DP-1", Path("@slides/now"))]'}
LINKS = {WPAPERD + "DP-0": "@old", WPAPERD + "DP-1": "@now"}


@pytest.mark.parametrize(
    ("desktop", "given", "expected"),
    [
        ("COSMIC", {"files": COSMIC_STATE}, "Name your monitor"),
        ("COSMIC", {"files": COSMIC_STATE, "monitor": "DP-1"}, "now"),
        ("COSMIC", {"files": COSMIC_STATE, "lit": ["DP-1"]}, "now"),
        ("COSMIC", {"files": COSMIC_STATE, "lit": ["DP-2"]}, "Set the wallpaper again"),
        ("COSMIC", {"files": COSMIC_STATE, "lit": ["DP-1"], "monitor": "DP-9"}, "Choose from: DP-1."),
        (
            "COSMIC",
            {"files": COSMIC_STATE, "answers": {"cosmic-randr": "DP-9 (disabled)\nDP-1 (enabled)"}},
            "now",
        ),
        ("COSMIC", {"files": COSMIC_STATE | {f".config/{COSMIC}all": '(source: Path("@slides"))'}}, "now"),
        ("COSMIC", {"files": COSMIC_STATE | {f".config/{COSMIC}all": '(source: Path("@now"))'}}, "now"),
        (
            "Hyprland",
            {"files": LINKS, "runs": ["wpaperd"], "answers": {"hyprctl": "Monitor DP-1 (ID 0):"}},
            "now",
        ),
        (
            "niri",
            {
                "files": LINKS,
                "runs": ["wpaperd"],
                "answers": {"niri": 'Output "A" (DP-0)\n  Disabled\nOutput "B" (DP-1)\n  Scale: 1'},
            },
            "now",
        ),
        (
            "sway",
            {"stale": {WPAPERD + "DP-0": "@old"}, "files": {WPAPERD + "DP-1": "@now"}, "runs": ["wpaperd"]},
            "now",
        ),
        ("sway", {"runs": ["swaybg -o DP-9 -i old -o * -i now"], "lit": ["DP-1"]}, "now"),
        ("sway", {"runs": ["swaybg -o Dell -i now -o * -i old"], "lit": ["DP-1"]}, "cannot tell"),
        ("sway", {"files": {CAELESTIA: "@gone"}, "stale": {PYWAL: "@old"}}, "does not exist"),
    ],
)
async def test_an_entry_outlives_its_monitor_or_picture(home, desktop, given, expected):
    check(await shown(home, desktop, **given), expected)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({HYPRPAPER: "ipc = 0\n$pic = @now\n# wallpaper = ,@old\nwallpaper = , contain:$pic # mine"}, "now"),
        (
            {
                HYPRPAPER: "ipc = false\nwallpaper {\n monitor = DP-9\n path = @old\n}\n"
                "wallpaper {\n monitor =\n path = ~/now\n}"
            },
            "now",
        ),
        ({HYPRPAPER: "ipc = false\nwallpaper {\n path = @slides\n}"}, "does not say"),
        ({HYPRPAPER: "wallpaper = ,@old"}, "does not say"),  # anyone may have switched it since
        ({HYPRPAPER: "ipc = off\nwallpaper = ,@now", PYWAL: "@old"}, "now"),
        ({PYWAL: "@old"}, "Choose a picture"),
    ],
)
async def test_hyprpaper_cannot_list(home, files, expected):
    answers = {"hyprctl": "invalid command"}
    check(await shown(home, "Hyprland", files, runs=["hyprpaper"], answers=answers, lit=["DP-1"]), expected)


async def test_hyprpaper_has_not_read_a_later_edit(home):
    os.utime(write(home / HYPRPAPER, f"ipc = off\nwallpaper = ,{home}/old"), (time.time() + 60,) * 2)
    check(await shown(home, "Hyprland", runs=["hyprpaper"]), "hyprctl cannot be run")


@pytest.mark.parametrize("answers", [{}, {"awww": "protocol mismatch"}])
async def test_no_record_stands_in_for_a_daemon_that_cannot_be_asked(home, answers):
    check(
        await shown(home, "sway", {PYWAL: "@old"}, runs=["awww-daemon"], answers=answers), "Choose a picture"
    )


PER_MONITOR = {"wallpaperPath": "@old", "monitorWallpapers": {"DP-9": "@old", "DP-1": "@now"}}
TWO_MODES = {"wallpapers": {"DP-9": "@old", "DP-1": {"light": "@old", "dark": "@now"}}}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({DANK: PER_MONITOR | {"perMonitorWallpaper": True}}, "now"),
        ({DANK: PER_MONITOR}, "old"),
        ({DANK: {"wallpaperPath": "#ff102030"}}, "#102030"),
        ({DANK: '{"wallpaperPath": '}, "is damaged"),
        ({DANK: {"wallpaperPath": 7}}, "cannot be read"),
        ({NOCTALIA: TWO_MODES}, "now"),
        ({NOCTALIA: TWO_MODES, NOCTALIA_SETTINGS: {"colorSchemes": {"darkMode": False}}}, "old"),
        (
            {
                NOCTALIA: TWO_MODES,
                NOCTALIA_SETTINGS: {"wallpaper": {"useSolidColor": True, "solidColor": "#102030"}},
            },
            "#102030",
        ),
        ({NOCTALIA: TWO_MODES, NOCTALIA_SETTINGS: {"wallpaper": {"enabled": False}}}, "turned off"),
        ({NOCTALIA: {"defaultWallpaper": "@now"}}, "now"),
        (
            {CAELESTIA: "@old", ".config/caelestia/shell.json": {"background": {"enabled": False}}},
            "turned off",
        ),
    ],
)
async def test_shells(home, files, expected):
    check(await shown(home, "niri", files, lit=["DP-1"]), expected)


@pytest.mark.parametrize(("answer", "expected"), [("@now", "now"), ("color:#102030", "#102030")])
async def test_noctalia_5_is_asked(home, answer, expected):
    check(
        await shown(home, "niri", {NOCTALIA: TWO_MODES}, runs=["noctalia"], answers={"noctalia": answer}),
        expected,
    )


def containment(number, picture, activity="a", screen=0, keys=""):
    return (
        f"[Containments][{number}]\nactivityId={activity}\nlastScreen={screen}\n{keys}\n"
        f"[Containments][{number}][Wallpaper][org.kde.image][General]\nImage=file://@{picture}\n"
    )


ACTIVITIES = {APPLETS: containment(1, "old", "a") + containment(2, "now", "b") + containment(3, "old", "c")}
RC, STATE = ".config/kactivitymanagerdrc", ".local/state/kactivitymanagerdstaterc"
SHAPES = {f"pack/contents/images/{size}.png": "" for size in ("5120x2880", "7680x2160", "1440x2960")}
PACKAGE = SHAPES | {"pack/contents/images_dark/3840x2160.png": "", APPLETS: containment(1, "pack")}
DARK, LIGHT = (f"[Colors:Window]\nBackgroundNormal={grey},{grey},{grey}" for grey in (40, 240))
SCHEME = {
    ".config/kdedefaults/kdeglobals": "[General]\nColorScheme=Ink",
    "share/color-schemes/Ink.colors": DARK,
}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (ACTIVITIES, "several desktops"),
        (ACTIVITIES | {RC: "[main]\ncurrentActivity=b"}, "now"),
        (ACTIVITIES | {RC: "[main]\ncurrentActivity=a", STATE: "[main]\ncurrentActivity=b"}, "now"),
        (ACTIVITIES | {RC: "[activities]\nb=Only"}, "now"),
        ({APPLETS: containment(1, "old", screen=1) + containment(2, "old", screen=-1)}, "no wallpaper"),
        (
            {
                APPLETS: containment(1, "old", keys="wallpaperplugin=org.kde.image").replace(
                    ".image", ".slideshow"
                )
            },
            "does not say",
        ),
        (PACKAGE, "5120x2880.png"),
        (PACKAGE | {APPLETS: containment(1, "pack", keys="ItemGeometries-1080x1920=")}, "1440x2960.png"),
        (PACKAGE | {APPLETS: containment(1, "pack", keys="lastResolution=5120x1440")}, "7680x2160.png"),
        (PACKAGE | {APPLETS: containment(1, "pack/#day-night")}, "the night picture"),
        (PACKAGE | {"xdg/kdeglobals": DARK}, "3840x2160.png"),
        (PACKAGE | SCHEME, "3840x2160.png"),
        (PACKAGE | SCHEME | {".config/kdeglobals": LIGHT}, "5120x2880.png"),
    ],
)
async def test_plasma_files(home, files, expected):
    check(await shown(home, "KDE", files), expected)


async def test_wallpaper_engine(home):
    def select(**files):
        selected = {monitor: {"file": str(file)} for monitor, file in files.items()}
        user = {"general": {"wallpaperconfig": {"selectedwallpapers": selected}}}
        write(home / "config.json", json.dumps({"?installdirectory": "", "x": {}, getpass.getuser(): user}))

    read = wallpaper_engine.source(home).read
    write(home / "431960/1/project.json", '{"preview": "preview.gif"}')
    select(Monitor1=home / "film.mp4", Monitor0=home / "431960/1/scene.pkg")
    assert await read(Lookup()) == home / "431960/1/preview.gif"
    with pytest.raises(HoldlightError, match="no preview"):
        await read(Lookup(monitor="1"))
    select()
    with pytest.raises(NothingSet):
        await read(Lookup())
