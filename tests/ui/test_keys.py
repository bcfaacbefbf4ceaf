"""Keys that are chosen on a keyboard's page."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.colour.led import split_leds
from app.hardware.simulator.catalogue import build
from tests.support.product import RED, apply, light, serving, simulated
from tests.support.system import until
from tests.support.window import click, window_on


@pytest.fixture
async def page():
    """The page, and a way to see which keys have left the blend, and for what."""
    keyboard = build("g810")
    async with (
        simulated([keyboard]) as simulator,
        serving(simulator) as service,
        window_on(service) as window,
    ):
        await apply(service, "green", "blue")
        (zone,), blend = service.report.zones, split_leds(light(keyboard))
        window.open_zone(zone.id)
        await until(lambda: window.zone_page.keys.grid.height() > 100)

        def changed():
            leds = zip(zone.layout.keys, blend, split_leds(light(keyboard)), strict=True)
            return {key: now for key, before, now in leds if now != before}

        yield window.zone_page, changed


async def make_red(page):
    await click(page, "Colour…")
    await click(page.keys.picker, "Red")
    await click(page.keys.picker, "Done")


async def test_a_set_is_coloured_and_keys_are_released(page):
    page, changed = page
    await click(page, "WASD")
    await make_red(page)
    await until(lambda: changed() == dict.fromkeys("wasd", RED))
    grid = page.keys.grid
    QTest.mouseClick(grid, Qt.MouseButton.LeftButton, pos=grid.centre_of("w").toPoint())
    await click(page, "Release")
    await until(lambda: changed() == {"w": RED})
    await click(page, "None")
    await click(page, "Release all")
    await until(lambda: changed() == {})


async def test_a_quick_drag_takes_every_key_that_it_crosses(page):
    page, changed = page
    grid = page.keys.grid
    QTest.mousePress(grid, Qt.MouseButton.LeftButton, pos=grid.centre_of("q").toPoint())
    QTest.mouseMove(grid, grid.centre_of("y").toPoint())
    QTest.mouseRelease(grid, Qt.MouseButton.LeftButton, pos=grid.centre_of("y").toPoint())
    await make_red(page)
    await until(lambda: changed() == dict.fromkeys("qwerty", RED))


async def test_a_key_is_chosen_by_keyboard(page):
    page, changed = page
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Space):
        QTest.keyClick(page.keys.grid, key)
    await make_red(page)
    await until(lambda: changed() == {"f1": RED})
