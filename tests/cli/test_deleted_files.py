"""Commands reach the one running app, whatever is deleted under it and whatever their environment."""

import os
import shutil
import signal
import stat
from pathlib import Path

import pytest

from app.desktop.places import find_places
from app.service.local_socket import address_file
from tests.support.processes import ended, resident, started, suspended
from tests.support.product import BLUE, RED, all_show, holdlight
from tests.support.system import private_environment, until


def socket_of(places):
    return Path(address_file(places).read_text())


async def goes_through_the_app():
    """Only a running app refuses a command that names another server."""
    return "Holdlight is running with" in (await holdlight("--server", "127.0.0.1:9", "status")).err


async def test_the_app_puts_back_whatever_is_deleted(ram, home):
    places, lock = find_places(), find_places().data / "lock"
    (temp := home / "temp").mkdir()
    async with resident("watch", env=os.environ | {"TMPDIR": str(temp)}) as app:
        socket = socket_of(places)
        assert socket.is_relative_to(home / "run") and not list(temp.iterdir())
        for remove in (
            temp.rmdir,
            socket.unlink,
            lambda: shutil.rmtree(socket.parent),
            lambda: socket.parent.rename(home / "elsewhere"),
            address_file(places).unlink,
            lambda: address_file(places).write_text("rubbish"),
            lock.unlink,
            lambda: shutil.rmtree(places.data),
        ):
            remove()
            assert await goes_through_the_app()
            await until(
                lambda: lock.exists() and address_file(places).exists() and socket_of(places) == socket
            )
        assert stat.S_IMODE(socket.parent.stat().st_mode) == 0o700

        shutil.rmtree(home / "run")  # as at logout
        assert await goes_through_the_app()
        app.terminate()
        assert (await ended(app), "Traceback" in app.said()) == (0, False)


async def test_no_second_writer_starts_before_the_app_has_noticed(ram, home):
    async with resident("watch") as app:
        await holdlight("apply", "red")
        with suspended(app):
            shutil.rmtree(find_places().data)
            shutil.rmtree(home / "run")
            assert "Holdlight is running" in (await holdlight("uninstall")).err
            with started("watch") as second, started("apply", "blue") as command:
                await until(lambda: "Waiting for" in second.said() and "Waiting for" in command.said())
                assert len(ram.clients) == 1 and all_show(ram.machines, RED)
                app.send_signal(signal.SIGCONT)
                assert (await ended(second), "already running" in second.said()) == (1, True)
                assert await ended(command) == 0
        assert all_show(ram.machines, BLUE)


@pytest.mark.parametrize("runtime", ["", "absent/run", "deep" * 40])
async def test_the_app_and_a_command_need_not_agree_on_a_runtime_folder(ram, home, runtime):
    (home / ("deep" * 40)).mkdir(mode=0o700)
    async with resident("watch", env=os.environ | {"XDG_RUNTIME_DIR": runtime and str(home / runtime)}):
        assert socket_of(find_places()).is_relative_to(home)
        assert await goes_through_the_app()
        del os.environ["XDG_RUNTIME_DIR"]
        shutil.rmtree(find_places().data)
        assert await goes_through_the_app()


async def test_two_homes_and_the_demo_share_a_runtime_folder(ram, home):
    async with resident("watch"), resident("--demo", "watch"):
        assert (await holdlight("apply", "red", "--json")).json["demo"] is False
        assert (await holdlight("--demo", "status", "--json")).json["demo"] is True
        os.environ.update(private_environment(home / "other"), XDG_RUNTIME_DIR=str(home / "run"))
        async with resident("watch"):
            assert (await holdlight("status", "--json")).json["revision"] == 0
            assert len(list((home / "run").glob("*/socket"))) == 3
