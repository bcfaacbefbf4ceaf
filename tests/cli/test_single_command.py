"""With no app running, a command gives the lights what the app would."""

import asyncio
import os
import re
import signal
import subprocess
import sys

import pytest
from msgspec.structs import replace
from openrgb.utils import PacketType

from app.hardware.simulator.catalogue import build
from app.lighting.fixture import Fixture
from tests.support.product import BLUE, HOLDLIGHT, RED, all_show, board, holdlight, light, simulated, sticks
from tests.support.system import running, until

both_protocols = pytest.mark.parametrize("protocol", [4, 6])
MODE, FRAME = PacketType.RGBCONTROLLER_UPDATEMODE, PacketType.RGBCONTROLLER_UPDATELEDS


def quick(machine):
    """As a driver that is known to need under a second, so that a second command has no long wait."""
    machine.reported = replace(machine.reported, description="Debug Test Device")
    return machine


@both_protocols
async def test_the_same_colour_is_sent_again_with_its_mode_and_its_repeats(protocol):
    stick = quick(build("ene"))
    async with simulated([stick], protocol) as simulator:
        os.environ["HOLDLIGHT_SERVER"] = simulator.address
        await holdlight("apply", "red")
        stick.power_cycle()
        stick.received = []
        assert (await holdlight("apply", "red")).status == 0
    assert (light(stick), stick.received) == (RED * 8, [MODE, FRAME, FRAME, FRAME])


async def test_a_write_that_was_lost_is_not_forgotten_with_a_killed_command():
    (stick,) = sticks(1)
    stick.faults.busy = 1000
    async with simulated([stick], protocol=4) as simulator:
        os.environ["HOLDLIGHT_SERVER"] = simulator.address
        for name, colour in (("red", RED), ("blue", BLUE)):
            with running(HOLDLIGHT, "apply", name) as process:
                await until(lambda colour=colour: stick.reported.colours == colour * 8)
                process.kill()
        status = await holdlight("status")
    assert (light(stick), status.status) == (RED * 8, 1)
    assert "may have been lost" in status.out


@pytest.mark.parametrize("interruption", ["SIGINT", "SIGTERM", "SIGHUP"])
async def test_an_interrupted_identify_puts_the_size_and_the_scene_back(interruption):
    machine = board()
    async with simulated([machine]) as simulator:
        os.environ["HOLDLIGHT_SERVER"] = simulator.address
        await holdlight("apply", "red")
        words = ("env", "--default-signal", HOLDLIGHT, "zone", "motherboard", "--identify")
        with running(*words) as process:
            await until(lambda: machine.reported.zones[3].size and light(machine, "LED_C") != RED)
            process.send_signal(signal.Signals[interruption])
            await until(lambda: process.poll() is not None)
    assert process.returncode in (130, -signal.Signals[interruption])
    assert ([zone.size for zone in machine.reported.zones[:4]], all_show([machine], RED)) == ([0] * 4, True)


@both_protocols
async def test_a_rescan_in_mid_command_does_not_abandon_it(protocol):
    machines = [quick(machine) for machine in (*sticks(2), build("zotac"))]
    async with simulated(machines, protocol) as simulator:
        os.environ["HOLDLIGHT_SERVER"] = simulator.address
        await holdlight("apply", "red")
        handle, loop = simulator.handle, asyncio.get_running_loop()

        def rescan_at_the_first_write(client, device, kind, body):
            if kind < 1000:
                handle(client, device, kind, body)
                return
            simulator.handle = handle
            simulator.plug([])
            loop.call_later(0.2, simulator.plug, machines[2:])
            loop.call_later(0.4, simulator.plug, machines[::-1])

        simulator.handle = rescan_at_the_first_write
        assert (await holdlight("apply", "blue")).status == 0
    assert all_show(machines, BLUE)


@pytest.mark.parametrize(("answer", "shown"), [("--light", RED), ("--unused", bytes(3))])
async def test_empty_headers_are_one_question_with_one_answer(answer, shown):
    machine = board()
    machine.fixtures.append(Fixture("Fans", "ARGB_V2_1", 102))
    async with simulated([machine]) as simulator:
        os.environ["HOLDLIGHT_SERVER"] = simulator.address
        first = await holdlight("apply", "red")
        assert (first.status, (first.out + first.err).count("ARGB_V2_1")) == (1, 1)
        assert "headers --light" in first.err
        assert (await holdlight("headers")).status == 1
        assert (await holdlight("headers", answer)).status == 0
        assert (await holdlight("status")).status == 0
        assert (await holdlight("headers", answer)).err == "No header is empty.\n"
    assert light(machine, "ARGB_V2_1") == shown * 102


async def test_the_owner_marks_a_device_as_free_or_wearing():
    async with simulated([build("zotac")]) as simulator:
        os.environ["HOLDLIGHT_SERVER"] = simulator.address
        marks = [await holdlight("device", "gpu", "--writes", word, "--json") for word in ("free", "auto")]
    assert [mark.json["zones"][0]["wears_flash"] for mark in marks] == [False, True]


async def test_a_command_in_a_script_loads_nothing_that_it_does_not_use(ram):
    await holdlight("apply", "blue")  # the first one writes rig.toml
    os.environ["PYTHONPROFILEIMPORTTIME"] = "1"
    loaded = {line.split("|")[-1].strip() for line in (await holdlight("apply", "red")).err.splitlines()}
    assert "app.engine.engine" in loaded
    assert not loaded & {"rich", "tomlkit", "PIL", "PySide6", "watchdog"}
    assert sys.platform == "win32" or not loaded & {"filelock", "multiprocessing"}  # its lock and its pipe


async def test_a_table_is_the_same_on_a_terminal_and_in_a_pipe(ram):
    await holdlight("zone", "ene-dram/DRAM", "--name", "[b]内存 :smile:")
    piped = (await holdlight("doctor")).out
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "500"}
    await asyncio.to_thread(subprocess.run, [HOLDLIGHT, "doctor"], stdout=terminal, env=environment)
    shown = os.read(screen, 65536).decode()
    os.close(screen)
    os.close(terminal)
    assert "\x1b[" in shown
    assert re.sub(r" *\r", "", re.sub(r"\x1b\[[0-9;]*m", "", shown)) == piped
