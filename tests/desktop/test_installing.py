"""Start at login, the launcher entry, and the files in packaging/."""

import os
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

import pytest

from app.cli import system
from app.desktop import autostart, desktop_entry, launcher
from app.desktop.autostart import Autostart, macos
from app.errors import HoldlightError
from tests.desktop.helpers import write
from tests.support.product import holdlight
from tests.support.system import need, until

PACKAGING = Path(__file__).parents[2] / "packaging"
ENTRY = ".config/autostart/holdlight.desktop"


@pytest.fixture
def program(home, monkeypatch):
    path = write(home / """Jo's "$apps" \\ é/holdlight""", f'#!/bin/sh\necho "$@" > {home}/ran\n')
    path.chmod(0o755)
    monkeypatch.setattr(sys, "argv", [str(path)])
    return path


def complaints(tool, *arguments):
    done = subprocess.run([need(tool), *arguments], capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


async def test_the_login_entry_really_runs_from_an_awkward_folder(home, program):
    assert autostart.status() == Autostart(False)
    autostart.enable()
    assert autostart.status() == Autostart(True)
    assert complaints("desktop-file-validate", home / ENTRY) == (0, "")
    subprocess.run([need("gio"), "launch", home / ENTRY], check=True)
    await until(lambda: (home / "ran").exists() and (home / "ran").read_text() == "--at-login\n")
    autostart.disable()
    autostart.disable()
    assert autostart.status() == Autostart(False)


@pytest.mark.parametrize(
    ("addition", "problem"),
    [
        ("Hidden=true", "switched off"),
        ("X-GNOME-Autostart-enabled=false", "switched off"),
        ("Exec=/moved/holdlight", "/moved/holdlight, which is gone"),
        ('Exec="unclosed', "cannot be read"),
        ("  Hidden=true", "switched off"),
        ("Stray\n  Hidden=true", "switched off"),
    ],
)
def test_an_entry_that_would_not_run_says_why_and_enabling_mends_it(home, program, addition, problem):
    autostart.enable()
    write(home / ENTRY, (home / ENTRY).read_text() + addition)
    assert autostart.status().enabled
    assert problem in autostart.status().problem
    autostart.enable()
    assert autostart.status() == Autostart(True)


def test_a_folder_that_cannot_be_written_is_an_error(home, program):
    write(home / ".config/autostart", "a file in the way")
    with pytest.raises(HoldlightError, match="cannot be turned on"):
        autostart.enable()


def test_a_frozen_build_runs_itself(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", "/opt/holdlight/holdlight")
    assert autostart.own_command() == ["/opt/holdlight/holdlight"]


def test_windows_starts_the_program_that_has_no_console(program, monkeypatch):
    monkeypatch.setattr(autostart, "PROGRAM", "holdlightw")
    (windowless := write(program.with_name("holdlightw"), "#!/bin/sh\n")).chmod(0o755)
    assert autostart.own_command() == [str(windowless)]


def test_a_command_runs_with_no_standard_streams():
    start = "import sys; sys.stdout = sys.stderr = None; from app.cli.main import main; sys.exit(main())"
    assert subprocess.run([sys.executable, "-c", start, "--demo", "apply", "red"]).returncode == 0


def test_the_macos_launch_agent(home, program, monkeypatch):
    monkeypatch.setattr(autostart, "_entry", macos)
    autostart.enable()
    assert autostart.status() == Autostart(True)
    program.unlink()
    assert "gone" in autostart.status().problem
    assert autostart.disable() == [home / "Library/LaunchAgents/org.holdlight.Holdlight.plist"]


def test_remove_takes_back_what_was_added_and_nothing_else(home, program):
    other = write(home / ".local/share/applications/other.desktop")
    entry, icon = launcher.install()
    autostart.enable()
    assert complaints("desktop-file-validate", entry) == (0, "")
    assert icon.read_text().startswith("<svg")
    assert launcher.remove() == [entry, icon, home / ENTRY]
    assert {path for path in home.rglob("*") if path.is_file()} == {other, program}
    assert launcher.remove() == []


def test_a_debs_entry_replaces_the_users_own_and_is_left_to_apt(home, program, monkeypatch, capsys):
    own_entry, own_icon = launcher.install()
    packaged = write(home / "usr/share/applications/holdlight.desktop")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(home / "usr/lib/holdlight/holdlight"))
    autostart.enable()

    system.install(Namespace())
    assert f"already: {packaged}" in capsys.readouterr().err
    assert (own_entry.exists(), own_icon.exists(), autostart.status().enabled) == (False, False, True)

    system.uninstall(Namespace(purge=False, demo=False))
    assert "apt remove holdlight" in capsys.readouterr().err
    assert packaged.exists() and not autostart.status().enabled


def test_an_entry_that_was_not_made_is_not_reported_as_added(program, monkeypatch):
    monkeypatch.setattr(launcher, "_write", lambda *_: None)
    with pytest.raises(HoldlightError, match="was not made"):
        launcher.install()


async def test_install_says_why_the_launcher_would_show_nothing():
    os.environ["QT_QPA_PLATFORM"] = "nonesuch"
    result = await holdlight("install")
    assert result.status == 1 and "Added" in result.err and "no platform called" in result.err


async def test_a_picture_whose_decoder_lacks_a_system_library_is_refused_by_name(home):
    picture = write(home / "a.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    write(home / "libraries/libEGL.so.1")
    os.environ["LD_LIBRARY_PATH"] = str(home / "libraries")
    result = await holdlight("palette", picture)
    assert result.status == 2 and "libEGL.so.1" in result.err


def test_the_packaged_desktop_entry():
    assert (PACKAGING / "holdlight.desktop").read_text() == desktop_entry.entry(["holdlight"])
    assert complaints("desktop-file-validate", PACKAGING / "holdlight.desktop") == (0, "")


def test_the_appstream_metadata():
    metadata = PACKAGING / "org.holdlight.Holdlight.metainfo.xml"
    status, said = complaints("appstreamcli", "validate", "--no-net", metadata)
    assert status == 0, said


def test_the_systemd_unit(home):
    write(home / ".local/bin/holdlight", "#!/bin/sh\n").chmod(0o755)
    os.environ["SYSTEMD_LOG_LEVEL"] = "warning"
    assert complaints("systemd-analyze", "--user", "verify", PACKAGING / "holdlight.service") == (0, "")
