"""Rules and night hours lie over the scene, by a clock that is moved and by real processes."""

import contextlib
import os
import shutil
import subprocess
import sys
import time
from datetime import datetime
from pathlib import Path

import pytest

from app.desktop.places import find_places
from app.desktop.power import PowerEvent
from app.desktop.processes import Programs
from app.errors import BadInput
from app.hardware.simulator.catalogue import build
from app.lighting.change import Change
from app.lighting.hours import days_named
from app.lighting.rules import Rule
from app.service.requests import Apply, DeleteRule, NotNow, Pause, SaveRule, SaveScene, Undo
from app.storage.rules import read_rules
from tests.support.product import BLACK, BLUE, GREEN, RED, all_show, apply, light, serving, simulated, sticks
from tests.support.system import need, until

BEDTIME = Rule(off=True, start="23:00", end="07:00")
WORK = Rule(scene="Red", start="9:00", end="5pm", days=("weekdays",))
FRIDAY, SATURDAY, MONDAY = 12, 13, 15  # of March 2021, which is before any real process began


@pytest.fixture
async def pc(clock):
    ram = sticks(1)

    async def at(day, hour, minute=0, fold=0, month=3):
        clock.jump_to(datetime(2021, month, day, hour, minute, 1, fold=fold), early=60)
        await clock.move(60)
        await service.settled()

    async with simulated(ram) as simulator, serving(simulator, clock=clock) as service:
        service.ram, service.at, service.simulator = ram[0], at, simulator
        service.shows = lambda colour: all_show(ram, colour)
        await apply(service, "red")
        await service.ask(SaveScene("Red"))
        await apply(service, "blue")
        await at(FRIDAY, 8)
        yield service


@contextlib.contextmanager
def program(home, name):
    waiting = Path(need("cmd" if sys.platform == "win32" else "cat"))
    copy = shutil.copy(waiting, home / f"{name}{waiting.suffix}")
    with subprocess.Popen([copy], stdin=subprocess.PIPE) as process:
        yield process


async def test_hours_over_midnight_belong_to_the_day_that_they_begin_on(pc):
    await pc.ask(SaveRule("Late", Rule(off=True, start="23:00", end="07:00", days=("fri",))))
    revision = pc.report.revision
    for moment, colour in (
        ((FRIDAY, 22, 59), BLUE),
        ((FRIDAY, 23), BLACK),
        ((SATURDAY, 0), BLACK),
        ((SATURDAY, 6, 59), BLACK),
        ((SATURDAY, 7), BLUE),
        ((SATURDAY, 23), BLUE),
    ):
        await pc.at(*moment)
        assert pc.shows(colour), moment
    assert pc.report.revision == revision and pc.job("rule Late").outcome.startswith("Ended: 1 of 1")


async def test_a_change_to_and_from_summer_time(pc):
    os.environ["TZ"] = "CET-1CEST,M3.5.0,M10.5.0/3"
    time.tzset()
    try:
        await pc.ask(SaveRule("Late", Rule(off=True, start="23:00", end="02:30")))
        await pc.ask(SaveRule("Early", Rule(scene="Red", start="06:00", end="07:00")))
        for moment, colour in (
            ((28, 1, 59), BLACK),
            ((28, 3, 30), BLUE),
            ((28, 5, 59), BLUE),
            ((28, 6), RED),
        ):
            await pc.at(*moment)
            assert pc.shows(colour), moment
        for minute, fold, colour in ((29, 0, BLACK), (30, 0, BLUE), (10, 1, BLUE)):  # 02:10 comes twice
            await pc.at(31, 2, minute, fold, month=10)
            assert pc.shows(colour), (minute, fold)
    finally:
        del os.environ["TZ"]
        time.tzset()


async def test_a_rule_that_began_during_sleep_is_what_the_lights_wake_to(pc, clock):
    await pc.ask(SaveRule("Bedtime", BEDTIME))
    await pc.at(FRIDAY, 22)
    seen = []
    for hours, colour in ((3, BLACK), (8, BLUE)):
        await pc.power(PowerEvent.SLEEP)
        clock.suspend(hours * 3600)
        pc.ram.power_cycle()
        pc.simulator.on_change = lambda: seen.append(light(pc.ram))
        await pc.power(PowerEvent.WAKE)
        await until(lambda colour=colour: pc.shows(colour))
        if colour == BLACK:
            assert seen and BLUE * 8 not in seen


async def test_not_now_lasts_through_a_restart_until_the_rule_next_begins(clock):
    ram = sticks(1)
    clock.jump_to(datetime(2021, 3, FRIDAY, 23, 30))
    async with simulated(ram) as simulator:
        async with serving(simulator, clock=clock) as service:
            await apply(service, "blue")
            assert (await service.ask(SaveRule("Bedtime", BEDTIME))).exit_status == 0 and all_show(ram, BLACK)
            await service.ask(NotNow())
            assert all_show(ram, BLUE)
            with pytest.raises(BadInput, match="No rule"):
                await service.ask(NotNow())
        async with serving(simulator, clock=clock) as service:
            await service.let_pass(3600)
            assert all_show(ram, BLUE) and "Set aside" in (await service.check("Rule: Bedtime")).detail
            await service.let_pass(23 * 3600)
            assert all_show(ram, BLACK)
        async with serving(simulator, clock=clock) as service:  # starting within it shows nothing first
            assert all_show(ram, BLACK)


@pytest.mark.parametrize(
    ("rule", "wish", "colour"),
    [
        (BEDTIME, Apply(toggle=True), BLUE),
        (BEDTIME, Apply(scene="Red"), RED),
        (Rule(scene="Red", days=("fri",)), Apply(Change(colours=("#00ff00",))), GREEN),
    ],
)
async def test_the_owners_choice_sets_a_rule_aside(pc, rule, wish, colour):
    await pc.ask(SaveRule("It", rule))
    await pc.at(FRIDAY, 23, 30)
    assert "It is set aside" in (await pc.ask(wish)).message and pc.shows(colour)
    await pc.at(SATURDAY, 8)
    assert pc.shows(colour)


async def test_edits_under_a_rule_end_with_it_and_off_stays_off(pc):
    await pc.ask(SaveRule("Work", WORK))
    await pc.at(FRIDAY, 9)
    assert pc.shows(RED) and str(pc.report.active) == "Red"
    assert "until 17:00" in (await pc.ask(Apply(brightness_step=-50))).message
    dimmed = light(pc.ram)
    assert 0 < dimmed[0] < 255 and str(pc.report.active) == "Red (edited)"
    for _ in range(2):
        await pc.ask(Apply(toggle=True))
    assert light(pc.ram) == dimmed
    await pc.at(FRIDAY, 17)
    assert pc.shows(BLUE)
    await apply(pc, power=False)
    await pc.at(MONDAY, 9)
    assert pc.shows(BLACK)
    await apply(pc, power=True)
    assert pc.shows(RED)


async def test_the_wallpaper_is_followed_under_a_rule_and_by_one(pc):
    await pc.follow_wallpaper("#0000ff")
    await pc.ask(SaveRule("Work", WORK))
    await pc.at(FRIDAY, 9)
    await pc.put_up_wallpaper("#00ff00")
    assert pc.shows(RED)
    await pc.at(FRIDAY, 17)
    assert pc.shows(GREEN)
    await pc.ask(Apply(scene="Red"))
    await pc.ask(SaveRule("Evening", Rule(scene="wallpaper", start="17:00", end="20:00")))
    await pc.put_up_wallpaper("#0000ff", followed=False)
    await until(lambda: pc.shows(BLUE))
    await pc.ask(DeleteRule("evening"))
    assert pc.shows(RED)


async def test_a_pause_holds_rules_back_until_it_ends(pc):
    await pc.ask(SaveRule("Bedtime", BEDTIME))
    await pc.ask(Pause())
    await pc.at(FRIDAY, 23)
    assert pc.shows(BLUE) and "pause" in pc.job("rule Bedtime").detail
    await pc.ask(Pause(False))
    assert pc.shows(BLACK)


async def test_the_rule_that_began_last_is_on_top_and_a_program_ends_its_own(pc, home, clock):
    await pc.ask(SaveRule("Bedtime", BEDTIME))
    await pc.ask(SaveRule("Game", Rule(scene="Red", program="C:\\Games\\Quite A Long Game Name.exe")))
    await pc.at(FRIDAY, 23)

    async def shows(colour):
        await clock.move(2)
        return pc.shows(colour)

    with program(home, "quite a long game name") as game:
        await until(lambda: shows(RED))
        assert "Under the rule Game" in pc.job("rule Bedtime").detail
        game.kill()  # and not reaped yet
        await until(lambda: shows(BLACK))


async def test_a_launcher_that_turns_into_its_program_is_seen(home):
    game, programs = shutil.copy(need("cat", "sh"), home / "the-game"), Programs()
    with subprocess.Popen(["sh", "-c", 'read line; exec "$0"', game], stdin=subprocess.PIPE) as launcher:
        assert not programs.running(["the-game"])
        os.write(launcher.stdin.fileno(), b"\n")
        await until(lambda: programs.running(["The-Game"]))


async def test_with_nothing_declared_a_rule_ends_in_the_lighting_that_was_there(clock):
    gpu = build("zotac")
    gpu.run_mode("Static", colours=GREEN)
    async with simulated([gpu]) as simulator, serving(simulator, clock=clock) as service:
        await service.ask(SaveRule("Lunch", Rule(off=True, start="12:00", end="13:00")))
        assert all_show([gpu], BLACK)
        await service.let_pass(3700)
        assert all_show([gpu], GREEN)


async def test_a_bad_rule_is_named_and_spoils_nothing_else(pc):
    settings = find_places().settings
    rules = (
        "[rules.Typo]\noff = true\nstart = '25:00'\nend = 7\n"
        "[rules.Gone]\nscene = 'Rde'\ndays = 'Fri'\n"
        "# kept\n[rules.Good]\nscene = 'red'\nstart = 07:30:00\nend = '5 PM'\ndays = 'Mon-Fri'\n"
    )
    settings.write_text(f"{settings.read_text()}\n{rules}")
    await until(lambda: pc.shows(RED))
    typo, gone = pc.report.notes
    assert "'Typo'" in typo and "25:00" in typo and "'Gone'" in gone and "Nearest: Red" in gone
    assert [(await pc.check(f"Rule: {name}")).level for name in ("Typo", "Gone", "Good")] == [
        "problem",
        "problem",
        "ok",
    ]
    await pc.ask(SaveRule("Typo", BEDTIME, replacing="Typo"))
    assert len(pc.report.notes) == 1 and "# kept" in settings.read_text() and "'5 PM'" in settings.read_text()


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"scene": "A"}, "say when"),
        ({"days": "mon"}, "either a scene or off"),
        ({"scene": "A", "off": "yes", "days": "mon"}, "either a scene or off"),
        ({"off": True, "start": "23:00"}, "both a start and an end"),
        ({"off": True, "start": 7, "end": "7am"}, "no time at all"),
        ({"off": True, "days": ["mon", "funday"]}, "'funday' is no day"),
        ({"off": True, "days": "t"}, "'t' is no day"),
        ({"off": True, "programme": "steam"}, "Nearest: program"),
        ({"off": True, "program": ["a", "b"]}, "a list"),
        (True, "a heading of its own"),
    ],
)
def test_each_mistake_has_its_cause(table, cause):
    (read,) = read_rules({"Mine": table})
    assert read.rule is None and "'Mine'" in read.problem and cause in read.problem


@pytest.mark.parametrize(
    ("typed", "days"),
    [
        (["Weekends"], (5, 6)),
        (["fri - Mon"], (0, 4, 5, 6)),
        (["Tues, Thurs and Sundays"], (1, 3, 6)),
        (["monday to wednesday", "Sa"], (0, 1, 2, 5)),
        (["every day"], tuple(range(7))),
    ],
)
def test_days_as_people_write_them(typed, days):
    assert days_named(typed) == days


async def test_a_change_at_night_is_for_that_night(pc):
    await pc.set("night", enabled=True, warmth=0)
    await pc.at(FRIDAY, 23)
    capped = light(pc.ram)[2]
    outcome = await pc.ask(Apply(brightness_step=-20))
    assert (outcome.report.shown.brightness, outcome.report.scene.brightness) == (10, 100)
    assert "for tonight" in outcome.message and 0 < light(pc.ram)[2] < capped
    await pc.ask(Undo())
    assert light(pc.ram)[2] == capped
    await apply(pc, "red", brightness=100)
    await pc.at(SATURDAY, 1)
    assert pc.shows(RED)
    await apply(pc, brightness=5)
    await pc.at(SATURDAY, 7)
    assert pc.shows(RED)
    await pc.ask(Undo())  # the last step that still shows
    assert pc.shows(BLUE)
    await pc.at(SATURDAY, 22)
    assert light(pc.ram)[2] == capped
