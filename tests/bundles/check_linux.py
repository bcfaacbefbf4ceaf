"""The .deb on a clean Debian, and the wheel and a git URL outside the checkout."""

import asyncio
import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from app import __version__
from app.desktop.places import find_places
from tests.bundles import main_job
from tests.bundles.main_job import ROOT, ask, opened, strip_shows, succeeds
from tests.support.product import BLUE
from tests.support.system import need, running
from tests.support.tray_app import panel, window_manager

REAL_ENVIRONMENT = dict(os.environ)  # with pip's and apt's settings, before a test clears it


class Installed:
    def __init__(self, name, program, enter=()):
        self.name, self.program, self.enter, self.places = name, program, enter, find_places()

    def command(self, *words, **variables):
        return [
            *self.enter,
            "env",
            *(f"{name}={value}" for name, value in variables.items()),
            self.program,
            *words,
        ]

    def launcher(self):
        return self.command()

    def path(self, path):
        return path

    async def set_wallpaper(self, picture):
        picture.save(file := Path.home() / f"{bytes(picture.getpixel((0, 0))).hex()}.png")
        await succeeds(need("feh"), "--bg-fill", file)


@contextlib.asynccontextmanager
async def clean_debian(suite, tree):
    """Yields the words that run a command in it. It sees no process of this system's."""
    made = await succeeds(ROOT / "scripts/debian-tree", f"clean-{suite}", suite, env=REAL_ENVIRONMENT)
    await succeeds("cp", "-a", made.out.strip(), tree)
    mounts = ["--bind", tree, "/", "--dev", "/dev", "--proc", "/proc", "--bind", "/tmp", "/tmp"]
    sandbox = [need("bwrap"), *mounts, "--unshare-pid", "--die-with-parent", "--json-status-fd", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    try:
        with running(*sandbox, "sh", "-c", "echo ready >&2; exec sleep 1d", **pipes) as keeper:
            pid = json.loads(keeper.stdout.readline())["child-pid"]
            assert keeper.stderr.readline() == b"ready\n"
            yield [
                "nsenter",
                "--target",
                pid,
                "--mount",
                "--pid",
                "--root",
                "--wd",
                "env",
                "PATH=/usr/bin:/usr/sbin",
            ]
    finally:
        shutil.rmtree(tree)


async def older_release(deb, folder):
    """The same package under a lower version, with a file that the upgrade must remove."""
    await succeeds("dpkg-deb", "--raw-extract", deb, folder)
    control = folder / "DEBIAN/control"
    control.write_text(re.sub(r"(?m)^Version: .*", r"\g<0>~old", control.read_text()))
    (folder / "usr/lib/holdlight/stale").touch()
    await succeeds("dpkg-deb", "-Znone", "--build", folder)
    shutil.rmtree(folder)
    return folder.with_suffix(".deb")


@pytest.mark.parametrize("suite", ["bookworm", "trixie"])
async def test_the_deb(suite, openrgb, screen, bus, home, tmp_path):
    (built,) = ROOT.glob(f"dist/holdlight_{__version__}_*.deb")
    deb, tree = shutil.copy(built, tmp_path), tmp_path / "debian"
    main_job.start_lights(openrgb)
    async with clean_debian(suite, tree) as enter, window_manager(), panel():
        apt = [*enter, "DEBIAN_FRONTEND=noninteractive", "apt-get", "-y", "-o", "APT::Sandbox::User=root"]
        await succeeds(*apt, "update")
        await succeeds(*apt, "install", await older_release(deb, tmp_path / "old"))
        assert "python" not in (await succeeds(*enter, "dpkg-query", "--show")).out
        installed = Installed(f"deb-{suite}", "holdlight", enter)

        async with opened(installed) as app:
            await main_job.does_the_main_job(installed, openrgb)
            await ask(installed, "scene", "--save", "Kept")
            assert "has been closed" in (await succeeds(*apt, "install", deb)).out
            assert await asyncio.to_thread(app.wait, 10) == 0
        assert not (tree / "usr/lib/holdlight/stale").exists()
        async with opened(installed):
            assert "Kept" in (await ask(installed, "scene")).out
            await ask(installed, "apply", "blue")
            await strip_shows(openrgb, BLUE)
            await main_job.has_every_extra(installed)
            assert "in the launcher already" in (await ask(installed, "install")).err
            await succeeds(*apt, "remove", "holdlight")
        assert list((tree / "usr").rglob("*oldlight*")) == []
        assert installed.places.database.exists()

        await succeeds(*apt, "install", deb)
        await ask(installed, "uninstall", "--purge")
        await main_job.opens_what_the_first_release_stored(installed)


@pytest.mark.parametrize("source", ["wheel", "git"])
async def test_pip(source, openrgb, screen, bus, home, tmp_path, monkeypatch):
    monkeypatch.chdir(home)
    await succeeds(sys.executable, "-m", "venv", venv := tmp_path / "venv")
    pip = venv / "bin/pip"
    if source == "wheel":
        await succeeds(pip, "wheel", "--no-deps", "-w", tmp_path, ROOT, env=REAL_ENVIRONMENT)
        (wanted,) = tmp_path.glob("holdlight-*.whl")
    else:
        wanted = f"git+{ROOT.as_uri()}"
    await succeeds(pip, "install", "--no-compile", wanted, env=REAL_ENVIRONMENT)
    (metadata,) = venv.glob("lib/*/site-packages/holdlight-*/METADATA")
    assert "License-Expression: GPL-3.0-or-later" in metadata.read_text()

    installed = Installed(source, venv / "bin/holdlight")
    await main_job.opens_what_the_first_release_stored(installed)
    await ask(installed, "uninstall", "--purge")
    main_job.start_lights(openrgb)
    async with window_manager(), panel(), opened(installed):
        await main_job.does_the_main_job(installed, openrgb)
    shutil.rmtree(venv)
