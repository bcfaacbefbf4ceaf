"""A zone's page."""

from PySide6.QtTest import QTest

from app.ui.widgets.colour_picker import ColourPicker
from tests.support.product import BLUE, GREEN, RED, apply, light, serving, simulated, sticks
from tests.support.system import until
from tests.support.window import click, window_on


async def test_a_colour_shows_on_its_zone_alone_before_it_is_declared():
    stick, other = sticks(2)
    async with (
        simulated([stick, other]) as simulator,
        serving(simulator) as service,
        window_on(service) as window,
    ):
        await apply(service, "blue")
        await apply(service, "red", zone="ENE DRAM 1")
        window.open_zone(service.report.zones[0].id)
        await click(window.zone_page, "Colour 1, #ff0000")
        picker = next(each for each in window.findChildren(ColourPicker) if each.isVisible())
        revision = service.report.revision
        picker.moved.emit("#00ff00")
        await until(lambda: light(stick) == GREEN * 8)
        assert (light(other), service.report.revision) == (BLUE * 8, revision)
        await click(picker, "Red")
        await until(lambda: light(stick) == RED * 8)


async def test_the_channel_order_is_under_advanced():
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator) as service, window_on(service) as window:
        await apply(service, "red")
        window.open_zone(service.report.zones[0].id)
        order = window.zone_page.zone_fields["order"].widget
        assert not order.isVisible()
        await click(window, "Advanced")
        assert order.isVisible()
        QTest.keyClick(order, "g")
        await until(lambda: light(stick) == GREEN * 8)
