import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.desktop.places import find_places
from app.money import OverBudget
from app.service.requests import HoldSpend, Spending
from app.service.writer import CommandDoor
from tests.support.messages import Refuses, claim, finishes, says, sets, use
from tests.support.product import RED, all_show, serving, simulated

HELLO = finishes("Hello.")


def with_cap(places, dollars):
    places.config.mkdir(parents=True, exist_ok=True)
    places.settings.write_text(f"[agent]\ndaily_budget_usd = {dollars}\n")
    return CommandDoor(places)


async def test_a_turn_costs_what_its_usage_says_audit_and_cache_included(pc, model):
    usage = {"input_tokens": 100, "cache_creation_input_tokens": 2000, "cache_read_input_tokens": 1000}
    model.script(Refuses(429), says(*HELLO.blocks, usage=usage | {"output_tokens": 50}))
    turn = await pc.say("hello")
    agent, auditor = 100 * 2 + 2000 * 2.5 + 1000 * 0.1 + 50 * 10, 1000 * 0.1 + 100 * 0.5
    assert turn.cost == (await pc.service.ask(Spending())).spend.spent == agent + auditor


async def test_the_cap_holds_against_a_model_that_costs_all_that_it_can(pc, model):
    billed = []

    def dearest():
        body = model.agent_requests[-1]
        usage = {"input_tokens": 0, "cache_creation_input_tokens": len(json.dumps(body))}
        billed.append(usage["cache_creation_input_tokens"] * 2.5 + body["max_tokens"] * 10)
        return says(use("read_lighting"), usage=usage | {"output_tokens": body["max_tokens"]})

    model.script(dearest)
    for _ in range(3):
        turn = await pc.say("do as I like")
    assert turn.verdict == "refused" and "budget has no room" in turn.reply
    assert 400_000 < sum(billed) <= (await pc.service.ask(Spending())).spend.spent <= 500_000


async def spent(pc):
    return (await pc.service.ask(Spending())).spend.spent


@pytest.mark.parametrize(
    ("error", "attempts"),
    [
        *((Refuses(status), 3) for status in (408, 429, 500, 502, 504, 529)),
        *((Refuses(status), 1) for status in (307, 400, 499)),
        (Refuses(500, headers={"content-length": "9999", "retry-after-ms": "1"}), 3),
        (says(ending="overloaded"), 3),
    ],
)
async def test_an_error_before_any_output_costs_nothing(pc, model, monkeypatch, error, attempts):
    monkeypatch.setattr("app.agent.model.api.FIRST_RETRY_WAIT", 0)
    model.script(error)
    turn = await pc.say("hello")
    assert (turn.verdict, turn.cost, await spent(pc)) == ("refused", 0, 0)
    assert len(model.agent_requests) == attempts


@pytest.mark.parametrize("ending", ["cut", "reset", "overloaded"])
async def test_a_stream_that_breaks_keeps_one_hold(pc, model, ending):
    model.script(says("Let me see", "And more", ending=ending))
    turn = await pc.say("hello")
    assert turn.cost == await spent(pc) > 20_000 and len(model.agent_requests) == 1


async def test_each_retry_needs_room_of_its_own(pc, model):
    loop = asyncio.get_running_loop()

    def spent_meanwhile():
        lowering = pc.service.set("agent", daily_budget_usd=0.01)
        asyncio.run_coroutine_threadsafe(lowering, loop).result()
        return Refuses(500)

    model.script(spent_meanwhile)
    turn = await pc.say("hello")
    assert len(model.agent_requests) == 1 and "budget has no room" in turn.reply


async def test_the_audit_is_set_aside_before_the_agent_spends(pc, model):
    await pc.service.set("agent", daily_budget_usd=0.1, auditor_model="claude-opus-5-6")
    assert (await pc.say("do as I like")).verdict == "refused" and not model.agent_requests


async def test_it_warns_at_four_fifths_and_then_phrases_take_over(pc, model):
    await pc.service.ask(HoldSpend("earlier", 395_000))
    assert not (await pc.service.ask(Spending())).spend.warning
    model.script(sets(brightness=50), finishes("Dimmer.", claim("dimmer")))
    assert (await pc.say("dimmer")).notes == ("80% of today's budget is used.",)
    await pc.service.ask(HoldSpend("earlier", 90_000))
    await pc.say("much brighter"), await pc.say("brighter")
    turn = await pc.say("red")
    assert (turn.verdict, turn.built_in, len(model.agent_requests)) == ("verified", True, 2)
    assert all_show(pc.machines, RED)


async def test_a_model_needs_a_price(pc, model):
    model.script(HELLO)
    await pc.service.set("agent", model="mine")
    assert "price of the model 'mine'" in (await pc.say("hello")).reply and not model.agent_requests
    await pc.service.set("agent", prices={"mine": {"input": 1, "output": 3}})
    assert (await pc.say("hello")).cost == 1000 + 300 + 150


async def test_rivals_for_the_last_of_the_budget_cannot_both_have_it():
    """The demo and the real app have a lock each, and one ledger."""
    doors = [with_cap(find_places(demo), 0.1) for demo in (False, True)]

    def admitted(number):
        try:
            return bool(asyncio.run(doors[number % 2].ask(HoldSpend("model", 30_000))))
        except OverBudget:
            return False

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(admitted, range(16))) == 3


async def test_yesterdays_spend_does_not_count(clock):
    async with simulated([]) as simulator, serving(simulator, clock=clock) as service:
        await service.ask(HoldSpend("model", 500_000))
        await clock.move(11.9 * 3600)
        assert (await service.ask(Spending())).spend.spent == 500_000
        await clock.move(0.2 * 3600)
        assert (await service.ask(Spending())).spend.spent == 0


async def test_the_demo_has_no_budget_of_its_own():
    demo = with_cap(find_places(demo=True), 100)
    assert str((await demo.ask(Spending())).spend) == "$0.00 of $0.50 today"
    assert not find_places().data.exists()
    await with_cap(find_places(), 0.1).ask(HoldSpend("model", 60_000))
    with pytest.raises(OverBudget):
        await demo.ask(HoldSpend("model", 60_000))
