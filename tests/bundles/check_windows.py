"""The Windows installer, in a clean Wine prefix."""

import asyncio
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from app import __version__
from app.desktop.places import Places
from tests.bundles import main_job
from tests.bundles.main_job import PATIENCE, ROOT, ask, opened, photograph, run, strip_shows, succeeds
from tests.support.product import BLUE
from tests.support.real_server import CACHE
from tests.support.system import running, until
from tests.support.tray_app import panel, shown, window_manager, xdotool

INSTALLER = ROOT / f"dist/holdlight-{__version__}-setup.exe"
BUNDLE = ROOT / "dist/windows/holdlight"
UNINSTALLER = "Uninstall Holdlight.exe"
ENVIRONMENT = r"HKCU\Environment"
RUN = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run"
LISTING = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Holdlight"
OWNERS_PATH = r"%USERPROFILE%\My tools;"
LONG_PATH = OWNERS_PATH * 90 + r"C:\Last"  # more than NSIS can hold, or than Wine gives to a program
# The app that an upgrade starts again would hold a pipe open.
UNHEARD = {"capture_output": False, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Windows:
    name = "windows"

    def __init__(self, prefix):
        self.wine = ["env", f"XDG_CACHE_HOME={CACHE}", ROOT / "scripts/wine", "--prefix", prefix]
        self.drive = prefix / "drive_c"
        local, self.roaming = (self.drive / "users/root/AppData" / each for each in ("Local", "Roaming"))
        self.folder, data = local / "Programs/Holdlight", local / "holdlight"
        self.shortcut = self.roaming / "Microsoft/Windows/Start Menu/Programs/Holdlight.lnk"
        self.places = Places(data, data, data / "Cache", data / "Logs")

    def command(self, *words, **variables):
        """By its bare name, which only the PATH can find."""
        settings = [word for name, value in variables.items() for word in ("set", f"{name}={value}&&")]
        return [*self.wine, "cmd", "/c", *settings, "holdlight", *words]

    def launcher(self):
        return [*self.wine, "start", self.path(self.shortcut)]

    def path(self, path):
        name = f"C:/{path.relative_to(self.drive)}" if path.is_relative_to(self.drive) else f"Z:{path}"
        return name.replace("/", "\\")

    async def set_wallpaper(self, picture):
        """Writes what Explorer would."""
        (themes := self.roaming / "Microsoft/Windows/Themes").mkdir(parents=True, exist_ok=True)
        await self.write(r"HKCU\Control Panel\Desktop", "WallPaper", r"C:\picture.jpg")
        picture.save(themes / "TranscodedWallpaper", "JPEG")

    async def write(self, key, name, value, kind="REG_SZ"):
        await succeeds(*self.wine, "reg", "add", key, "/v", name, "/t", kind, "/d", value, "/f")

    async def read(self, key, name):
        """Its kind and its text, or None."""
        found = re.search(r"(REG_\w+) +(.*)", (await run(*self.wine, "reg", "query", key, "/v", name)).out)
        return found and found.groups()

    async def install(self):
        await succeeds(*self.wine, INSTALLER, "/S", **UNHEARD)
        assert files_in(self.folder) == files_in(BUNDLE) | {Path(UNINSTALLER)}

    async def is_uninstalled(self):
        return not self.folder.exists() and not await self.read(LISTING, "DisplayName")


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


async def process_of_the_window():
    """X gives a new program's window the number that an ended one's had."""
    return int(await xdotool("getwindowpid", await shown("^Holdlight$")))


@pytest.fixture
async def windows(screen, openrgb, tmp_path):
    system = Windows(tmp_path / "prefix")
    async with window_manager(), panel():
        # While this waits, Wine's own processes stay up, and hold no later command's pipes.
        with running(*system.wine, "cmd", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as keeper:
            assert await asyncio.to_thread(keeper.stdout.readline)
            yield system
            await succeeds(*system.wine, "--stop")
    shutil.rmtree(system.drive / "windows")


def test_it_carries_licences_and_none_of_windows_own_libraries():
    names = {path.name.lower() for path in files_in(BUNDLE)}
    assert [name for name in names if name.startswith(("icu", "mscms", "ucrtbase", "api-ms-"))] == []
    licensed = {path.name.rpartition("-")[0] or path.name for path in (BUNDLE / "licences").iterdir()}
    assert licensed >= {"Holdlight", "Python", "Qt", "openrgb-python", "openssl", "vc14_runtime"}


async def test_install_use_upgrade_and_uninstall(windows, openrgb):
    main_job.start_lights(openrgb)
    await windows.write(ENVIRONMENT, "Path", OWNERS_PATH, "REG_EXPAND_SZ")
    with_holdlight = ("REG_EXPAND_SZ", f"{OWNERS_PATH}{windows.path(windows.folder)};")
    await windows.install()
    assert await windows.read(ENVIRONMENT, "Path") == with_holdlight
    assert await windows.read(LISTING, "DisplayVersion") == ("REG_SZ", __version__)

    await main_job.opens_what_the_first_release_stored(windows)
    purged = await ask(windows, "uninstall", "--purge", PYTHON_KEYRING_BACKEND="")  # the prefix's own keyring
    assert "keyring holds no API key" in purged.err
    assert "in the launcher already" in (await ask(windows, "install")).err

    async with opened(windows):
        await main_job.does_the_main_job(windows, openrgb)
        await main_job.has_every_extra(windows)
        await ask(windows, "scene", "--save", "Kept")
        await windows.write(RUN, "Holdlight", f"{windows.path(windows.folder)}\\holdlightw.exe --at-login")

        (windows.folder / "_internal/stale.dll").touch()
        old_process = await process_of_the_window()
        await windows.install()
        await main_job.window_and_tray()
        assert await process_of_the_window() != old_process
        assert await windows.read(ENVIRONMENT, "Path") == with_holdlight
        assert await windows.read(RUN, "Holdlight")
        assert "Kept" in (await ask(windows, "scene")).out
        await ask(windows, "apply", "blue")
        await strip_shows(openrgb, BLUE)
        photograph("windows-upgraded")
        main_job.assert_nothing_crashed(windows)

        await succeeds(*windows.wine, windows.path(windows.folder / UNINSTALLER), "/S", **UNHEARD)
        await until(windows.is_uninstalled, PATIENCE)
    assert not await shown("^Holdlight$") and not windows.shortcut.exists()
    assert not await windows.read(RUN, "Holdlight")
    assert await windows.read(ENVIRONMENT, "Path") == ("REG_EXPAND_SZ", OWNERS_PATH)
    assert windows.places.database.exists() and windows.places.rig.exists()


async def press_enter_on(title, page):
    window = await until(lambda: shown(title), PATIENCE)
    await asyncio.sleep(3)  # to be drawn
    photograph(page)
    await xdotool("windowactivate", "--sync", window, "key", "Return")


async def test_its_pages_and_a_long_path(windows):
    await windows.write(ENVIRONMENT, "Path", LONG_PATH, "REG_EXPAND_SZ")

    async def is_on_the_path():
        return (await windows.read(ENVIRONMENT, "Path"))[1] == f"{LONG_PATH};{windows.path(windows.folder)}"

    with running(*windows.wine, INSTALLER):
        await press_enter_on("^Holdlight Setup", "installer-welcome")
        await until(is_on_the_path, PATIENCE)
        await press_enter_on("^Holdlight Setup", "installer-finish")
        await main_job.window_and_tray()
        with running(*windows.wine, windows.path(windows.folder / UNINSTALLER)):
            await press_enter_on("^Holdlight Uninstall", "uninstaller")
            await until(windows.is_uninstalled, PATIENCE)
    assert await windows.read(ENVIRONMENT, "Path") == ("REG_EXPAND_SZ", LONG_PATH)
