"""The picture of the owner's PC: what it shows, choosing in it, and arranging it."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from app.lighting.choice import Effect, Pinned
from app.lighting.places import Place
from app.lighting.rig import Part
from app.service.requests import EditZones
from app.ui.widgets.theme import DARK
from tests.support.product import (
    BLUE,
    GREEN,
    RED,
    apply,
    board,
    light,
    rival_writes,
    serving,
    simulated,
    sticks,
    zone_of,
)
from tests.support.system import until
from tests.support.window import click, demo, window_on

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key


def pixel(picture, x, y):
    return picture.to_pixels().map(QPointF(x, y)).toPoint()


def colour_at(picture, x, y):
    return picture.grab().toImage().pixelColor(pixel(picture, x, y)).name()


def has_colour(picture, colour):
    image = picture.grab().toImage()
    return bytes.fromhex(colour[1:])[::-1] + b"\xff" in bytes(image.constBits())


def drag(picture, start, end):
    QTest.mousePress(picture, LEFT, pos=pixel(picture, *start))
    QTest.mouseMove(picture, pixel(picture, *end))
    QTest.mouseRelease(picture, LEFT, pos=pixel(picture, *end))


async def place(service, zone, start, end, fans=0):
    await service.ask(EditZones((zone,), place=Place(start, end, fans)))


async def test_it_shows_readback_and_rings_drift_and_absence():
    stick, other = sticks(2)
    async with simulated([stick, other]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        await place(service, "ENE DRAM 1", (10, 85), (90, 85))
        async with window_on(service) as window:
            picture = window.pc.picture
            await until(lambda: colour_at(picture, 50, 85) == "#ff0000")
            assert not has_colour(picture, DARK.warning)
            rival_writes(simulator, stick, GREEN * 8)
            await until(lambda: colour_at(picture, 50, 85) == "#00ff00" and has_colour(picture, DARK.warning))
            simulator.plug([other])
            await until(lambda: has_colour(picture, DARK.bad))
            assert not has_colour(picture, "#00ff00")
            assert has_colour(picture, "#ff0000")
            await simulator.stop()
            await until(lambda: not has_colour(picture, "#ff0000"))


async def test_each_led_is_drawn_at_its_own_point_in_its_true_colour():
    machine = board(ARGB_V2_1=16)
    async with simulated([machine]) as simulator, serving(simulator) as service, window_on(service) as window:
        await apply(service, "blue")
        await service.ask(EditZones(("ARGB_V2_1",), order="GRB", reverse=True))
        await place(service, "ARGB_V2_1", (10, 30), (90, 70), fans=1)
        rival_writes(simulator, machine, BLUE * 2 + GREEN * 3)  # which is red on this chain
        points = zone_of(service.report, "ARGB_V2_1").layout.points

        def red_at(led):
            return int(colour_at(window.pc.picture, *points[led])[1:3], 16) > 200

        await until(lambda: red_at(3) and not red_at(13))


async def test_an_effect_is_drawn_in_its_own_colours_and_never_in_stale_ones():
    async with demo() as service, window_on(service) as window:
        await apply(service, zone="RAM 1", shows=Effect("Breathing", 40, Pinned(("#00ff00",))))
        await until(lambda: colour_at(window.pc.picture, 54, 38) == "#00ff00")
        window.pc.view.setCurrentIndex(1)
        await until(lambda: colour_at(window.pc.physical, 54, 38) == "#00ff00")
        window.pc.view.setCurrentIndex(0)
        await apply(service, zone="RAM 1", shows=Effect("Rainbow"))
        await until(lambda: int(colour_at(window.pc.picture, 54, 38)[3:5], 16) < 100)


async def test_zones_and_parts_are_chosen_by_click_drag_and_keyboard():
    async with demo() as service, window_on(service) as window:
        await service.ask(EditZones(("Front fans",), parts=tuple(Part(name, 16) for name in "ABC")))
        picture, selection = window.pc.picture, window._actions.selection
        await until(lambda: any(figure.ref.part for figure in picture.figures))
        front = zone_of(service.report, "Front fans").id

        QTest.mouseClick(picture, LEFT, pos=pixel(picture, 86, 45))
        assert selection.names == (f"{front}/b",)
        QTest.mouseClick(picture, LEFT, pos=pixel(picture, 86, 45))
        assert selection.names == ()
        drag(picture, (80, 15), (90, 68))
        assert selection.names == (front,)
        QTest.mouseClick(picture, LEFT, Qt.KeyboardModifier.ControlModifier, pixel(picture, 38, 35))
        assert selection.names == (front, zone_of(service.report, "Pump logo").id)
        QTest.mouseClick(picture, LEFT, pos=pixel(picture, 95, 90))
        for key in (Key.Key_Left, Key.Key_Space):
            QTest.keyClick(picture, key)
        assert selection.names == (zone_of(service.report, "Keyboard").id,)


@pytest.fixture
async def arranging():
    """Red to blue from left to right, over an upright stick at each side."""
    machines = sticks(2)
    async with simulated(machines) as simulator, serving(simulator) as service, window_on(service) as window:
        await apply(service, "red", "blue")
        await place(service, "ENE DRAM 1", (20, 20), (20, 60))
        await place(service, "ENE DRAM 2", (60, 20), (60, 60))
        await click(window, "Arrange…")
        assert light(machines[0]) == RED * 8
        yield window.pc.dialog, machines[0]


async def test_dragging_a_light_moves_it_in_the_blend_and_reset_undoes_it(arranging):
    dialog, stick = arranging
    drag(dialog.picture, (20, 40), (90, 40))
    await until(lambda: light(stick) == BLUE * 8)
    await click(dialog, "Reset to the guess")
    await until(lambda: light(stick) == RED * 8)


async def test_dragging_an_end_turns_it_and_flip_reverses_it(arranging):
    dialog, stick = arranging
    drag(dialog.picture, (20, 60), (90, 20))
    await until(lambda: (light(stick)[:3], light(stick)[-3:]) == (RED, BLUE))
    await click(dialog, "Flip")
    await until(lambda: (light(stick)[:3], light(stick)[-3:]) == (BLUE, RED))


async def test_by_keyboard_it_moves_as_far_as_the_edge_and_closing_saves(arranging):
    dialog, stick = arranging
    for _ in range(30):
        QTest.keyClick(dialog.picture, Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert dialog.picture.current.place == Place((100, 20), (100, 60))
    QTest.keyClick(dialog.picture, Key.Key_Escape)
    await until(lambda: light(stick) == BLUE * 8)


async def test_a_strip_becomes_a_fan(arranging):
    dialog, stick = arranging
    QTest.keyClick(dialog.shape, Key.Key_Down)
    await until(lambda: light(stick)[6:9] != light(stick)[18:21] == RED)  # its right side, and its left


async def test_one_fan_of_a_chain_is_moved_by_itself():
    machine = board(ARGB_V2_1=32)
    async with simulated([machine]) as simulator, serving(simulator) as service, window_on(service) as window:
        await apply(service, "red", "blue")
        await service.ask(EditZones(("ARGB_V2_1",), parts=(Part("A", 16), Part("B", 16))))
        await place(service, "ARGB_V2_1", (90, 10), (90, 40), fans=2)
        await click(window, "Arrange…")
        dialog, before = window.pc.dialog, light(machine, "ARGB_V2_1")
        await click(dialog, "Move its parts separately")
        await until(lambda: dialog.picture.current.ref.part)
        drag(dialog.picture, (90, 33), (10, 88))
        await until(lambda: RED in light(machine, "ARGB_V2_1")[48:])
        assert light(machine, "ARGB_V2_1")[2] > 200 and before[50] > 200


@pytest.mark.parametrize("fans", [0, 16])
async def test_places_with_no_length_can_be_drawn_and_enlarged(fans):
    async with demo() as service, window_on(service) as window:
        await place(service, "all", (50, 50), (50, 50), fans)
        await click(window, "Arrange…")
        dialog = window.pc.dialog
        dialog.grab()
        await click(dialog, "Bigger")
        await until(lambda: zone_of(service.report, "Front fans").layout.facts.place.start != (50, 50))
