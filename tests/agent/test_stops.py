"""Every way in which a turn can end early gives a clear message and a true account."""

import asyncio
import os

import pytest

from app.agent.assistant import Assistant
from app.agent.model.loop import MOST_STEPS
from app.errors import BadInput
from app.service.requests import History, Spending
from tests.support.messages import KEY, Refuses, claim, finishes, says, sets, use
from tests.support.product import BLUE, RED, all_show, light
from tests.support.system import free_port, until

RAM_RED = sets(zones=["RAM"], colours=["red"])
ALL_OFF = use("set_lighting", power=False)
ENDINGS = [
    (Refuses(401), "rejected the API key"),
    (Refuses(429), "limiting"),
    (Refuses(429, headers={"retry-after": "3600"}), "3600 seconds"),
    (Refuses(529), "overloaded"),
    (Refuses(400, f"no good: {KEY}"), "no good: [key]"),
    (says(ALL_OFF, ending="cut"), "cut off"),
    (says(ALL_OFF, ending="reset"), "cut off"),
    (says(ALL_OFF, ending="overloaded"), "overloaded"),
    (says(ALL_OFF | {"input": "{]"}), "malformed"),
    (says(ALL_OFF, stop="max_tokens"), "out of room"),
    (says(ALL_OFF, stop="refusal"), "declined"),
    (says(stop="model_context_window_exceeded"), "too long"),
    (says(ALL_OFF, stop="schema_enforcement_failed"), "valid tool call"),
    (says(stop="novel"), "The model stopped early."),
]


@pytest.mark.parametrize(("ending", "message"), ENDINGS)
async def test_before_a_change_it_is_refused_and_after_one_incomplete(pc, model, ending, message):
    await pc.service.set("agent", daily_budget_usd=5)
    model.script(ending)
    turn = await pc.say("do as I like")
    assert turn.verdict == "refused" and message in turn.reply and "Nothing changed" in turn.reply
    assert all_show(pc.machines, BLUE)

    model.script(RAM_RED, ending)
    turn = await pc.say("do as I like")
    assert turn.verdict == "incomplete" and message in turn.reply and "The RAM is red." in turn.reply
    assert (light(pc.ram), pc.fans_show()) == (RED * 8, BLUE * 12)


async def test_an_overload_that_passes_and_a_pause_are_ridden_out(pc, model):
    model.script(
        Refuses(529), says("Hm.", stop="pause_turn"), RAM_RED, finishes("Red.", claim("changed", "RAM"))
    )
    assert (await pc.say("do as I like")).verdict == "verified"


@pytest.mark.parametrize(
    ("script", "requests", "calls"),
    [
        ([RAM_RED], 4, 4),
        ([RAM_RED, says(use("read_lighting"))] * 20, MOST_STEPS, MOST_STEPS),
        ([says(*[*RAM_RED.blocks, use("read_lighting")] * 20)], 1, 16),
    ],
)
async def test_a_model_that_loops_is_stopped(pc, model, script, requests, calls):
    model.script(*script)
    turn = await pc.say("do as I like")
    assert (turn.verdict, turn.report.revision) == ("incomplete", 2)
    assert (len(model.agent_requests), len(turn.calls)) == (requests, calls)


async def test_a_turn_has_a_time_limit(pc, model):
    model.script(says("Thinking about it", ending="hang"))
    turn = await Assistant(pc.service, seconds=0.3).turn("do as I like", to_model=True)
    assert turn.verdict == "refused" and "0.3 seconds" in turn.reply


async def test_stop_in_mid_turn_keeps_the_hold_and_tells_what_changed(pc, model):
    model.script(RAM_RED, says("It is all done", ending="hang"))
    streamed = []
    running = asyncio.create_task(pc.say("do as I like", streamed.append))
    await until(lambda: streamed)
    pc.assistant.stop()
    turn = await running
    assert (turn.verdict, light(pc.ram), turn.receipt.undo_to) == ("incomplete", RED * 8, 1)
    assert turn.reply.startswith("You stopped it.")
    assert (await pc.service.ask(Spending())).spend.spent == turn.cost > 20_000


async def test_stop_during_a_blink_gives_the_scene_back(pc, model):
    model.script(says(use("blink_zone", zone="RAM")))
    running = asyncio.create_task(pc.say("which is the RAM?"))
    await until(lambda: light(pc.ram) != BLUE * 8)
    pc.assistant.stop()
    assert ((await running).verdict, light(pc.ram)) == ("refused", BLUE * 8)


async def test_a_false_claim_stays_contradicted_when_the_second_try_breaks(pc, model):
    model.script(finishes("Red!", claim("colour", colours=["red"])), Refuses(401))
    assert (await pc.say("red")).verdict == "contradicted"


async def test_with_no_network_phrases_still_work_and_cost_nothing(pc, model):
    os.environ["ANTHROPIC_BASE_URL"] = f"http://127.0.0.1:{free_port()}"
    turn = await pc.say("red")
    assert (turn.verdict, turn.built_in, turn.cost) == ("verified", True, 0)
    assert "Cannot reach 127.0.0.1" in turn.notes[0] and all_show(pc.machines, RED)
    assert (await pc.service.ask(Spending())).spend.spent == 0


async def test_a_phrase_is_not_done_again_after_the_model_has_acted(pc, model):
    model.script(sets(brightness=80), Refuses(401))
    turn = await pc.say("dimmer")
    assert (turn.verdict, turn.report.scene.brightness) == ("incomplete", 80)


async def test_with_no_server_no_money_is_spent(pc, model):
    await pc.simulator.stop()
    await until(lambda: pc.service.report.protocol is None)
    for text in ("do as I like", "red"):
        turn = await pc.say(text)
        assert turn.verdict == "failed" and "Cannot reach OpenRGB" in turn.reply
    assert "not applied yet" in turn.receipt.sentence and not model.agent_requests


@pytest.mark.parametrize("text", ["", " \n", "x" * 2001, f"my key is {KEY}"])
async def test_bad_input_is_neither_sent_nor_kept(pc, model, text):
    with pytest.raises(BadInput):
        await pc.say(text)
    assert not model.agent_requests
    assert "chat" not in {entry.kind for entry in (await pc.service.ask(History())).history}
