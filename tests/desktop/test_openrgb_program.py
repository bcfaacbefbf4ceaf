import os

import pytest

from app.desktop import openrgb_program
from app.errors import HoldlightError
from tests.desktop.helpers import fake_program, write
from tests.support.system import until


@pytest.fixture(autouse=True)
def no_real_openrgb(home):
    os.environ["PATH"] = str(home / "bin")


async def test_starts_detached_on_loopback(home):
    said = write(home / "said", "")
    fake_program(
        home, "openrgb", f'read pid _ _ _ _ session _ < /proc/$$/stat\necho $pid $session "$@" > {said}'
    )
    openrgb_program.start(6800)
    pid, session, *arguments = (await until(said.read_text)).split()
    assert pid == session
    assert arguments == ["--server", "--server-host", "127.0.0.1", "--server-port", "6800"]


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
        openrgb_program.start(6800)
    write(fake_program(home, "openrgb", ""), "not a program")
    with pytest.raises(HoldlightError, match="cannot be started"):
        openrgb_program.start(6800)
