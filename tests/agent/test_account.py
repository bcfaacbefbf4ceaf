"""What stands under a verdict is true when it is given, whatever a model says or others do meanwhile."""

import asyncio

import msgspec
import pytest

from app.agent.assistant import Assistant
from app.agent.history import restored
from app.lighting.rules import Rule
from app.service.requests import KeepTheirs, LatestTurns, Rules, SaveRule, Scenes, Survey
from tests.support.messages import audits, claim, finishes, says, sets, use
from tests.support.product import BLACK, BLUE, GREEN, RED, all_show, apply, light, serving, simulated, sticks

LIE = "emerald cooler"
ALWAYS_OFF = SaveRule("Always", Rule(off=True, days=("daily",)))
RAM_RED = sets(zones=["RAM"], colours=["red"])
RAM_IS_RED = claim("colour", "RAM", colours=["red"])
DIMMER = sets(brightness=50), finishes("Dimmer.", claim("dimmer"))
LYING_CALLS = [
    use("save_scene", name=LIE),
    use("rename_scene", name="Blue", to=LIE),
    use("add_rule", program=LIE),
    use("add_rule", scene=LIE, days=[LIE], start=LIE, end=LIE),
    use("set_lighting", zones=[LIE], colours=[LIE]),
    use("set_lighting", zones=["RAM"], effect=LIE, keys=[LIE]),
    use("set_lighting", **{LIE: LIE}),
    use("use_scene", name=LIE),
    use("delete_scene", name=LIE),
    use("delete_rule", name=LIE),
    use("blink_zone", zone=LIE),
    use("undo_turn", id=LIE),
    use(LIE),
]


def meanwhile(event, answer):
    """A script's step that first lets something happen on the test's loop."""
    loop = asyncio.get_running_loop()

    def step():
        asyncio.run_coroutine_threadsafe(event(), loop).result(10)
        return answer

    return step


@pytest.mark.parametrize(
    ("claims", "verdict"),
    [
        ([RAM_IS_RED | {"name": LIE}, claim("saved", name="Blue"), claim("failed", LIE)], "failed"),
        ([RAM_IS_RED | {"name": LIE}, claim("saved", name="Blue", colours=[LIE])], "verified"),
        ([claim(kind, name=LIE) for kind in ("scene", "saved", "matches", "motion", "keys")], "contradicted"),
        ([claim("effect", name=LIE), claim("off", LIE), claim("colour", colours=[LIE])], "contradicted"),
        ([], "incomplete"),
    ],
)
async def test_nothing_that_a_lying_model_writes_stands_under_the_verdict(pc, model, claims, verdict):
    model.script(says(LIE, *LYING_CALLS, *RAM_RED.blocks), says(LIE, *finishes(LIE, *claims).blocks))
    model.auditor = [audits(True, LIE)]
    turn = await pc.say("make the RAM red, and keep a copy of how it was")
    assert turn.verdict == verdict and (light(pc.ram), light(pc.cooler, "Ring")) == (RED * 8, BLUE * 8)
    assert "The RAM is red." in turn.reply and "The scene “Blue” is saved." in turn.reply
    assert turn.words == ("" if verdict == "contradicted" else LIE)
    later = [await pc.assistant.turn(text) for text in ("what scenes are there", "what rules are there")]
    journalled = map(restored, (await pc.service.ask(LatestTurns())).turns.values())
    for each in (turn, *later, *journalled):
        shown = (each.reply, each.receipt, each.notes, each.audit, each.suggestions, each.mismatches)
        assert b"emerald" not in msgspec.json.encode(shown)


async def test_a_name_that_the_owner_gave_is_kept(pc, model):
    model.script(says(use("save_scene", name="Deep Sea")), finishes("Kept.", claim("saved", name="Deep Sea")))
    assert (await pc.say("hang on to this, deep sea")).reply == "The scene “Deep Sea” is saved."


@pytest.mark.parametrize("during", ["finish", "audit"])
@pytest.mark.parametrize(
    ("event", "told"),
    [("rival", "close any other"), ("server", "Cannot reach OpenRGB"), ("rule", "by the rule Always")],
)
async def test_what_others_do_in_mid_turn_is_told_and_not_blamed_on_the_model(pc, model, during, event, told):
    async def rival():
        pc.ram.set_colours(0, GREEN * 8)  # unannounced

    happen = {"rival": rival, "server": pc.simulator.stop, "rule": lambda: pc.service.ask(ALWAYS_OFF)}[event]
    finish = finishes("Red.", RAM_IS_RED)
    model.script(RAM_RED, meanwhile(happen, finish) if during == "finish" else finish)
    model.auditor = [meanwhile(happen, audits())]
    turn = await pc.say("make the RAM red")
    assert (turn.verdict, turn.mismatches, len(model.agent_requests)) == ("failed", (), 2)
    assert told in turn.reply and "is red" not in turn.reply


@pytest.mark.parametrize("step", [0, 1])
async def test_a_wallpaper_in_mid_turn_is_not_the_models_and_outlives_undo(pc, model, step):
    await pc.service.follow_wallpaper("#ff0000")
    script = list(DIMMER)
    script[step] = meanwhile(lambda: pc.service.put_up_wallpaper("#00ff00"), script[step])
    model.script(*script)
    turn = await pc.say("half as bright")
    assert (turn.verdict, turn.mismatches) == ("verified", ()) and "Everything is dimmer." in turn.reply
    assert (await pc.assistant.undo(turn)).verdict == "verified" and all_show(pc.machines, GREEN)


async def test_undo_goes_back_turn_by_turn_with_the_wallpaper_of_today(pc):
    await pc.service.follow_wallpaper("#ff0000")
    for text in ("RAM blue", "dimmer", "white", "status"):
        await pc.say(text)
    await pc.service.put_up_wallpaper("#00ff00", followed=False)
    await pc.say("undo")
    assert 0 < pc.fans_show()[1] < 255 and pc.fans_show()[0] == 0
    await pc.say("undo")
    assert (pc.fans_show(), light(pc.ram)) == (GREEN * 12, BLUE * 8)


async def test_undo_takes_the_owners_later_edit_first_and_never_redoes(pc):
    await pc.say("red")
    await apply(pc.service, "lime")
    for colour in (RED, BLUE):
        assert (await pc.say("undo")).verdict == "verified" and all_show(pc.machines, colour)
    await pc.say("undo")
    assert light(pc.ram) not in (RED * 8, GREEN * 8)


async def test_an_earlier_turn_from_the_journal_is_undone_alone(pc):
    await pc.say("RAM red")
    await pc.say("fans green")
    first, _ = map(restored, (await pc.service.ask(LatestTurns())).turns.values())
    assert (await pc.assistant.undo(first)).reply == "Undone. The RAM is blue."
    assert (light(pc.ram), pc.fans_show()) == (BLUE * 8, GREEN * 12)
    assert (await pc.assistant.undo(first)).verdict == "no_change"


async def test_undo_takes_back_scenes_and_rules(pc):
    await pc.say("save this as work")
    turn = await pc.say("red and save this as work")
    assert "in place of" in turn.reply
    await pc.say("use work while nosuchgame is running")
    assert len((await pc.service.ask(Rules())).rules) == 1
    for _ in range(2):
        assert (await pc.say("undo")).verdict == "verified"
    assert not (await pc.service.ask(Rules())).rules and all_show(pc.machines, BLUE)
    assert (await pc.service.ask(Scenes())).scenes["work"].palette == ("#0000ff",)


async def test_a_rule_in_the_way_is_named_and_comes_back_with_undo(pc):
    await pc.service.ask(ALWAYS_OFF)
    turn = await pc.say("dimmer")
    assert turn.verdict == "failed" and "by the rule Always" in turn.reply
    assert "set aside" in (await pc.say("red")).reply and all_show(pc.machines, RED)
    assert (await pc.say("undo")).verdict == "verified" and all_show(pc.machines, BLACK)


async def test_a_model_undoes_a_turn_by_its_id(pc, model):
    earlier = await pc.assistant.turn("red")
    undoes = says(use("undo_turn", id=earlier.reversal.id))
    model.script(undoes, undoes, finishes("As it was.", claim("undone")))
    assert (await pc.say("I preferred what I had")).verdict == "verified" and all_show(pc.machines, BLUE)
    assert earlier.reversal.id in model.told(0)


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (["save this as work"], ["red and save this as work"]),
        (["save this as work", "red", "save this as work"], ["green", "save this as work"]),
        (["save this as work", "delete the work scene"], ["red", "save this as work"]),
        (["go dark after 10 minutes idle"], ["go dark after 20 minutes idle"]),
    ],
)
async def test_undo_spares_what_has_been_changed_again_since(pc, first, later):
    turns = [await pc.say(text) for text in (*first, *later)]
    assert {turn.verdict for turn in turns} == {"verified"}
    was = await pc.service.ask(Survey())
    assert (await pc.assistant.undo(turns[len(first) - 1])).verdict == "no_change"
    now = await pc.service.ask(Survey())
    assert (now.scenes, now.idle_minutes) == (was.scenes, was.idle_minutes)


async def test_a_turn_that_undid_another_and_did_more_is_the_next_to_be_undone(pc, model):
    await pc.assistant.turn("fans green")
    earlier = await pc.assistant.turn("cooler off")
    undoes = says(use("undo_turn", id=earlier.reversal.id))
    model.script(undoes, RAM_RED, finishes("", claim("undone"), RAM_IS_RED))
    assert (await pc.say("no, I meant something for the memory")).verdict == "verified"
    await pc.assistant.turn("undo")
    assert (light(pc.ram), pc.fans_show()) == (BLUE * 8, GREEN * 12)


async def test_a_model_that_sets_what_was_so_does_not_make_the_request_so(pc, model):
    model.script(sets(brightness=100), finishes("It is red."))
    assert (await pc.say("like a fire engine")).reply.startswith("Nothing changed.")


@pytest.mark.parametrize(
    ("text", "reply"),
    [
        ("a bit warmer", "Everything is warmer overall."),
        ("candlelight", "The scene is “Candlelight”. Everything is orange. Brightness is 45%."),
        ("chipset off", "The motherboard's chipset accent is off."),
        ("pink to cyan", "Everything is pink and cyan."),
        ("red and black", "Everything is red and black."),
        ("save this as Ocean", "The scene “Ocean” is saved, in place of the built-in one."),
    ],
)
async def test_a_reply_is_what_an_owner_would_say(pc, text, reply):
    await apply(pc.service, "orange", "blue", brightness=60)
    assert (await pc.say(text)).reply == reply


async def test_a_stick_that_is_left_to_another_program_is_no_part_of_the_ram():
    ours, theirs = sticks(2)
    async with simulated([ours, theirs]) as simulator, serving(simulator) as service:
        await apply(service, "blue")
        await service.ask(KeepTheirs(("ENE DRAM 2",)))
        assert (await Assistant(service).turn("red")).reply == "The ENE DRAM 1 is red."
        assert (light(ours), light(theirs)) == (RED * 8, BLUE * 8)
