"""Sentences that need more of the planner than one request for each wish."""

from PIL import Image

from app.service.requests import ChangeSettings, EditZones, Survey
from tests.support.product import BLACK, BLUE, RED, all_show, light


async def test_a_rule_for_a_colour_saves_a_scene_and_leaves_the_lights(pc):
    revision = pc.service.report.revision
    turn = await pc.say("go red when steam is running")
    assert pc.service.report.revision == revision
    situation = await pc.service.ask(Survey())
    (rule,) = (each.rule for each in situation.rules)
    assert turn.verdict == "verified" and all_show(pc.machines, BLUE)
    assert situation.scenes.named(rule.scene).scene.palette == ("#ff0000",)

    await pc.say("undo")
    situation = await pc.service.ask(Survey())
    assert not situation.rules and not situation.scenes.saved and all_show(pc.machines, BLUE)


async def test_a_rule_for_a_colour_leaves_the_rule_in_force_alone(pc):
    await pc.say("off on weekdays")
    await pc.say("off on weekends")
    turn = await pc.say("go red when steam is running")
    assert turn.verdict == "verified" and all_show(pc.machines, BLACK)


async def test_what_is_pale_by_level_or_by_colour_can_be_more_vivid(pc):
    for paler in ("less vivid", "pale green"):
        await pc.say(paler)
        assert (await pc.say("more vivid")).verdict == "verified"


async def test_the_wallpaper_can_be_let_go_with_its_colours_kept(pc, tmp_path):
    Image.new("RGB", (64, 64), "red").save(picture := tmp_path / "wallpaper.png")
    await pc.service.ask(ChangeSettings("wallpaper", {"path": str(picture)}))
    assert (await pc.say("stop following the wallpaper")).verdict == "no_change"
    await pc.say("follow the wallpaper")

    turn = await pc.say("stop following the wallpaper")
    assert (turn.verdict, turn.reply) == ("verified", "The colours no longer follow the wallpaper.")
    assert pc.service.report.scene.follows is None and all_show(pc.machines, RED)


async def test_a_scene_is_described_without_being_shown(pc):
    await pc.say("red and green")
    await pc.say("save this as Holly")
    await pc.say("blue")
    assert (await pc.say("what colours are in Holly?")).reply.startswith("“Holly” is red and green.")
    assert all_show(pc.machines, BLUE)


async def test_a_cooler_that_openrgb_calls_a_strip_is_not_the_strip(pc):
    assert not (await pc.say("strip off")).verdict.good and all_show(pc.machines, BLUE)

    await pc.service.ask(EditZones(("LED_C",), name="Floor strip"))
    assert (await pc.say("strip off")).reply == "The floor strip is off."
    assert light(pc.board, "LED_C") == BLACK and all_show([pc.cooler], BLUE)


async def test_the_status_says_what_moves(pc):
    assert "No motion is set." in (await pc.say("is anything animated?")).reply
    await pc.say("make it breathe")
    assert "The lights breathe, at speed" in (await pc.say("is anything animated?")).reply


async def test_one_zone_made_brighter_is_all_that_the_reply_tells_of(pc):
    await pc.say("brightness 50%")
    assert (await pc.say("ram brighter")).reply == "The RAM is brighter."


async def test_a_deep_red_is_told_of_as_red(pc):
    for colour, word in (("crimson", "red"), ("hot pink", "pink"), ("burgundy", "red"), ("rose", "pink")):
        assert (await pc.say(colour)).reply == f"Everything is {word}."
