"""Before 1.0, OpenRGB loses a write that arrives during the last one of its kind."""

import asyncio
import contextlib

import pytest

from app.engine.backlog import IDLE, Backlog, Flag
from app.hardware.simulator.catalogue import build
from app.lighting.choice import Effect
from app.lighting.report import State
from app.lighting.styles import Motion
from app.service.requests import Restore, Status
from tests.support.product import BLACK, BLUE, RED, all_show, apply, light, rival_writes, serving, simulated
from tests.support.system import until

SLOW = 3  # seconds
free_and_wearing = pytest.mark.parametrize("model", ["ene", "sapphire"])


@pytest.fixture
def quick_drivers():
    """Here they are not."""


@contextlib.asynccontextmanager
async def old_server(machine, clock):
    """Its devices go by the clock, which runs fast."""

    async def hurry():
        while True:
            await clock.move(0.25)

    async with simulated([machine], protocol=4) as simulator:
        simulator.monotonic, hurrying = clock.monotonic, asyncio.create_task(hurry())
        try:
            yield simulator
        finally:
            hurrying.cancel()


def slow(model):
    machine = build(model)
    machine.faults.busy = SLOW
    return machine


async def command(simulator, clock, *colours, **change):
    async with serving(simulator, resident=False, clock=clock) as service:
        return (await apply(service, *colours, **change)).exit_status


@free_and_wearing
async def test_each_of_a_row_of_commands_is_right_when_it_ends(model, clock):
    machine = slow(model)
    async with old_server(machine, clock) as simulator:
        for name, colour in (("red", RED), ("blue", BLUE), ("red", RED)):
            assert await command(simulator, clock, name) == 0
            assert all_show([machine], colour)
    assert machine.flash_writes == {"ene": 0, "sapphire": 4}[model]  # a mode and three colours


@free_and_wearing
async def test_a_lone_command_does_not_wait_for_a_slow_device(model, clock):
    machine = slow(model)
    async with old_server(machine, clock) as simulator:
        await command(simulator, clock, "red")
        await clock.move(10)
        machine.received = []
        await command(simulator, clock, "blue")
    assert all_show([machine], BLUE)
    assert len(machine.received) == {"ene": 4, "sapphire": 1}[model]  # no late repeat


@free_and_wearing
@pytest.mark.parametrize("fades", [False, True])
async def test_the_running_app_ends_on_the_last_colour(model, fades, clock):
    machine = slow(model)
    async with (
        old_server(machine, clock) as simulator,
        serving(simulator, fades=fades, clock=clock) as service,
    ):
        for name in ("red", "lime", "blue"):
            assert (await apply(service, name)).exit_status == 0
        await until(lambda: all_show([machine], BLUE))


@pytest.mark.parametrize("resident", [False, True])
async def test_a_mode_is_not_lost_behind_the_last_one(resident, clock):
    stick = build("ene")
    stick.faults.busy_with_mode, stick.faults.busy = 2, 1
    async with old_server(stick, clock) as simulator:
        await command(simulator, clock, "red", zone="ram", shows=Effect("Rainbow"))
        async with serving(simulator, resident=resident, clock=clock) as service:
            assert (await apply(service, "blue", zone="ram")).exit_status == 0
    assert light(stick) == BLUE * 8


@free_and_wearing
async def test_the_nudge_that_proves_readback_does_not_stay(model, clock):
    machine = slow(model)
    async with old_server(machine, clock) as simulator:
        assert await command(simulator, clock, power=False) == 0
    assert all_show([machine], BLACK)


async def test_motion_ends_on_the_still_picture(clock):
    stick = slow("ene")
    async with old_server(stick, clock) as simulator, serving(simulator, clock=clock) as service:
        await apply(service, "red", motion=Motion.BREATHE)
        await until(lambda: len(stick.received) > 8)
        assert (await service.ask(Status())).report.state is State.IN_SYNC
        await apply(service, "blue", motion=Motion.NONE)
        await until(lambda: light(stick) == BLUE * 8)


@free_and_wearing
async def test_a_restore_is_not_lost_behind_a_rivals_write(model, clock):
    machine = slow(model)
    async with old_server(machine, clock) as simulator, serving(simulator, clock=clock) as service:
        await apply(service, "red")
        await service.let_pass(10)
        await clock.move(10)
        rival_writes(simulator, machine)
        await service.ask(Status())
        machine.faults.lost = 1
        clock.call_later(SLOW, lambda: setattr(machine.faults, "lost", 0))
        await service.ask(Restore())
        await until(lambda: all_show([machine], RED))


def test_times_from_before_a_restart_of_the_computer_hold_nothing_up():
    backlog = Backlog(colours=Flag(busy_until=5000), seconds=4)
    assert (backlog.inherited(now=4997), backlog.inherited(now=20)) == (backlog, IDLE)
