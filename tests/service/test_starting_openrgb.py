import asyncio
import os
import shlex
import subprocess

import psutil
import pytest

from app.desktop import openrgb_copies
from app.desktop.places import find_places
from app.errors import HoldlightError
from app.hardware import connection
from app.lighting import remedies
from app.lighting.report import State
from app.service.replies import Health
from app.service.requests import Doctor, StartServer, Status
from tests.desktop.helpers import fake_program, write
from tests.support.own_processes import only_own_processes
from tests.support.product import apply, serving, simulated, sticks
from tests.support.real_server import openrgb_command, stick
from tests.support.running import running_service
from tests.support.system import free_port, running, until


@pytest.fixture(autouse=True)
def processes(monkeypatch):
    monkeypatch.setattr(connection, "BACK_OFF_SECONDS", (0.05,))
    with only_own_processes() as children:
        yield children


@pytest.fixture
def install(home):
    """Puts a script on PATH as OpenRGB, and gives a function that counts its starts."""

    def installed(script):
        starts = write(home / "starts", "")
        fake_program(home, "openrgb", f"echo >> {starts}\n{script}")
        return lambda: len(starts.read_text())

    return installed


def nobody_at(host="127.0.0.1"):
    return running_service(find_places(), f"{host}:{free_port()}")


async def tries_again(service):
    for _ in range(3):
        await service.ask(Status())


async def test_the_real_server_is_started_once_and_lit(openrgb, install, processes):
    openrgb.configure([stick(0x70)], strip_leds=4)
    starts = install(f'exec {shlex.join(openrgb_command())} "$@" --noautoconnect --config {openrgb.folder}')
    async with serving(openrgb) as service:
        await apply(service, "red")
        assert starts() == 0
        await service.set("lights", start_openrgb=True)
        await until(lambda: openrgb.strip.shows == b"\xff\0\0" * 4)
        assert (await service.check("Start OpenRGB")).detail == "Live. Started, and it answers"
        listening = [each.laddr for child in processes() for each in child.net_connections("tcp")]
        assert set(listening) == {("127.0.0.1", openrgb.port)}

        for child in processes():
            child.kill()
        await until(lambda: service.snapshot.can_start_server)
        await tries_again(service)
        assert (starts(), service.job("server").live) == (1, False)


async def test_a_real_server_on_another_port_is_named_and_not_doubled(openrgb, install):
    openrgb.configure().start()
    starts = install("")
    async with nobody_at() as service:
        await service.set("lights", start_openrgb=True)
        await tries_again(service)
        assert f"listens at {openrgb.address}" in (await service.check("Server")).fix
        assert starts() == 0


async def test_an_open_window_is_explained_and_waited_for(home, install):
    starts = install("")
    window = fake_program(home, "OpenRGB", "echo; read _")
    with running(window, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        async with nobody_at() as service:
            await service.set("lights", start_openrgb=True)
            await tries_again(service)
            check = await service.check("Start OpenRGB")
            assert (check.level, check.detail) == (Health.PROBLEM, "Not started, as OpenRGB is open already")
            assert "SDK Server tab" in check.fix
            assert not service.snapshot.can_start_server
            with pytest.raises(HoldlightError, match="open already"):
                await service.ask(StartServer())
            assert starts() == 0

            process.communicate()
            await until(starts)


async def test_two_quick_clicks_start_one(install):
    starts = install("exec sleep 60")
    async with nobody_at() as service:
        await asyncio.gather(service.ask(StartServer()), service.ask(StartServer()))
        await service.set("lights", start_openrgb=True)
        await until(starts)
        await tries_again(service)
        assert (starts(), service.snapshot.can_start_server) == (1, False)
        assert "is starting" in service.report.remedy


async def test_one_that_exits_at_once_is_tried_again_only_when_asked(install):
    starts = install("exit 127")
    async with nobody_at() as service:
        await service.set("lights", start_openrgb=True)
        await until(lambda: "exited at once with status 127" in service.job("server").detail)
        await tries_again(service)
        assert starts() == 1
        await service.set("lights", start_openrgb=False)
        await tries_again(service)
        await service.set("lights", start_openrgb=True)
        await until(lambda: starts() == 2)


async def test_doctor_says_that_it_is_not_installed(home):
    os.environ["PATH"] = str(home / "bin")
    async with nobody_at() as service:
        await service.set("lights", start_openrgb=True)
        check = await service.check("Start OpenRGB")
        assert (check.level, "not found" in check.detail) == (Health.PROBLEM, True)


@pytest.mark.parametrize(("demo", "why"), [(False, "only at 127.0.0.1"), (True, "demo")])
async def test_none_is_started_for_another_host_or_the_demo(install, demo, why):
    starts = install("")
    async with running_service(find_places(demo), f"127.0.0.2:{free_port()}") as service:
        await service.set("lights", start_openrgb=True)
        with pytest.raises(HoldlightError, match=why):
            await service.ask(StartServer())
        assert why in (await service.check("Start OpenRGB")).detail
        assert starts() == 0


def test_asking_again_does_not_look_at_each_process_again(monkeypatch):
    monkeypatch.setattr(openrgb_copies, "FRESH_SECONDS", 0)
    monkeypatch.setattr(psutil, "pids", lambda: [os.getpid()])
    looked_at, lookout = [], openrgb_copies.Lookout()
    monkeypatch.setattr(openrgb_copies, "_copy_in", looked_at.append)
    for _ in range(50):
        lookout.copy()
    assert len(looked_at) == 2


@pytest.mark.parametrize("windows", [True, False])
async def test_absent_ram_or_board_is_put_down_to_rights_on_windows_only(monkeypatch, windows):
    monkeypatch.setattr(remedies, "ON_WINDOWS", windows)
    async with simulated(sticks(2)) as both, serving(both) as service:
        await apply(service, "red")
    async with simulated(sticks(1)) as one, serving(one, resident=False) as service:
        findings = await service.ask(Doctor())
    explained = [check.detail for check in findings.checks if "Run as administrator" in check.fix]
    assert len(findings.report.in_state(State.MISSING)) == 1
    assert [detail.split(",")[0].split(":")[0] for detail in explained] == (
        ["missing", "OpenRGB lists no motherboard"] if windows else []
    )
