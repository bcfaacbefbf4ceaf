"""A key that is bound to a command repeats while it is held."""

import asyncio

import pytest

from app.desktop.places import find_places
from app.hardware.simulator.catalogue import build
from app.service.requests import Apply, Status
from app.service.role import Role
from app.service.writer import CommandDoor, resident_service
from tests.support.product import apply, light, serving, simulated, sticks

PRESSES = 12


@pytest.mark.parametrize("press", [Apply(toggle=True), Apply(scene_step=1)])
async def test_presses_that_pile_up_do_not_each_cost_a_flash_write(press):
    gpu, door = build("zotac"), CommandDoor(find_places())
    async with (
        simulated([gpu]) as simulator,
        resident_service(find_places(), simulator.address, Role.WATCH, commands=None) as service,
    ):
        revision = (await apply(service, "red")).report.revision
        before = gpu.flash_writes
        await asyncio.gather(*(door.ask(press) for _ in range(PRESSES)))
        report = (await door.ask(Status())).report
    assert (report.revision, report.exit_status) == (revision + PRESSES, 0)
    assert gpu.flash_writes - before < PRESSES / 2


async def test_a_toggle_lights_what_was_dimmed_to_nothing():
    (ram,) = sticks(1)
    async with simulated([ram]) as simulator, serving(simulator) as service:
        await apply(service, "red", brightness=5)
        for request, lit in ((Apply(brightness_step=-10), False), (Apply(toggle=True), True)):
            await service.ask(request)
            assert any(light(ram)) == lit
