"""Rules, night hours and the active scene in the window and the tray."""

import pytest
from PySide6.QtCore import QLocale, Qt, QTime
from PySide6.QtTest import QTest

from app.lighting.levels import Level
from app.lighting.rules import Rule
from app.service.requests import SaveRule, SaveScene
from app.storage.rules import read_rules
from app.ui.pages.rule_draft import draft_of
from app.ui.pages.rules_page import RulesPage
from app.ui.pages.settings_page import SettingsPage
from app.ui.tray.menu import Tray
from app.ui.window import SMALLEST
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
            await click(page, "Bring back Work")
            await click(page, "Save")
            await until(lambda: all_show(ram, RED) and "In force" in words(page))
            await until(lambda: not visible_button(page, "Bring back Work"))


@pytest.mark.parametrize(
    ("table", "kept"),
    [
        (
            {"scene": "Ember", "program": "steam", "start": 9, "end": "25", "days": "weekends"},
            {"scene": "Ember", "program": "steam", "start": "09:00", "weekdays": (5, 6), "timed": True},
        ),
        ({"off": True, "days": ["mon", "someday"], "enabled": False}, {"weekdays": (), "enabled": False}),
        ({"sceen": "Ember", "program": "steam"}, {"scene": None, "program": "steam", "timed": False}),
        ("Ember", {"scene": None, "timed": False}),
    ],
)
def test_the_form_keeps_what_can_be_read_of_a_bad_rule(table, kept):
    [named] = read_rules({"Oops": table})
    draft = draft_of(named, {"Oops": table})
    assert draft.problem
    assert {key: getattr(draft, key) for key in kept} == kept


async def test_a_long_name_leaves_room_and_a_program_stays_as_typed(clock, monkeypatch):
    monkeypatch.setattr("app.desktop.processes.names_running", lambda: ["obsidian"])
    async with simulated(sticks(1)) as simulator, serving(simulator, clock=clock) as service:
        await apply(service, "red")
        await service.ask(SaveRule("W" * 40, Rule(off=True, program="absent")))
        async with window_on(service) as window:
            window.resize(SMALLEST)
            page = window.findChild(RulesPage)
            window.tabs.setCurrentWidget(page)
            delete = await until(lambda: visible_button(page, f"Delete {'W' * 40}"))
            await until(lambda: delete.visibleRegion().boundingRect() == delete.rect())
            await click(page, f"Edit {'W' * 40}")
            await until(page.form.program.count)
            page.form.program.clearEditText()
            QTest.keyClicks(page.form.program.lineEdit(), "obs")
            page.form.program.completer().popup().hide()
            await click(page, "Save")
            await until(lambda: service.snapshot.rules[0].rule.program == "obs")


async def test_to_stop_following_in_a_rules_dark_leaves_the_owners_lights_on(clock):
    ram = sticks(1)
    async with simulated(ram) as simulator, serving(simulator, clock=clock) as service:
        await service.follow_wallpaper("#0000ff")
        await service.ask(SaveRule("Nap", Rule(off=True, start="11:00", end="13:00")))
        async with window_on(service) as window:
            await until(lambda: all_show(ram, BLACK))
            await click(window.look, "Follow wallpaper")
            await until(lambda: not service.report.scene.follows)
            await service.let_pass(3700)
            await until(lambda: all_show(ram, BLUE))


async def test_idle_minutes_step_by_a_minute_and_take_either_decimal_mark(clock):
    async with (
        simulated(sticks(1)) as simulator,
        serving(simulator, clock=clock) as service,
        window_on(service) as window,
    ):
        page = window.findChild(SettingsPage)
        window.tabs.setCurrentWidget(page)
        box = page.fields["sleep", "off_after_idle_minutes"].widget
        box.stepUp()
        await until(lambda: service.snapshot.settings.sleep.off_after_idle_minutes == 1)
        for locale, typed in (("de_DE", "0.5"), ("en_GB", "2,5")):
            box.setLocale(QLocale(locale))
            box.selectAll()
            QTest.keyClicks(box, typed)
            QTest.keyClick(box, Qt.Key.Key_Return)
            assert box.value() == float(typed.replace(",", "."))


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
