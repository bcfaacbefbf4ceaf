"""The window, driven by clicks and keys, and judged by the simulator's physical LEDs."""

import asyncio

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAccessible, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QMessageBox, QWidget

from app.desktop import autostart
from app.desktop.places import find_places
from app.hardware.simulator.catalogue import build
from app.lighting.report import State
from app.service.requests import Upset, UpsetDemo
from app.storage.documents import read_document
from app.storage.settings import Settings
from app.ui.tray.menu import Tray
from app.ui.widgets import theme
from tests.desktop.helpers import fake_program
from tests.support.product import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    all_show,
    apply,
    board,
    light,
    serving,
    simulated,
    sticks,
)
from tests.support.system import until
from tests.support.window import click, demo, visible_button, window_on, words

Key = Qt.Key


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *buttons))


async def test_the_first_start_writes_only_to_ticked_devices(home):
    stick, keyboard = build("ene"), build("g810")
    Image.new("RGB", (32, 32), "blue").save(home / "wall.png")
    async with (
        simulated([stick, keyboard]) as simulator,
        serving(simulator) as service,
        window_on(service) as window,
    ):
        await service.set("wallpaper", path=str(home / "wall.png"))
        await until(
            lambda: window.look.swatches.colours == ("#0000ff",) and window.look.thumbnail.has_picture
        )
        await click(window, "Logitech G810")
        assert stick.received == []
        await click(window, "Light them from the wallpaper")
        await until(lambda: "1 of 1 zone confirmed" in words(window))
    assert (light(stick), keyboard.received) == (BLUE * 8, [])


async def test_a_dropped_picture_is_applied_and_a_bad_one_is_explained(home):
    (stick,) = sticks(1)
    Image.new("RGB", (32, 32), "red").save(home / "red.webp", lossless=True)
    (home / "<b>notes.png").write_text("not a picture")
    async with simulated([stick]) as simulator, serving(simulator) as service, window_on(service) as window:
        drop(window, home / "red.webp")
        await until(lambda: light(stick) == RED * 8 and window.look.thumbnail.has_picture)
        drop(window, home / "<b>notes.png")
        await until(lambda: "<b>notes.png" in words(window))
        assert service.report.revision == 1


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
async def test_drift_is_highlighted_and_restore_puts_it_right(colours):
    theme.use(colours)
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator) as service, window_on(service) as window:

        def drawn():
            picture = window.zones.grab().toImage()
            return {picture.pixelColor(x, y).name() for x in range(picture.width()) for y in range(26, 56)}

        await apply(service, "red")
        await until(lambda: "#ff0000" in drawn())
        assert not {"#00ff00", colours.warning} & drawn()
        stick.set_colours(3, GREEN)
        simulator.announce(stick, colours_only=True)
        await until(lambda: {"#00ff00", colours.warning} <= drawn())
        await click(window, "Restore")
        await until(lambda: light(stick) == RED * 8 and not visible_button(window, "Restore"))


async def test_sliders_swatches_power_and_undo():
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator) as service, window_on(service) as window:
        await apply(service, "red")
        slider = window.look.levels["brightness"].slider
        await until(slider.isEnabled)
        slider.setSliderDown(True)
        for value in range(99, 49, -1):
            slider.setValue(value)
        await until(lambda: light(stick) == bytes((69, 0, 0)) * 8)
        assert service.report.revision == 1
        slider.setSliderDown(False)
        await until(lambda: (service.report.revision, service.report.scene.brightness) == (2, 50))
        QTest.keyClick(slider, Key.Key_End)
        await until(lambda: service.report.scene.brightness == 100)

        await click(window, "Colour 1, #ff0000")
        await click(window, "Blue")
        await click(window, "Done")
        await until(lambda: light(stick) == BLUE * 8)
        await click(window, "Lights off")
        await until(lambda: light(stick) == BLACK * 8 and visible_button(window, "Lights on"))
        await click(window, "Undo")
        await until(lambda: light(stick) == BLUE * 8)

        window.tabs.setCurrentIndex(2)
        history = window.tabs.currentWidget()
        (first,) = await until(lambda: history.table.findItems("Revision 1", Qt.MatchFlag.MatchExactly, 1))
        history.table.setCurrentItem(first)
        await click(window, "Go back to this")
        await until(lambda: light(stick) == RED * 8)


async def test_a_zone_is_opened_and_changed_by_keyboard():
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator) as service, window_on(service) as window:
        await apply(service, "red", "blue")
        window.zones.view.setFocus()
        QTest.keyClick(window.zones.view, Key.Key_Down)
        QTest.keyClick(window.zones.view, Key.Key_Return)
        page = window.zone_page
        for expected in (RED, BLUE):
            QTest.keyClick(page.choice.shows, Key.Key_Down)
            await until(lambda expected=expected: light(stick) == expected * 8)
        QTest.keyClicks(page.zone_fields["name"].widget, "<i>R&M")
        QTest.keyClick(page.zone_fields["name"].widget, Key.Key_Return)
        await until(lambda: "<i>R&M" in words(page))
        assert all(each.textFormat() == Qt.TextFormat.PlainText for each in window.findChildren(QLabel))
        assert service.report.zones[0].layout.confirmed


async def test_empty_headers_are_marked_unused_in_one_step():
    async with simulated([board()]) as simulator, serving(simulator) as service, window_on(service) as window:
        await apply(service, "red")
        await click(window, "Nothing is plugged in")
        await until(lambda: service.report.state is State.IN_SYNC)
        assert service.notices.shown == []


@pytest.mark.usefixtures("own_processes")
async def test_with_no_server_the_window_offers_to_start_one_or_change_the_address(home):
    fake_program(home, "openrgb", f'echo "$@" > {home}/started')
    async with simulated([]) as gone:
        pass
    async with simulated(sticks(1)) as other, serving(gone) as service, window_on(service) as window:
        await click(window, "Start OpenRGB")
        await until(
            lambda: (
                (home / "started").exists() and "--server-host 127.0.0.1" in (home / "started").read_text()
            )
        )
        assert "connection refused" in words(window)
        assert visible_button(window, "Open the demo")
        window.notices.findChild(QLineEdit).setText(other.address)
        await click(window, "Use this address")
        await until(lambda: "Nothing declared yet" in words(window))


async def test_settings_are_saved_and_start_at_login_is_a_checkbox():
    async with simulated(sticks(1)) as simulator, serving(simulator) as service, window_on(service) as window:
        window.tabs.setCurrentIndex(4)
        await click(window, "Restore automatically")
        await click(window, "Start Holdlight at login")
        start = window.tabs.currentWidget().fields["night", "start"].widget
        QTest.keyClicks(start, "pm")
        QTest.keyClick(start, Key.Key_Return)
        await until(lambda: "Nothing was saved" in words(window) and start.text() == "22:00")
        assert read_document(find_places().settings, Settings).drift.restore_automatically
        assert autostart.status().enabled
        window.tabs.setCurrentIndex(3)
        await until(lambda: "Live. Restores automatically" in words(window))


async def test_every_control_has_a_name_and_is_reached_by_tab():
    async with demo() as service, window_on(service) as window:
        await service.ask(UpsetDemo(Upset.RIVAL))
        await until(lambda: visible_button(window, "Restore"))
        pages = [lambda tab=tab: window.tabs.setCurrentIndex(tab) for tab in (4, 3, 2, 1, 0)]
        for open_page in (*pages, lambda: window.open_zone(service.report.zones[0].id)):
            open_page()
            await asyncio.sleep(0.05)
            controls = {
                each.focusProxy() or each
                for each in window.findChildren(QWidget)
                if each.isVisible() and each.isEnabled() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
            }
            reached = set()
            for _ in range(2 * len(controls)):
                QTest.keyClick(QApplication.focusWidget(), Key.Key_Tab)
                reached.add(QApplication.focusWidget())
            assert controls <= reached
            for control in controls:
                name = control.accessibleName() or QAccessible.queryAccessibleInterface(control).text(
                    QAccessible.Text.Name
                )
                assert name, control


async def test_closing_with_no_tray_says_how_to_get_back():
    async with demo() as service, window_on(service) as window:
        window.close()
        assert "start it again" in window.findChild(QMessageBox).text()
        await click(window, "Keep running")
        assert not window.isVisible()


async def test_the_demos_buttons_upset_the_case_and_holdlight_answers():
    async with demo() as service, window_on(service) as window:
        lit = service.snapshot.demo.case
        await click(window, "Unplug the cooler")
        await until(lambda: "2 of 14 zones missing" in words(window) and service.notices.shown)
        await click(window, "Plug the cooler in")
        await until(lambda: service.snapshot.demo.case == lit)
        await click(window, "Another app changes the fans")
        await click(window, "Restore")
        await until(lambda: service.snapshot.demo.case == lit)
        await click(window, "Sleep and wake")
        await until(lambda: all(shown == "Rainbow" for _, shown in service.snapshot.demo.case))
        await until(lambda: service.snapshot.demo.case[:6] == lit[:6])


async def test_the_tray_menu():
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator) as service, window_on(service) as window:
        tray = Tray(window._actions, window.present, lambda: None)
        await apply(service, "red")

        def item(text, menu=tray.menu):
            return next((action for action in menu.actions() if action.text() == text), None)

        await until(lambda: item("✔ 1 of 1 zone confirmed"))
        assert tray.menu.actions()[0].text() == "Open"
        calm = tray.icon.icon().pixmap(64).toImage()
        stick.run_mode("Rainbow")
        simulator.announce(stick)
        await until(lambda: tray.icon.icon().pixmap(64).toImage() != calm)
        item("Restore").trigger()
        await until(lambda: all_show([stick], RED))
        item("Lights off").trigger()
        await until(lambda: all_show([stick], BLACK))
        item("Scenes").menu().aboutToShow.emit()
        item("Ocean", item("Scenes").menu()).trigger()
        await until(lambda: light(stick)[2] == 255)
        item("Pause").trigger()
        await until(lambda: item("Resume"))


async def test_the_window_asks_whether_a_renamed_device_is_the_same():
    async with (
        simulated([build("g810")]) as simulator,
        serving(simulator) as service,
        window_on(service) as window,
    ):
        await apply(service, "red")
        simulator.plug([renamed := build("g810", name="G810 Orion")], rescan=True)
        await until(lambda: "Is G810 Orion" in words(window))
        assert renamed.received == []
        await click(window, "It is Logitech G810")
        await until(lambda: all_show([renamed], RED))
