"""Rules, night hours, a pause, Undo, imports and the wallpaper, where they meet."""

from datetime import datetime

import pytest

from app.desktop.places import find_places
from app.hardware.simulator.catalogue import build
from app.lighting.rules import Rule
from app.lighting.styles import Motion
from app.service.requests import (
    Apply,
    Export,
    Import,
    Pause,
    RenameScene,
    SaveRule,
    SaveScene,
    Status,
    Undo,
)
from tests.support.product import BLACK, BLUE, GREEN, RED, all_show, apply, light, serving, simulated, sticks
from tests.support.system import until

WHITE = b"\xff\xff\xff"


def at_lunch(scene=""):
    """The clock starts at noon."""
    return Rule(scene=scene, off=not scene, start="12:00", end="13:00")


@pytest.fixture
async def pc(clock):
    ram = sticks(1)
    async with simulated(ram) as simulator, serving(simulator, clock=clock) as service:
        service.ram, service.shows = ram[0], lambda colour: all_show(ram, colour)
        for name in ("Red", "Blue"):
            await apply(service, name)
            await service.ask(SaveScene(name))
        yield service


@pytest.mark.parametrize("change", [{"power": False}, {"follow": True}, {"brightness": 0}])
async def test_a_zone_lit_in_a_rules_darkness_obeys_what_is_for_the_whole_pc(pc, change):
    await pc.ask(SaveRule("It", at_lunch()))
    assert "That holds until 13:00" in (await apply(pc, "green", zone="ram")).message
    assert pc.shows(GREEN)
    await apply(pc, **change)
    assert pc.shows(BLACK)


async def test_a_rule_whose_scene_is_off_gives_way_like_any_darkness(pc):
    await apply(pc, power=False)
    await pc.ask(SaveScene("Dark"))
    await apply(pc, "green")
    await pc.ask(SaveRule("It", at_lunch("Dark")))
    assert pc.shows(BLACK)
    await pc.ask(Apply(toggle=True))
    assert pc.shows(GREEN)


@pytest.mark.parametrize(
    ("was", "now", "colour"), [("Red", "", BLACK), ("", "Red", RED), ("Red", "Blue", BLUE)]
)
async def test_edits_under_a_rule_go_when_it_gets_another_scene(pc, was, now, colour):
    await pc.ask(SaveRule("It", at_lunch(was)))
    await apply(pc, "green", zone="ram")
    await pc.ask(SaveRule("It", at_lunch(now), replacing="It"))
    assert pc.shows(colour)


async def test_edits_under_a_rule_stay_when_its_scene_is_renamed(pc):
    await pc.ask(SaveRule("It", at_lunch("Red")))
    await apply(pc, "green", zone="ram")
    assert str((await pc.ask(RenameScene("Red", "Work"))).active) == "Work (edited)"
    await pc.settled()
    assert pc.report.exit_status == 0 and pc.shows(GREEN)


async def test_a_rules_motion_is_in_health(pc):
    await apply(pc, motion=Motion.BREATHE)
    await pc.ask(SaveScene("Breathing"))
    await pc.ask(Apply(scene="Red"))
    await pc.ask(SaveRule("It", at_lunch("Breathing")))
    assert pc.job("motion").on


async def test_the_lighting_from_before_holds_while_a_rule_is_set_aside(clock):
    gpu = build("zotac")
    gpu.run_mode("Static", colours=GREEN)
    async with simulated([gpu]) as simulator, serving(simulator, clock=clock) as service:
        await apply(service, "blue")
        await service.ask(SaveRule("It", at_lunch()))
        revision = (await service.ask(Apply(revision=0))).report.revision
        await service.let_pass(120)
        assert service.report.revision == revision
        await service.ask(Undo())
        assert all_show([gpu], BLUE)


async def test_a_rule_does_not_end_in_black_that_only_meant_unknown(clock):
    ram = sticks(1)
    ram[0].run_mode("Direct")
    async with simulated(ram) as simulator, serving(simulator, clock=clock) as service:
        await service.ask(SaveRule("It", at_lunch()))
        await service.let_pass(3700)
        assert all_show(ram, WHITE)


async def test_what_is_asked_for_in_a_pause_goes_by_the_clock(pc):
    await pc.set("night", enabled=True, start="12:00", end="13:00")
    await pc.settled()
    await pc.ask(Pause())
    dimmed = light(pc.ram)
    await pc.let_pass(3700)
    assert light(pc.ram) == dimmed
    outcome = await apply(pc, "red", brightness=80)
    assert "tonight" not in outcome.message and outcome.report.shown.warmth == 0
    asked = light(pc.ram)
    await pc.ask(Pause(False))
    assert light(pc.ram) == asked


async def test_a_single_command_imports_under_the_files_night_hours(clock, home):
    ram, file = sticks(1), bytes(home / "lights.json")
    clock.jump_to(datetime(2021, 3, 12, 23))
    async with simulated(ram) as simulator:

        async def command(request):
            async with serving(simulator, resident=False, clock=clock) as service:
                return await service.ask(request)

        await command(Apply(scene="Ocean"))
        by_day = light(ram[0])
        await command(Export(file))
        find_places().settings.write_text("[night]\nenabled = true\n")
        await command(Import(file))
        assert light(ram[0]) == by_day and (await command(Status())).exit_status == 0


async def test_an_import_says_that_a_rule_hides_its_scene(pc, home):
    file = bytes(home / "lights.json")
    await pc.ask(SaveRule("It", at_lunch("Red")))
    await pc.ask(Export(file))
    assert "by the rule It" in (await pc.ask(Import(file))).outcome.message and pc.shows(RED)


async def test_the_wallpaper_is_followed_back_after_undo_took_a_newer_one(pc):
    await pc.follow_wallpaper("#0000ff")
    await pc.ask(Apply(scene="Red"))
    await pc.put_up_wallpaper("#00ff00", followed=False)
    await pc.ask(Undo())
    assert pc.shows(GREEN)
    await pc.put_up_wallpaper("#0000ff", followed=False)
    assert pc.shows(BLUE)


async def test_a_wallpaper_that_cannot_be_read_changes_nothing_under_a_rule(pc, home):
    await pc.follow_wallpaper("#00ff00")
    await pc.ask(Apply(scene="Red"))
    await pc.ask(SaveRule("It", at_lunch("Wallpaper")))
    assert pc.shows(GREEN)
    await pc.set("wallpaper", path=str(home / "gone.png"))
    await until(lambda: "gone.png" in pc.snapshot.wallpaper.problem)
    await pc.settled()
    assert pc.shows(GREEN)
