import os
import socket
import subprocess

import pytest

from app.desktop import openrgb_program
from app.desktop.openrgb_copies import Doing
from app.errors import HoldlightError
from tests.desktop.helpers import fake_program, write
from tests.support.own_processes import only_own_processes
from tests.support.system import free_port, running, until


@pytest.fixture(autouse=True)
def no_real_openrgb(home):
    os.environ["PATH"] = str(home / "bin")
    with only_own_processes():
        yield


async def test_starts_detached_on_loopback(home):
    said = write(home / "said", "")
    fake_program(
        home, "openrgb", f'read pid _ _ _ _ session _ < /proc/$$/stat\necho $pid $session "$@" > {said}'
    )
    openrgb_program.Program().start(port := free_port())
    pid, session, *arguments = (await until(said.read_text)).split()
    assert pid == session
    assert arguments == ["--server", "--server-host", "127.0.0.1", "--server-port", str(port)]


def test_flatpak_counts_only_with_openrgb_installed_and_path_comes_first(home, monkeypatch):
    monkeypatch.setattr(openrgb_program, "FLATPAK_ID", "test.OpenRGB")
    flatpak = fake_program(home, "flatpak", "")
    assert openrgb_program.find() is None
    (home / ".local/share/flatpak/app/test.OpenRGB").mkdir(parents=True)
    assert openrgb_program.find() == [str(flatpak), "run", "test.OpenRGB"]
    program = fake_program(home, "openrgb", "")
    assert openrgb_program.find() == [str(program)]


def test_absent_or_broken_is_an_error(home):
    with pytest.raises(HoldlightError, match="not found"):
        openrgb_program.Program().start(free_port())
    write(fake_program(home, "openrgb", ""), "not a program")
    with pytest.raises(HoldlightError, match="cannot be started"):
        openrgb_program.Program().start(free_port())


def test_a_port_that_another_program_has_is_left_to_it(home):
    fake_program(home, "openrgb", "")
    with (
        socket.create_server(("127.0.0.1", 0)) as other,
        pytest.raises(HoldlightError, match="another program"),
    ):
        openrgb_program.Program().start(other.getsockname()[1])


@pytest.mark.parametrize(
    ("name", "arguments", "doing"),
    [
        ("openrgb", [], Doing.SERVER_OFF),
        ("OpenRGB", ["--startminimized", "--server"], Doing.STARTING),
        ("OpenRGB_1.0_x86_64_81bbe18.AppImage", [], Doing.SERVER_OFF),
        (".openrgb-wrapped", [], Doing.SERVER_OFF),
        ("flatpak", ["run", "--branch=stable", "org.openrgb.OpenRGB"], Doing.SERVER_OFF),
        ("flatpak", ["update", "org.openrgb.OpenRGB"], None),
        ("openrgb-effects", [], None),
        ("editor", ["openrgb"], None),
    ],
)
def test_an_open_copy_is_known_however_it_was_installed(home, name, arguments, doing):
    program = fake_program(home, name, "echo; read _")
    with running(program, *arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        copy = openrgb_program.Program().open_copy()
    assert (copy and copy.doing) == doing
