"""Choosing zones and changing their look, judged by the simulator's physical LEDs."""

import asyncio
import contextlib

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication

from app.hardware.simulator.catalogue import build
from app.lighting.report import State
from app.lighting.styles import Motion
from app.service.requests import EditZones
from app.ui.pages.zone_painter import columns
from app.ui.widgets import theme
from app.ui.widgets.colour_picker import ColourPicker
from app.ui.widgets.colour_wheel import CENTRE, RADIUS
from app.ui.widgets.elided import shortened
from tests.support.product import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    all_show,
    apply,
    light,
    rival_writes,
    serving,
    simulated,
    sticks,
)
from tests.support.system import until
from tests.support.window import click, visible_button, window_on

Key, Modifier, LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton
CTRL, SHIFT = Modifier.ControlModifier, Modifier.ShiftModifier


@contextlib.asynccontextmanager
async def lit(machines, *colours, **change):
    async with simulated(machines) as simulator, serving(simulator) as service, window_on(service) as window:
        await apply(service, *colours, **change)
        await until(lambda: window.banner.headline.text() == "Your lights are as you set them")
        yield simulator, service, window


def rows(window):
    return [row.face.text for row in window.zones.model.rows]


def click_row(window, text, modifier=Modifier.NoModifier, x=90):
    view = window.zones.view
    area = view.visualRect(window.zones.model.index(rows(window).index(text)))
    QTest.mouseClick(view.viewport(), LEFT, modifier, QPoint(x, area.top() + 12))


def press(key, modifier=Modifier.NoModifier):
    QTest.keyClick(QApplication.focusWidget(), key, modifier)


async def paint(window, colour):
    window.look.swatches.edit(0)
    picker = window.findChild(ColourPicker)
    await click(picker, colour)
    await click(picker, "Done")


async def says(window, headline):
    await until(lambda: window.banner.headline.text() == headline)


async def test_the_picker_shows_on_the_lights_while_dragged_and_declares_once():
    ram = sticks(1)
    async with lit(ram, "blue") as (_, service, window):
        await click(window, "Colour 1, #0000ff")
        picker, centre = window.findChild(ColourPicker), CENTRE.toPoint()
        QTest.mousePress(picker.wheel, LEFT, pos=centre)
        QTest.mouseMove(picker.wheel, centre + QPoint(RADIUS + 5, 0))
        await until(lambda: all_show(ram, RED))
        assert service.report.revision == 1
        QTest.mouseRelease(picker.wheel, LEFT, pos=centre + QPoint(RADIUS + 5, 0))
        await until(lambda: service.report.scene.palette == ("#ff0000",))
        for typed in ("no such", "00ff00"):
            assert service.report.revision == 2
            picker.typed.selectAll()
            QTest.keyClicks(picker.typed, typed)
            QTest.keyClick(picker.typed, Key.Key_Return)
            await asyncio.sleep(0.05)
        await until(lambda: all_show(ram, GREEN))
        press(Key.Key_Escape)
        assert not picker.isVisible()


async def test_swatches_are_as_wide_as_their_shares_and_an_edit_keeps_those():
    async with lit(sticks(1), "blue", "red", shares=(75, 25)) as (_, service, window):
        await asyncio.sleep(0.05)
        blue, red = (visible_button(window, name) for name in ("Colour 1, #0000ff", "Colour 2, #ff0000"))
        assert blue.width() / red.width() == pytest.approx(3, abs=0.1)
        await paint(window, "Green")
        await until(lambda: service.report.scene.palette == ("#00ff00", "#ff0000"))
        assert service.report.scene.shares == (75, 25)
        red.setFocus()
        press(Key.Key_Delete)
        await until(lambda: service.report.scene.palette == ("#00ff00",))


async def test_all_the_ram_is_coloured_darkened_and_released_at_once():
    ram, keyboard = sticks(4), build("g810")
    async with lit([*ram, keyboard], "red") as (_, _, window):
        assert sorted(rows(window)) == ["Logitech G810", "RAM, 4 sticks"]
        click_row(window, "RAM, 4 sticks")
        await click(window, "All blue")
        await until(lambda: all_show(ram, BLUE) and all_show([keyboard], RED))
        await until(
            lambda: [r.face.text for r in window.zones.model.rows if r.face.pinned] == ["RAM, 4 sticks"]
        )
        await click(window, "Turn these off")
        await until(lambda: all_show(ram, BLACK) and all_show([keyboard], RED))
        await click(window, "Release")
        await until(lambda: all_show(ram, RED))


async def test_zones_are_chosen_with_ctrl_and_shift_and_all_released_together():
    ram = sticks(4)
    async with lit(ram, "red") as (_, _, window):
        click_row(window, "RAM, 4 sticks", x=18)
        assert rows(window)[1:] == ["Stick 1", "Stick 2", "Stick 3", "Stick 4"]
        click_row(window, "Stick 2")
        click_row(window, "Stick 4", SHIFT)
        click_row(window, "Stick 3", CTRL)
        await paint(window, "Green")
        await until(lambda: [light(stick)[:3] for stick in ram] == [RED, GREEN, RED, GREEN])
        press(Key.Key_Escape)
        await paint(window, "Blue")
        await until(lambda: [light(stick)[:3] for stick in ram] == [BLUE, GREEN, BLUE, GREEN])
        await click(window, "Release 2 pinned zones")
        await until(lambda: all_show(ram, BLUE))


async def test_chosen_zones_share_one_blend_that_can_be_turned():
    ram, keyboard = sticks(4), build("g810")
    async with lit([*ram, keyboard], "red", "blue") as (_, _, window):
        before = light(keyboard)
        click_row(window, "RAM, 4 sticks")
        await paint(window, "Green")
        await until(lambda: (light(ram[0]), light(ram[3])) == (GREEN * 8, BLUE * 8))
        await click(window, "Blend to the left")
        await until(lambda: (light(ram[0]), light(ram[3])) == (BLUE * 8, GREEN * 8))
        await click(window, "The whole blend on each zone")
        await until(lambda: all({light(stick)[:3], light(stick)[-3:]} == {GREEN, BLUE} for stick in ram))
        assert light(keyboard) == before


async def test_a_group_is_chosen_by_keyboard():
    ram = sticks(3)
    async with lit(ram, "red") as (_, service, window):
        await service.ask(EditZones(tuple(zone.id for zone in service.report.zones[:2]), group="Pair"))
        await until(lambda: rows(window)[0] == "Pair")
        window.zones.view.setFocus()
        press(Key.Key_Home)
        press(Key.Key_Space)
        QTest.keyClick(window.look.levels["brightness"].slider, Key.Key_Home)
        press(Key.Key_End)  # moves on before the keys have rested
        await until(lambda: service.report.revision == 2 and all_show(ram[:2], BLACK))
        assert all_show(ram[2:], RED)


async def test_scenes_direction_and_motion():
    (stick,) = ram = sticks(1)
    async with lit(ram, "red", "blue") as (_, _, window):
        for direction, first in (("Blend upwards", BLUE), ("Blend downwards", RED)):
            await click(window, direction)
            await until(lambda first=first: light(stick)[:3] == first)
        still = light(stick)
        await click(window, "Flow")
        await until(lambda: light(stick) != still and window.look.speed.isEnabled())
        await click(window, "Still")
        await until(lambda: light(stick) == still)
        await click(window, "Daylight")
        await until(lambda: min(light(stick)) > 150 and visible_button(window, "Daylight").isChecked())


async def test_undo_and_redo_by_keys():
    ram = sticks(1)
    async with lit(ram, "red") as (_, service, window):
        await apply(service, "blue")
        assert not visible_button(window, "Redo")
        press(Key.Key_Z, CTRL)
        await until(lambda: all_show(ram, RED) and visible_button(window, "Redo"))
        press(Key.Key_Z, CTRL | SHIFT)
        await until(lambda: all_show(ram, BLUE) and not visible_button(window, "Redo"))


async def test_the_headline_says_what_the_owner_needs():
    ram, keyboard = sticks(2), build("g810")
    async with lit([*ram, keyboard], "red") as (simulator, service, window):
        await service.ask(EditZones(("ENE DRAM 2",), name="Far stick"))
        await service.settled()
        rival_writes(simulator, ram[1])
        await says(window, "Something changed your far stick")
        (folded,) = (row.face for row in window.zones.model.rows if row.face.text == "RAM, 2 sticks")
        assert folded.state is State.DRIFTED and folded.note.startswith("Far stick: 1 of 8")
        await click(window, "Keep theirs")
        await says(window, "1 zone left to another program")
        await click(window, "Take back")
        await until(lambda: all_show(ram, RED))
        await click(window, "Pause")
        await says(window, "Paused: the lights change only when you ask")
        await click(window, "Resume")
        await click(window, "Lights off")
        await says(window, "Your lights are off")
        await click(window, "Lights on")
        await until(lambda: all_show([keyboard], RED))
        await service.ask(EditZones(("keyboard",), ignore=True))
        await click(window, "Lights off")
        await says(window, "Lights off, but Holdlight cannot turn off your keyboard")
        assert all_show([keyboard], RED)


@pytest.mark.parametrize(
    "names",
    [
        ("Top intake fans behind the glass", "Low intake fans behind the glass"),
        ("Corsair Vengeance RGB Pro SL DDR4 1", "Corsair Vengeance RGB Pro SL DDR4 2"),
    ],
)
def test_long_names_stay_apart(names):
    metrics, model = QFontMetrics(QApplication.font()), "Corsair Vengeance RGB Pro SL DDR4"
    short = {shortened(name, metrics, 120, model=model) for name in names}
    assert len(short) == 2 and all(metrics.horizontalAdvance(name) <= 120 for name in short)


async def test_history_names_colours():
    async with lit(sticks(1), "red", "#2040ff") as (_, _, window):
        window.tabs.setCurrentIndex(2)
        table = window.tabs.currentWidget().table
        await until(lambda: table.findItems("red and blue", Qt.MatchFlag.MatchExactly, 2))


async def test_the_window_fits_a_full_hd_screen_at_twice_the_size():
    async with lit(sticks(4), "red", "blue") as (_, service, window):
        window.resize(944, 460)
        for tab in (1, 2, 3, 4, 0):
            window.tabs.setCurrentIndex(tab)
            await asyncio.sleep(0.15)
            assert window.size().toTuple() == (944, 460)
            assert window.layout().minimumSize().boundedTo(window.size()) == window.layout().minimumSize()
        for control in window.look.findChildren(QAbstractButton):
            assert not control.isVisible() or control.visibleRegion().boundingRect() == control.rect()
        assert window.zones.view.height() >= 90
        await click(window, "Ask")
        await click(window, "Dimmer")
        await until(lambda: service.report.scene.brightness < 100)


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
async def test_the_highlight_in_a_drop_down_is_readable(colours):
    theme.use(colours)
    async with lit(sticks(1), "red") as (_, service, window):
        window.open_zone(service.report.zones[0].id)
        box = window.zone_page.choice.shows
        box.showPopup()
        await asyncio.sleep(0.05)
        line = box.view().viewport().grab(box.view().visualRect(box.view().currentIndex())).toImage()
        box.hidePopup()
        seen = [
            line.pixelColor(x, y).lightness() for x in range(32, 110) for y in range(2, line.height() - 2)
        ]
        assert max(seen) - min(seen) > 90


async def test_what_the_list_shows_follows_moving_lights():
    async with lit(sticks(1), "red", "blue", motion=Motion.FLOW, speed=100) as (_, _, window):

        def on_screen():  # `grab` would repaint, and hide a row that had been left stale
            leds = columns(window.zones.view.visualRect(window.zones.model.index(0))).reported.toRect()
            leds.moveTopLeft(window.zones.view.viewport().mapTo(window, leds.topLeft()))
            return window.screen().grabWindow(window.winId(), *leds.getRect()).toImage()

        for _ in range(3):
            before = on_screen()
            await until(lambda before=before: on_screen() != before)


async def test_zones_that_are_not_in_use_fold_away_at_the_end():
    async with lit([*sticks(3), build("g810")], "red") as (_, service, window):
        await service.ask(EditZones(("ENE DRAM 1", "ENE DRAM 2"), ignore=True))
        await until(lambda: rows(window) == ["ENE DRAM 3", "Logitech G810", "Not in use, 2 zones"])
