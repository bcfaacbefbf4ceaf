"""Rules, night hours and the active scene in the window and the tray."""

from PySide6.QtCore import QTime

from app.lighting.levels import Level
from app.service.requests import SaveScene
from app.ui.pages.rules_page import RulesPage
from app.ui.tray.menu import Tray
from tests.support.product import BLACK, BLUE, RED, all_show, apply, serving, simulated, sticks
from tests.support.system import until
from tests.support.window import click, visible_button, window_on, words


async def test_a_rule_is_added_set_aside_edited_and_deleted(clock):
    ram = sticks(1)
    async with simulated(ram) as simulator, serving(simulator, clock=clock) as service:
        await apply(service, "red")
        await service.ask(SaveScene("R&D"))
        await apply(service, "blue")
        async with window_on(service) as window:
            page = window.findChild(RulesPage)
            window.tabs.setCurrentWidget(page)
            await click(page, "Add a rule…")
            page.form.start.setTime(QTime(7, 0))
            await click(page, "Save")
            await until(lambda: "no time at all" in words(page))
            page.form.end.setTime(QTime(14, 0))
            await click(page, "Save")
            await until(lambda: all_show(ram, BLACK) and "Lights off until 14:00" in words(window.banner))
            await click(window.banner, "Not now")
            await until(lambda: all_show(ram, BLUE) and not visible_button(window.banner, "Not now"))

            await click(page, "Edit Off at 07:00")
            page.form.name.setText("Work")
            page.form.look.setCurrentText("R&D")
            await click(page, "Save")
            await until(lambda: all_show(ram, RED) and "In force" in words(page))
            await click(page, "Delete Work")
            await until(lambda: all_show(ram, BLUE) and not service.snapshot.rules)


async def test_night_shows_on_the_sliders_and_an_edit_on_the_scene(clock):
    async with simulated(sticks(1)) as simulator, serving(simulator, clock=clock) as service:
        await apply(service, "red")
        await service.ask(SaveScene("Gaming"))
        async with window_on(service) as window:
            tray, control = (
                Tray(window._actions, lambda: None, lambda: None),
                window.look.levels[Level.BRIGHTNESS],
            )
            await service.set("night", enabled=True, start="11:00", end="13:00")
            await until(lambda: control.slider.value() == 30 and "☾" in words(control))
            control.slider.setValue(10)
            await until(lambda: service.report.shown.brightness == 10)
            await service.let_pass(3700)
            await until(lambda: control.slider.value() == 100 and "☾" not in words(control))
            assert visible_button(window.look, "Gaming").isChecked()
            control.slider.setValue(60)
            await until(lambda: visible_button(window.look, "Gaming (edited)"))
            await until(lambda: "Scene: Gaming (edited)" in [action.text() for action in tray.menu.actions()])
            tray.icon.hide()
