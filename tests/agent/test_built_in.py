"""With no key, common requests work, and a sentence that is not wholly understood changes nothing."""

from datetime import datetime, timedelta

import pytest
from PIL import Image

from app.agent.phrases.readings import Phrase, readings
from app.lighting.rig import Part
from app.service.requests import EditZones, History
from tests.support.product import BLACK, BLUE, GREEN, RED, all_show, apply, light
from tests.support.system import until


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("warmer colours", Phrase("warmer")),
        ("  WARMER Colors! ", Phrase("warmer")),
        ("Make it a bit warmer, please.", Phrase("warmer", size=0)),
        ("could you make the lights much brighter?", Phrase("brighter", size=2)),
        ("dim the lights a little", Phrase("dimmer", size=0)),
        ("a bit less vivid", Phrase("less_vivid", size=0)),
        ("more colorful", Phrase("more_vivid")),
        ("cooler", Phrase("cooler")),
        ("make the cooler cooler", Phrase("cooler", "cooler")),
        ("turn off the lights", Phrase("off")),
        ("turn the lights back on", Phrase("on")),
        ("set everything to #FF0000", Phrase("colour", colour="#ff0000")),
        ("light blue", Phrase("colour", colour="#80c8ff")),
        ("Make the Front Fans green", Phrase("colour", "front fans", colour="#00ff00")),
        ("Match my wallpaper", Phrase("wallpaper")),
        ("undo that", Phrase("undo")),
        ("status?", Phrase("status")),
        ("warm it up a bit", Phrase("warmer", size=0)),
        ("turn the brightness down", Phrase("dimmer")),
        ("turn the lights up", Phrase("brighter")),
        ("make it a warmer color", Phrase("warmer")),
        ("even dimmer", Phrase("dimmer")),
        ("way brighter", Phrase("brighter", size=2)),
        ("lights out", Phrase("off")),
        ("back to red", Phrase("colour", colour="#ff0000")),
        ("turn the light red", Phrase("colour", colour="#ff0000")),
        ("match the lights to my wallpaper", Phrase("wallpaper")),
        ("back red", Phrase("colour", "back", colour="#ff0000")),
        ("back off", Phrase("off", "back")),
        ("far fans dimmer", Phrase("dimmer", "far fans")),
    ],
)
def test_the_likeliest_reading(text, phrase):
    assert next(readings(text)) == phrase


async def test_a_sentence_that_is_not_wholly_understood_changes_nothing(pc):
    await pc.service.ask(EditZones(("Cooler",), name="Do not touch"))
    for text in (
        "don't make it red",
        "don’t turn it off",
        "not red",
        "warmer except the RAM",
        "warmer and dimmer",
        "red or green",
        "is the RAM red?",
        "red?",
        "too red",
        "less red",
        "a bit red",
        "much more",
        "not warmer",
        "mouse red",
        "off in ten minutes",
        "turn the red off",
        "bad",
        "light purple",
        "make the RAM light orange",
        "turn the fans down",
        "undo everything",
        "don't match the wallpaper",
        "\udcff\x1b[2J",
    ):
        turn = await pc.say(text)
        assert (text, turn.verdict, turn.report.revision) == (text, "refused", 1)
        assert "Built-in phrases: warmer" in turn.reply and "No API key" in turn.reply
    assert all_show(pc.machines, BLUE)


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


@pytest.mark.parametrize("colour", ["#00dcff", "#00ff00", "#ff50b0", "#80c8ff", "#ffffff", "#ffd0a0"])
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
    assert (turn.verdict, turn.report.revision) == ("failed", 2) and '"ram on"' in turn.reply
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
    assert turn.verdict == "failed" and "not more vivid" in turn.reply


async def test_night_hours(pc):
    start, end = (f"{datetime.now() + timedelta(hours=shift):%H:%M}" for shift in (-1, 1))
    await pc.service.set("night", enabled=True, start=start, end=end)
    await until(lambda: pc.service.report.overlays.night)
    assert (await pc.say("dimmer")).verdict == "verified"
    assert (pc.service.report.shown.brightness, pc.service.report.scene.brightness) == (10, 100)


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


async def test_match_the_wallpaper(pc, home):
    Image.new("RGB", (64, 64), "red").save(home / "wall.png")
    await pc.service.set("wallpaper", follow=False, path=str(home / "wall.png"))
    await pc.say("RAM green")
    assert (await pc.say("match the wallpaper")).verdict == "verified" and all_show(pc.machines, RED)
