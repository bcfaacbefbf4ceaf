"""The tools and the claim check on a real service, with no model between them and the test."""

import pytest
from PIL import Image

from app.agent.tools.definitions import Claim, read_arguments
from app.agent.tools.toolbox import Toolbox
from app.agent.verify.verdict import Ending, concluded
from app.lighting.rig import Part
from app.service.requests import Apply, EditZones, Scenes
from tests.support.messages import claim, use
from tests.support.product import BLUE, all_show, apply


async def judged(pc, calls, claims):
    box = await Toolbox.open(pc.service, "a test")
    for call in filter(None, calls):
        await box.call(call["name"], call["input"])
    return concluded("", box, Ending(by_model=True, claims=[read_arguments(Claim, each) for each in claims]))


@pytest.mark.parametrize(
    ("tool", "claims"),
    [
        (use("set_lighting", warmth=40), [claim("warmer")]),
        (use("set_lighting", warmth=-40, zones=["fans"]), [claim("changed", "Front fans")]),
        (use("set_lighting", brightness=1), [claim("dimmer"), claim("colour", colours=["blue"])]),
        (use("set_lighting", saturation=40), [claim("less_vivid")]),
        (use("set_lighting", colours=["white"]), [claim("brighter"), claim("colour", colours=["#ffffff"])]),
        (use("set_lighting", colours=["green"]), [claim("colour", colours=["green"])]),
        (
            use("set_lighting", colours=["red", "cyan", "gold"]),
            [claim("colour", colours=["red", "cyan", "gold"])],
        ),
        (use("set_lighting", power=False), [claim("off")]),
        (use("set_lighting", zones=["RAM"], power=False), [claim("off", "RAM"), claim("unchanged", "fans")]),
        (use("use_scene", name="candlelight"), [claim("scene", name="Candlelight"), claim("warmer")]),
        (use("save_scene", name="Mine"), [claim("saved", name="mine")]),
        (
            use("set_lighting", zones=["board", "RAM"], power=False),
            [claim("off"), claim("unchanged", "NZXT")],
        ),
        (use("reapply"), [claim("in_sync")]),
        (use("set_lighting", motion="breathe"), [claim("motion", name="breathe")]),
        (
            use("set_lighting", colours=["red", "blue"], across="up"),
            [claim("across", name="up"), claim("changed")],
        ),
        (use("set_lighting", zones=["RAM"], effect="rainbow"), [claim("effect", "RAM", name="Rainbow")]),
        (use("add_rule", program="no-such-game"), [claim("rule")]),
        (use("place_zone", zone="RAM", start=[5, 5], end=[5, 20]), [claim("placed", "RAM")]),
    ],
)
async def test_true_claims_are_verified(pc, tool, claims):
    turn = await judged(pc, [tool], claims)
    assert turn.verdict == "verified", turn.reply


@pytest.mark.parametrize(
    ("tool", "claims", "fact"),
    [
        (None, [claim("colour", "RAM", colours=["red"])], "blue, not red"),
        (None, [claim("changed")], "unchanged"),
        (None, [claim("saved", name="Mine"), claim("blinked", "RAM")], "not among the lights that blinked"),
        (None, [claim("wallpaper")], "not the wallpaper's"),
        (None, [claim("rule"), claim("deleted"), claim("placed")], "No rule was added"),
        (use("add_rule", days=["sat"], scene="Neon"), [claim("placed")], "No zone was given a place"),
        (use("set_lighting", motion="wave"), [claim("motion", name="flow")], "motion is wave"),
        (use("set_lighting", motion="flow"), [claim("motion", name="flow")], "Nothing is moving"),
        (use("set_lighting", colours=["red", "blue"]), [claim("across", name="up")], "not blended that way"),
        (None, [claim("effect", "RAM", name="Rainbow")], "not running that effect"),
        (use("set_lighting", zones=["mouse"], colours=["red"]), [claim("changed", "mouse")], "does not know"),
        (
            use("set_lighting", zones=["fans"], colours=["red"]),
            [claim("colour", "RAM", colours=["red"])],
            "not red",
        ),
        (use("set_lighting", colours=["red"]), [claim("colour", "RAM", colours=["red"])], "unmentioned"),
        (use("set_lighting", colours=["red"]), [claim("colour", colours=["orange"])], "not orange"),
        (
            use("set_lighting", colours=["red"]),
            [claim("colour", colours=["red", "blue"])],
            "not red and blue",
        ),
        (use("set_lighting", colours=["red"]), [claim("in_sync")], "unmentioned"),
        (use("set_lighting", colours=["red"]), [claim("unchanged")], "not unchanged"),
        (use("set_lighting", colours=["red"]), [claim("failed")], "did not fail"),
        (use("set_lighting", warmth=40, brightness=30), [claim("warmer")], "unmentioned"),
        (use("set_lighting", warmth=40), [claim("cooler")], "the opposite"),
        (use("set_lighting", warmth=40), [claim("warmer"), claim("dimmer")], "not dimmer"),
        (use("set_lighting", warmth=40, zones=["RAM"]), [claim("warmer")], "untouched"),
        (use("set_lighting", brightness=50), [claim("brighter")], "the opposite"),
        (use("set_lighting", brightness=100), [claim("brighter")], "not brighter"),
        (use("set_lighting", zones=["RAM"], power=False), [claim("off")], "not off"),
        (
            use("set_lighting", zones=["RAM"], colours=["red"]),
            [claim("matches", "RAM", name="fans")],
            "not like the front fans",
        ),
        (use("set_lighting", zones=["ARGB_V2_3"], colours=["red"]), [claim("on", "ARGB_V2_3")], "no LEDs"),
        (use("use_scene", name="Neon"), [claim("scene", name="Ocean")], "not the scene"),
    ],
)
async def test_false_claims_are_contradicted(pc, tool, claims, fact):
    turn = await judged(pc, [tool], claims)
    assert turn.verdict == "contradicted" and fact in turn.reply, turn.reply


@pytest.mark.parametrize("brightness", [80, 3])
async def test_dimming_alone_is_no_change_of_tint(pc, brightness):
    await pc.service.ask(Apply(scene="Sunset"))
    tints = [claim(kind) for kind in ("warmer", "cooler", "more_vivid", "less_vivid")]
    turn = await judged(pc, [setting(brightness=brightness)], [claim("dimmer"), *tints])
    assert all(f"not {word}" in turn.reply for word in ("warmer", "cooler", "more vivid", "less vivid"))


async def test_a_long_palette_on_few_dim_leds_is_no_lie(pc):
    colours = ["#8b7199", "#d50e00", "#387939", "#fa1b1b", "#f9c08f"]
    claims = claim("colour", "RAM", colours=colours), claim("dimmer", "RAM")
    assert (await judged(pc, [setting("RAM", colours=colours, brightness=20)], claims)).verdict == "verified"


def setting(*zones, **values):
    return use("set_lighting", zones=list(zones), **values)


@pytest.mark.parametrize(
    ("earlier", "calls", "claims", "fact"),
    [
        (
            ["fans red", "kraken red", "board red", "off"],
            [setting("RAM", power=True)],
            [claim("on")],
            "Logo are off",
        ),
        (
            ["fans off"],
            [setting("Upper", power=True)],
            [claim("on", "fans")],
            "The Lower and rest of Front fans are off",
        ),
        ([], [setting("Upper", brightness=40)], [claim("dimmer", "fans")], "untouched"),
        (
            [],
            [setting("Upper", colours=["red"]), setting("Lower", power=False)],
            [claim("colour", "Upper", colours=["red"])],
            "Lower is off, with a change that went unmentioned",
        ),
        (
            ["RAM much dimmer"],
            [setting(brightness=80), setting("RAM", brightness=100)],
            [claim("dimmer")],
            "RAM is not dimmer, but the opposite",
        ),
        (
            ["RAM green"],
            [use("use_wallpaper")],
            [claim("wallpaper"), claim("wallpaper", "RAM")],
            "not on the palette",
        ),
        (
            ["fans red", "kraken red", "board red", "RAM red"],
            [use("use_wallpaper")],
            [claim("wallpaper")],
            "not on the palette",
        ),
        (
            [],
            [use("save_scene", name="Day"), setting(brightness=10)],
            [claim("saved", name="Day"), claim("scene", name="Day")],
            "not the scene",
        ),
        ([], [setting(power=False), setting("RAM", power=True)], [claim("off"), claim("on", "RAM")], ""),
        ([], [setting(power=False), setting("Upper", power=True)], [claim("off"), claim("on", "Upper")], ""),
        (["off"], [setting("Upper", colours=["red"])], [claim("colour", "Upper", colours=["red"])], ""),
        (["upper off", "off"], [setting(power=True)], [claim("on")], ""),
        (["upper off"], [setting("fans", brightness=40)], [claim("dimmer", "fans")], ""),
        (
            ["RAM much dimmer"],
            [setting(brightness=80), setting("RAM", brightness=100)],
            [claim("dimmer"), claim("brighter", "RAM")],
            "",
        ),
        (["RAM green"], [use("use_wallpaper")], [claim("wallpaper")], ""),
        ([], [use("use_scene", name="Neon"), setting(brightness=10)], [claim("scene", name="Neon")], ""),
    ],
)
async def test_claims_among_parts_and_own_choices(pc, home, earlier, calls, claims, fact):
    Image.new("RGB", (64, 64), "gold").save(home / "wall.png")
    await pc.service.set("wallpaper", follow=False, path=str(home / "wall.png"))
    await pc.service.ask(EditZones(("fans",), parts=(Part("Upper", 4), Part("Lower", 6))))
    for text in earlier:
        assert (done := await pc.assistant.turn(text)).verdict == "verified", done.reply
    turn = await judged(pc, calls, claims)
    assert turn.verdict == ("contradicted" if fact else "verified"), turn.reply
    assert fact in turn.reply


BAD_CALLS = [
    use("set_lighting", brightness=400),
    use("set_lighting", brightness="high"),
    use("set_lighting", colours=["blurple"]),
    use("set_lighting", colours=["red"], zones=[""]),
    use("set_lighting", colours=["red"] * 5000),
    use("set_lighting", image="/etc/passwd"),
    use("set_lighting"),
    use("use_scene", name=""),
    use("save_scene", name="Neon"),
    use("go_to_revision", revision=2**63 + 1),
    use("blink_zone", zone="mouse"),
    use("undo"),
    use("audit", reason="Fine.", agrees=True),
    use("set_lighting") | {"input": [1]},
    use("set_lighting", keys=["w"], colours=["red"]),
    use("set_lighting", zones=["RAM"], effect="Disco"),
    use("add_rule", start="23:00"),
    use("place_zone", zone="RAM", start=[0], end=[500, 0]),
    use("delete_scene", name="Neon"),
]


async def test_bad_arguments_fail_plainly_and_change_nothing(pc):
    scenes = (await pc.service.ask(Scenes())).scenes
    turn = await judged(pc, BAD_CALLS, [claim("failed")])
    assert all(call.result.text.startswith("FAILED: this call changed nothing") for call in turn.calls)
    assert (turn.verdict, turn.report.revision) == ("failed", 1)
    assert all_show(pc.machines, BLUE) and (await pc.service.ask(Scenes())).scenes == scenes


@pytest.mark.parametrize(
    ("before", "after", "true"),
    [
        ("#00dcff", "#abe8ff", None),
        ("#0000ff", "#a0a0ff", None),
        ("#00dcff", "#ff8000", "warmer"),
        ("#0000ff", "#ffd0a0", "warmer"),
        ("#ffffff", "#ffd0a0", "warmer"),
        ("#ffd0a0", "#ffffff", "cooler"),
        ("#ff0000", "#9000ff", "cooler"),
    ],
)
async def test_warmth_is_judged_by_the_hue_shown_and_paler_is_not_warmer(pc, before, after, true):
    for word in ("warmer", "cooler"):
        await apply(pc.service, before)
        turn = await judged(pc, [setting(colours=[after])], [claim(word), claim("colour", colours=[after])])
        assert turn.verdict == ("verified" if word == true else "contradicted")
