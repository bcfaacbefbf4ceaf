"""Going back in the guided set-up, a known count, and white beside white."""

import pytest
from PySide6.QtWidgets import QSpinBox

from app.hardware.simulator.catalogue import build
from app.lighting.places import Place
from app.service.requests import EditZones
from tests.support.product import RED, all_show, apply, board, light, serving, simulated, sticks, zone_of
from tests.support.system import until
from tests.support.window import click, window_on

WHITE = b"\xff\xff\xff"


async def answer(window, *answers):
    for each in answers:
        await until(lambda: window.prompt.buttons)
        await click(window.prompt, each)


async def test_back_takes_back_a_wrong_answer_and_a_known_count_is_typed():
    machine = board(ARGB_V2_1=40)
    machine.resize(0, 10)
    async with simulated([machine]) as simulator, serving(simulator) as service, window_on(service) as window:
        await apply(service, "red")
        window.set_up([zone_of(service.report, "ARGB_V2_1").id])
        await answer(window, "That is it", "Count them", "No", "‹ Back", "‹ Back")
        await until(lambda: "Use this number" in window.prompt.buttons)
        boxes = window.prompt.findChildren(QSpinBox)
        [box for box in boxes if box.accessibleName() == "Number of LEDs"][-1].setValue(40)
        await answer(window, "Use this number", "Blue", "‹ Back", "Red", "Green", "It looks white")
        await until(lambda: not window.prompt.isVisible() and light(machine, "ARGB_V2_1") == RED * 40)


async def test_back_from_a_first_question_returns_to_the_zone_before():
    machines = sticks(2)
    async with simulated(machines) as simulator, serving(simulator) as service, window_on(service) as window:
        await apply(service, "red")
        window.set_up([zone.id for zone in service.report.zones])
        await answer(window, "Nothing", "‹ Back", "That is it", "Skip", "Skip")
        await apply(service, "red")
        await until(lambda: not window.prompt.isVisible() and all_show(machines, RED))
        assert not service.report.zones[0].layout.ignored


async def test_other_lights_are_white_only_while_matching_and_flash_is_spared():
    (first, second), gpu = sticks(2), build("zotac")
    async with (
        simulated([first, second, gpu]) as simulator,
        serving(simulator) as service,
        window_on(service) as window,
    ):
        await apply(service, "red", brightness=100)
        writes = gpu.flash_writes
        window.set_up([zone_of(service.report, "ENE DRAM 1").id])
        await answer(window, "That is it", "Red", "Green")
        await until(lambda: all_show([first, second], WHITE))
        await click(window, "Cancel")
        await until(lambda: all_show([first, second, gpu], RED))
        assert gpu.flash_writes == writes


@pytest.mark.parametrize("place", [None, Place((10, 10), (60, 10))])
async def test_a_fan_preset_makes_a_strip_into_fans(place):
    async with (
        simulated([board(ARGB_V2_1=30)]) as simulator,
        serving(simulator) as service,
        window_on(service) as window,
    ):
        await service.ask(EditZones(("ARGB_V2_1",), place=place))
        window.set_up([zone_of(service.report, "ARGB_V2_1").id])
        await answer(window, "That is it")
        (await until(lambda: window.prompt.findChild(QSpinBox))).setValue(2)
        await answer(window, "Use these fans", "Skip")
        await until(
            lambda: (
                [piece.place.fans for piece in zone_of(service.report, "ARGB_V2_1").layout.pieces] == [1, 1]
            )
        )
