"""With no key, common requests work, and a sentence that is not wholly understood changes nothing."""

from datetime import datetime, timedelta

import pytest
from PIL import Image

from app.agent.assistant import Assistant
from app.colour.led import split_leds
from app.hardware.simulator.catalogue import build
from app.lighting.rig import Part
from app.service.requests import EditZones, History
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


async def test_a_sentence_is_done_whole_or_not_at_all(pc):
    for text in (
        "don't make it red",
        "RAM red and mouse green",
        "red or green",
        "much more",
        "\udcff\x1b[2J",
    ):
        turn = await pc.say(text)
        assert (text, turn.verdict, turn.report.revision) == (text, "refused", 1)
    assert (await pc.say((await pc.say("toaster red")).suggestions[0])).verdict == "verified"
    await pc.say("undo")
    await pc.say("save this as one")
    await pc.say("save this as two")
    turn = await pc.say("RAM green and rename one to two")
    assert turn.verdict == "failed" and "already called" in turn.reply and all_show(pc.machines, BLUE)


@pytest.mark.parametrize(
    ("text", "ram", "fans", "reply"),
    [
        ("ram red, fans green", RED, GREEN, "The front fans are green. The RAM is red."),
        ("fans red and everything else off", BLACK, RED, "The front fans are red. Everything else is off."),
        ("everything red and the ram green", GREEN, RED, "The RAM is green. Everything else is red."),
        ("red except the ram", BLUE, RED, "Everything but the RAM is red."),
        ("fans green and make the ram match the fans", GREEN, GREEN, "The front fans and RAM are green."),
    ],
)
async def test_several_wishes_are_one_revision_and_free_even_with_a_key(pc, model, text, ram, fans, reply):
    turn = await pc.assistant.turn(text)
    assert (turn.verdict, turn.reply, turn.report.revision) == ("verified", reply, 2)
    assert (light(pc.ram), pc.fans_show(), model.agent_requests) == (ram * 8, fans * 12, [])


async def test_tints_and_matches(pc):
    await apply(pc.service, "#ff00ff")
    await pc.say("less blue")
    red, _, blue = light(pc.ram)[:3]
    assert red == 255 > blue > 0
    await pc.say("ram green")
    assert (await pc.say("make the cooler match the RAM")).reply == "The cooler is green."
    assert light(pc.cooler, "Ring") == GREEN * 8


async def test_keys_and_one_stick_of_two_are_named_as_they_are():
    keyboard, (first, second) = build("g810"), sticks(2)
    async with simulated([keyboard, first, second]) as simulator, serving(simulator) as service:
        await apply(service, "blue")
        say = Assistant(service).turn
        assert (await say("wasd red")).reply == "The W, A, S and D keys are red."
        assert split_leds(light(keyboard)).count(RED) == 4
        assert (await say("ENE DRAM 2 green")).reply == "The ENE DRAM 2 is green."
        assert (light(first), light(second)) == (BLUE * 8, GREEN * 8)


async def test_everyday_names_find_what_nobody_has_named():
    mainboard, kraken, mouse = board(ARGB_V2_1=4, ARGB_V2_2=4), build("kraken"), build("mouse")
    async with simulated([mainboard, kraken, mouse]) as simulator, serving(simulator) as service:
        for zone, name in (("ARGB_V2_1", "Top fans"), ("ARGB_V2_2", "Back fan")):
            await service.ask(EditZones((zone,), name=name))
        await apply(service, "blue")
        say = Assistant(service).turn
        await say("fans green, mobo red")
        assert light(mainboard, "ARGB_V2_1") == light(mainboard, "ARGB_V2_2") == GREEN * 4
        assert set(split_leds(light(mainboard, "Chipset Accent"))) == {RED}
        await say("fans red except the back fan")
        assert (light(mainboard, "ARGB_V2_1"), light(mainboard, "ARGB_V2_2")) == (RED * 4, GREEN * 4)
        await say("aio ring red and logo green")
        assert (light(kraken, "Ring"), light(kraken, "Logo"), light(mouse)[:3]) == (RED * 8, GREEN, BLUE)


@pytest.mark.parametrize("text", ["ram brighter", "ram to 80%"])
async def test_a_zone_gets_brighter_than_its_scene_while_the_rest_look_the_same(pc, text):
    await apply(pc.service, "blue", brightness=60)
    fans, ram = pc.fans_show(), light(pc.ram)
    assert (await pc.say(text)).verdict == "verified"
    assert pc.fans_show() == fans and light(pc.ram)[2] > ram[2]


async def test_one_colour_takes_the_place_of_another(pc):
    await pc.say("ram green")
    assert (await pc.say("swap the blue for red")).verdict == "verified"
    assert (pc.fans_show(), light(pc.ram)) == (RED * 12, GREEN * 8)
    assert (await pc.say("swap the blue for red")).verdict == "failed"


async def test_a_level_for_the_night_dims_and_does_not_tint(pc):
    start, end = (f"{datetime.now() + timedelta(hours=shift):%I:%M%p}" for shift in (-1, 1))
    await pc.say(f"dim to 20% from {start} to {end}")
    await until(lambda: pc.service.report.overlays.night)
    assert (pc.service.report.shown.brightness, pc.service.report.shown.warmth) == (20, 0)


async def test_questions_are_answered_from_readback(pc):
    pc.ram.set_colours(0, GREEN * 8)
    for question, answer in {
        "what colour is the RAM?": "The RAM is green.",
        "why is my RAM not changing?": "close any other lighting program",
        "what devices do you see?": "3 devices",
        "what rules are there?": "There are no rules.",
    }.items():
        turn = await pc.say(question)
        assert turn.verdict == "no_change" and answer in turn.reply
    assert light(pc.ram) == GREEN * 8


@pytest.mark.parametrize(
    ("word", "measure"),
    [
        ("warmer", lambda red, green, blue: red - blue),
        ("cooler", lambda red, green, blue: blue - red),
        ("brighter", lambda *led: max(led)),
        ("dimmer", lambda *led: -max(led)),
        ("more vivid", lambda *led: -min(led)),
        ("less vivid", lambda *led: min(led)),
    ],
)
async def test_directions_move_the_leds_by_a_bit_or_by_much(pc, word, measure):
    await apply(pc.service, "#c0a0c0", brightness=50)
    seen = [measure(*light(pc.ram)[:3])]
    for text in (f"a bit {word}", word, f"much {word}"):
        turn = await pc.say(text)
        assert (turn.verdict, turn.built_in, turn.cost) == ("verified", True, 0)
        seen.append(measure(*light(pc.ram)[:3]))
        assert (await pc.say("undo")).verdict == "verified"
    assert seen == sorted(set(seen))


@pytest.mark.parametrize("colour", ["#00dcff", "#ff50b0", "#ffffff"])
async def test_three_steps_warmer_each_show_and_cooler_undoes_them_exactly(pc, colour):
    await apply(pc.service, colour)
    seen = [light(pc.ram)]
    for word in ["warmer"] * 3 + ["cooler"] * 3:
        assert (await pc.say(word)).verdict == "verified"
        seen.append(light(pc.ram))
    assert len(set(seen)) == 4 and seen == seen[::-1]


async def test_a_colour_is_that_colour_whatever_came_before(pc):
    for text in ("much warmer", "less vivid", "RAM green"):
        await pc.say(text)
    assert light(pc.ram) == GREEN * 8
    await pc.say("off")
    assert (await pc.say("make everything red")).verdict == "verified" and all_show(pc.machines, RED)
    assert (await pc.say("red")).verdict == "no_change"
    authors = {entry.author for entry in (await pc.service.ask(History())).history}
    assert "a built-in phrase" in authors


async def test_undoing_an_old_turn_spares_the_same_colour_chosen_again(pc):
    first = await pc.say("red")
    for text in ("green", "red"):
        await pc.say(text)
    await pc.assistant.undo(first)
    assert all_show(pc.machines, RED)


async def test_zones_and_power(pc):
    assert (await pc.say("turn the RAM off")).verdict == "verified"
    assert (light(pc.ram), pc.fans_show()) == (BLACK * 8, BLUE * 12)
    assert (await pc.say("off")).verdict == "verified" and all_show(pc.machines, BLACK)
    assert (await pc.say("brighter")).verdict == "failed"
    assert (await pc.say("on")).verdict == "verified" and all_show(pc.machines, BLUE)
    assert (await pc.say("cooler red")).verdict == "verified" and light(pc.cooler, "Ring") == RED * 8


async def test_a_zone_that_is_lit_by_itself_can_be_dimmed_and_one_that_is_off_cannot(pc):
    await pc.say("RAM off")
    turn = await pc.say("RAM dimmer")
    assert (turn.verdict, turn.report.revision) == ("failed", 2) and turn.suggestions == ("ram on",)
    await pc.say("off")
    await pc.say("RAM on")
    for text in ("RAM dimmer", "dimmer"):
        before = light(pc.ram)[2]
        assert (await pc.say(text)).verdict == "verified" and light(pc.ram)[2] < before
    assert (await pc.say("fans dimmer")).verdict == "failed"


@pytest.mark.parametrize("text", ["on", "fans on"])
@pytest.mark.parametrize("earlier", [["upper off"], ["upper off", "fans off"]])
async def test_on_lights_a_part_that_is_off(pc, earlier, text):
    await pc.service.ask(EditZones(("fans",), parts=(Part("Upper", 4), Part("Lower", 8))))
    for each in earlier:
        await pc.say(each)
    assert (await pc.say(text)).verdict == "verified" and all_show(pc.machines, BLUE)


async def test_a_parts_colour_is_free_of_its_zones_tint(pc):
    await pc.service.ask(EditZones(("fans",), parts=(Part("Upper", 4), Part("Lower", 8))))
    await pc.say("fans much warmer")
    assert (await pc.say("upper blue")).verdict == "verified" and pc.fans_show()[:12] == BLUE * 4


async def test_a_follow_up_goes_further_and_stops_at_the_end(pc):
    await pc.say("dim the fans")
    once = pc.fans_show()[2]
    assert (await pc.say("a bit more")).verdict == "verified"
    assert pc.fans_show()[2] < once < 255 and light(pc.ram) == BLUE * 8
    assert (await pc.say("brighter")).verdict == "no_change"


async def test_what_goes_nowhere_is_not_verified(pc):
    turn = await pc.say("more vivid")
    assert turn.verdict == "no_change" and "as vivid as they go" in turn.reply


async def test_night_hours(pc):
    start, end = (f"{datetime.now() + timedelta(hours=shift):%H:%M}" for shift in (-1, 1))
    await pc.service.set("night", enabled=True, start=start, end=end)
    await until(lambda: pc.service.report.overlays.night)
    assert (await pc.say("dimmer")).verdict == "verified"
    assert (pc.service.report.shown.brightness, pc.service.report.scene.brightness) == (10, 100)
    await pc.say("undo")
    turn = await pc.say("white")
    assert turn.verdict == "verified" and "Night hours" in turn.reply
    red, _, blue = light(pc.ram)[:3]
    assert 100 > red > blue


async def test_status_and_restore(pc):
    pc.ram.set_colours(0, GREEN)
    turn = await pc.say("status")
    assert turn.verdict == "no_change" and "ENE DRAM: drifted" in turn.reply
    assert (await pc.say("restore")).verdict == "verified" and all_show(pc.machines, BLUE)


async def test_a_write_that_does_not_hold_fails(pc):
    pc.ram.faults.ignored = 1
    turn = await pc.say("red")
    assert turn.verdict == "failed" and "only in part" in turn.reply and "restore" in turn.reply
    assert "ENE DRAM: drifted" in turn.receipt.problems[0]


async def test_matching_the_wallpaper_keeps_pins(pc, home):
    Image.new("RGB", (64, 64), "red").save(home / "wall.png")
    await pc.service.set("wallpaper", follow=False, path=str(home / "wall.png"))
    await pc.say("RAM green")
    turn = await pc.say("match the wallpaper")
    assert turn.verdict == "verified" and "The RAM is still green." in turn.reply
    assert (pc.fans_show(), light(pc.ram)) == (RED * 12, GREEN * 8)
