import asyncio

import pytest
from PIL import Image

from app.colour.led import split_leds
from app.errors import BadInput
from app.hardware.simulator.catalogue import build
from app.lighting.change import Change
from app.lighting.choice import Effect, Slot
from app.lighting.report import State
from app.lighting.rig import Part
from app.lighting.styles import Across
from app.lighting.target import OneColour, Pattern
from app.service.requests import (
    Apply,
    EditDevices,
    EditZones,
    History,
    Identify,
    Pause,
    SaveScene,
    ShowPattern,
    Undo,
)
from app.storage import journal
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
    zone_of,
)
from tests.support.system import until


async def test_a_blend_per_zone_runs_along_strips_and_across_keyboards_and_matches_sticks():
    fans, keyboard, ram = board(ARGB_V2_1=30), build("g810"), sticks(4)
    async with simulated([fans, keyboard, *ram]) as simulator, serving(simulator) as service:
        await apply(service, "red", "blue", across=Across.ZONES)
    assert len({light(stick) for stick in ram}) == 1
    strip, keys = split_leds(light(fans, "ARGB_V2_1")), split_leds(light(keyboard))
    assert (strip[0], strip[-1]) == (RED, BLUE)
    matrix = keyboard.reported.zones[0].matrix
    assert {keys[row[0]] for row in matrix} == {RED}
    assert {keys[row[-1]] for row in matrix if row[-1] is not None} == {BLUE}


async def test_zone_choices_are_declared_and_verified():
    machine = board(ARGB_V2_1=4, ARGB_V2_2=4, ARGB_V2_3=4, ARGB_V2_4=4)
    async with simulated([machine]) as simulator, serving(simulator) as service:
        await apply(service, "red", "blue")
        await apply(service, zone="ARGB_V2_1", shows=Slot(1))
        await apply(service, "lime", "red", zone="ARGB_V2_2")
        await apply(service, zone="ARGB_V2_3", power=False)
        reply = await apply(service, zone="ARGB_V2_4", shows=Effect("breathing", speed=100))
        assert (reply.report.state, machine.reported.zones[3].own_mode.speed) == (State.IN_SYNC, 4)
        one, gradient, off, effect = (light(machine, f"ARGB_V2_{n}") for n in (1, 2, 3, 4))
        assert (one, gradient[:3], gradient[-3:], off, effect) == (
            BLUE * 4,
            GREEN,
            RED,
            BLACK * 4,
            "Breathing",
        )

        await apply(service, power=False)
        assert all_show([machine], BLACK)
        await apply(service, "blue", follow=True)
        assert all_show([machine], BLUE)
        with pytest.raises(BadInput, match="Breathing"):
            await apply(service, zone="ARGB_V2_4", shows=Effect("breething"))


async def test_parts_groups_reversal_and_a_devices_own_brightness():
    machine, (stick,) = board(ARGB_V2_1=6, ARGB_V2_2=4), sticks(1)
    async with simulated([machine, stick]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        await service.ask(
            EditZones(("ARGB_V2_1",), parts=(Part("Top", 2), Part("Mid", 2), Part("Low", 2, reverse=True)))
        )
        await apply(service, "blue", zone="top")
        await apply(service, "lime", "blue", zone="LOW")
        assert light(machine, "ARGB_V2_1") == BLUE * 2 + RED * 2 + BLUE + GREEN

        await service.ask(EditZones(("ARGB_V2_2", "ram"), group="Inside"))
        await apply(service, "lime", zone="inside")
        assert (light(machine, "ARGB_V2_2"), light(stick)) == (GREEN * 4, GREEN * 8)
        await service.ask(EditDevices(("ram",), brightness=50))
        assert light(stick) == bytes((0, 69, 0)) * 8


async def test_an_ignored_zone_keeps_its_bytes_while_its_neighbours_change():
    machine = board(ARGB_V2_1=3, ARGB_V2_2=3)
    async with simulated([machine]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        await service.ask(EditZones(("ARGB_V2_2",), ignore=True))
        await apply(service, "blue")
    assert (light(machine, "ARGB_V2_1"), light(machine, "ARGB_V2_2")) == (BLUE * 3, RED * 3)


async def test_undo_walks_back_to_the_lighting_from_before():
    stick, gpu = build("ene"), build("zotac")
    stick.run_mode("Rainbow")
    gpu.run_mode("Static", colours=GREEN)
    async with simulated([stick, gpu]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        await apply(service, "blue")
        await service.ask(Undo())
        assert all_show([stick, gpu], RED)
        assert (await service.ask(Undo())).exit_status == 0
        assert (light(stick), light(gpu)) == ("Rainbow", GREEN)
        with pytest.raises(BadInput, match="nothing earlier"):
            await service.ask(Undo())
        await service.ask(Apply(revision=2))
        assert all_show([stick, gpu], BLUE)


async def test_an_all_black_readback_is_not_kept_as_the_lighting_from_before():
    (stick,) = sticks(1)
    stick.set_custom_mode()
    async with simulated([stick]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        with pytest.raises(BadInput, match="not known"):
            await service.ask(Apply(revision=0))


async def test_named_scenes_survive_a_restart():
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator:
        async with serving(simulator) as service:
            await apply(service, "blue")
            await service.ask(SaveScene("Café'); DROP TABLE scenes;--"))
            await service.ask(Apply(scene="EMBER"))
        async with serving(simulator) as service:
            assert service.report.scene.source.name == "Ember"
            await service.ask(Apply(scene="cafe\u0301'); drop table scenes;--"))
            with pytest.raises(BadInput, match="Sunset"):
                await service.ask(Apply(scene="sunst"))
    assert light(stick) == BLUE * 8


async def test_history_is_pruned_but_keeps_the_lighting_from_before(monkeypatch):
    monkeypatch.setattr(journal, "KEPT_ROWS", 10)
    async with simulated(sticks(1)) as simulator, serving(simulator, resident=False) as service:
        for shade in range(100):
            await apply(service, f"ff{shade:02x}00")
        entries = (await service.ask(History(500))).history
    assert [entry.revision for entry in entries] == [*range(100, 90, -1), 0]


async def test_the_wallpaper_replaces_only_the_palette(home):
    stick, keyboard, wallpaper = build("ene"), build("g810"), home / "wall"
    Image.new("RGB", (8, 8), "red").save(wallpaper, "PNG")
    async with simulated([stick, keyboard]) as simulator:
        async with serving(simulator) as service:
            await service.set("wallpaper", path=str(wallpaper))
            await until(lambda: service.snapshot.wallpaper.picture)
            assert stick.received == []
            await service.ask(Apply(Change(brightness=50), wallpaper=True))
            await apply(service, "lime", zone="keyboard")
            Image.new("RGB", (8, 8), "blue").save(wallpaper, "PNG")
            await until(lambda: light(stick) == bytes((0, 0, 69)) * 8)
            assert light(keyboard) == bytes((0, 69, 0)) * 117

            wallpaper.write_text("not a picture")
            await until(lambda: service.snapshot.wallpaper.problem)
            check = await service.check("Wallpaper")
            assert (check.level, service.report.scene.palette) == ("problem", ("#0000ff",))
            assert check.outcome.startswith("Kept the last palette")

            Image.new("RGB", (8, 8), "blue").save(wallpaper, "PNG")
            await until(lambda: service.snapshot.wallpaper.picture)
            await apply(service, brightness=100)
            Image.new("RGB", (8, 8), "red").save(wallpaper, "PNG")
        async with serving(simulator) as service:
            await until(lambda: light(stick) == RED * 8)

            await service.ask(Pause())
            Image.new("RGB", (8, 8), "lime").save(wallpaper, "PNG")
            await until(lambda: (seen := service.snapshot.wallpaper.picture) and seen.palette == ("#00ff00",))
            assert light(stick) == RED * 8
            await service.ask(Pause(False))
            await until(lambda: light(stick) == GREEN * 8)


async def test_a_test_pattern_raises_no_drift_and_spares_flash():
    stick, gpu, seen = build("ene"), build("zotac"), set()
    async with simulated([stick, gpu]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        simulator.on_change = lambda: seen.add(light(stick))
        assert (await service.ask(Identify(("all",), seconds=1))).exit_status == 0
        assert (len(seen), gpu.flash_writes, service.notices.shown) == (3, 3, [])
    assert all_show([stick, gpu], RED)


async def test_a_pattern_gives_way_to_the_old_lighting_when_nothing_is_declared():
    machine = board()
    machine.run_mode("Color Cycle")
    async with simulated([machine]) as simulator, serving(simulator) as service:
        await service.ask(Identify(("ARGB_V2_1",), seconds=0.1))
    assert (machine.reported.zones[0].size, light(machine, "LED_C")) == (0, "Color Cycle")


async def test_a_borrowed_size_is_put_back_at_the_start_after_a_crash():
    machine = board(ARGB_V2_1=40)
    async with simulated([machine]) as simulator:
        async with serving(simulator) as service:
            await apply(service, "red")
            await service.ask(ShowPattern(zone_of(service.report, "ARGB_V2_1").ref, Pattern(BLUE, size=1024)))
            await simulator.stop()  # so that no orderly exit can tidy up
            await until(lambda: service.report.problem)
        assert machine.reported.zones[0].size == 1024
        await simulator.start()
        async with serving(simulator):
            await asyncio.sleep(0)
    assert (machine.reported.zones[0].size, all_show([machine], RED)) == (40, True)


async def test_one_zone_can_be_lit_while_the_rest_stay_off():
    stick, keyboard = build("ene"), build("g810")
    async with simulated([stick, keyboard]) as simulator, serving(simulator) as service:
        await apply(service, "blue", power=False)
        await apply(service, "red", zone="ram")
        assert (light(stick), light(keyboard)) == (RED * 8, BLACK * 117)
        await apply(service, power=True)
        assert (light(stick), light(keyboard)) == (RED * 8, BLUE * 117)
        await apply(service, power=False)
        assert all_show([stick, keyboard], BLACK)


async def test_a_part_obeys_its_zone_and_is_not_confirmed_where_it_cannot_show():
    machine = board(ARGB_V2_1=4)
    async with simulated([machine]) as simulator, serving(simulator) as service:
        await apply(service, "blue")
        await service.ask(EditZones(("ARGB_V2_1",), parts=(Part("Top", 2), Part("Low", 2))))
        await apply(service, "red", zone="Low")
        await apply(service, zone="ARGB_V2_1", power=False)
        assert light(machine, "ARGB_V2_1") == BLACK * 4
        await apply(service, zone="Top", power=True)
        assert light(machine, "ARGB_V2_1") == BLUE * 2 + BLACK * 2

        for edit in (EditZones(("Top",), leds=2), EditZones(("ARGB_V2_1",), leds=3)):
            with pytest.raises(BadInput, match="part"):
                await service.ask(edit)
        await apply(service, zone="ARGB_V2_1", shows=Effect("Color Cycle"))
        assert (await apply(service, "red", zone="Top")).exit_status == 1


async def test_zones_that_are_left_alone_keep_their_effect_where_zones_have_modes():
    machine = board(ARGB_V2_1=3)
    machine.run_mode("Color Cycle")
    async with simulated([machine]) as simulator, serving(simulator) as service:
        assert (await apply(service, "red", zone="ARGB_V2_1")).exit_status == 0
        assert (light(machine, "ARGB_V2_1"), light(machine, "I/O Cover")) == (RED * 3, "Color Cycle")
        await service.ask(Undo())
        assert light(machine, "ARGB_V2_1") == "Color Cycle"
        await service.ask(SaveScene("Stock"))
        await apply(service, "blue")
        assert all_show([machine], BLUE)
        await service.ask(Apply(scene="Stock"))
        assert light(machine, "LED_C") == "Color Cycle"
        assert not (await service.ask(Apply(revision=0))).superseded


async def test_an_effect_is_dimmed_by_its_mode_or_says_that_it_cannot_be():
    laptop, stick = build("dell"), build("ene")
    async with simulated([laptop, stick]) as simulator, serving(simulator) as service:
        await apply(service, "red", brightness=10)
        await apply(service, zone="laptop", shows=Effect("Breathing"))
        reply = await apply(service, zone="ram", shows=Effect("Rainbow"))
    assert laptop.reported.mode.brightness == 90  # its range runs from 100 down to 0
    assert reply.scoped.zones[0].reason == "this effect cannot be dimmed"


async def test_a_header_with_one_colour_cannot_be_counted():
    async with simulated([build("msi")]) as simulator, serving(simulator) as service:
        with pytest.raises(OneColour):
            await service.ask(
                ShowPattern(zone_of(service.report, "JRAINBOW1").ref, Pattern(RED, start=100, size=200))
            )


async def test_a_wallpaper_from_during_a_pause_does_not_replace_later_colours(home, clock):
    (stick,), wallpaper = sticks(1), home / "wall.png"
    Image.new("RGB", (8, 8), "blue").save(wallpaper)
    async with simulated([stick]) as simulator, serving(simulator, clock=clock) as service:
        await service.set("wallpaper", path=str(wallpaper))
        await service.ask(Apply(wallpaper=True))
        await service.ask(Pause())
        Image.new("RGB", (8, 8), "lime").save(wallpaper)
        await until(lambda: (seen := service.snapshot.wallpaper.picture) and seen.palette == ("#00ff00",))
        await apply(service, "red")
        await service.ask(Pause(False))
        await service.let_pass(12)
        assert light(stick) == RED * 8
