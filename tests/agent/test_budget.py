import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.agent.model.budget import Budget, OverBudget
from app.desktop.places import find_places
from app.storage.database import Database
from app.storage.settings import Price
from tests.support.messages import Refuses, claim, finishes, says, sets, use
from tests.support.product import RED, all_show

HELLO = finishes("Hello.")


def with_cap(places, dollars):
    places.config.mkdir(parents=True, exist_ok=True)
    places.settings.write_text(f"[agent]\ndaily_budget_usd = {dollars}\n")
    return Budget(places)


async def test_a_turn_costs_what_its_usage_says_audit_and_cache_included(pc, model):
    usage = {"input_tokens": 100, "cache_creation_input_tokens": 2000, "cache_read_input_tokens": 1000}
    model.script(Refuses(429), says(*HELLO.blocks, usage=usage | {"output_tokens": 50}))
    turn = await pc.say("hello")
    agent, auditor = 100 * 2 + 2000 * 2.5 + 1000 * 0.1 + 50 * 10, 1000 * 0.1 + 100 * 0.5
    assert turn.cost == pc.assistant.budget.today().spent == agent + auditor


async def test_the_cap_holds_against_a_model_that_costs_all_that_it_can(pc, model):
    billed = []

    def dearest():
        body = model.agent_requests[-1]
        usage = {"input_tokens": 0, "cache_creation_input_tokens": len(json.dumps(body))}
        billed.append(usage["cache_creation_input_tokens"] * 2.5 + body["max_tokens"] * 10)
        return says(use("read_lighting"), usage=usage | {"output_tokens": body["max_tokens"]})

    model.script(dearest)
    for _ in range(3):
        turn = await pc.say("something festive")
    assert turn.verdict == "refused" and "budget has no room" in turn.answer
    assert 400_000 < sum(billed) <= pc.assistant.budget.today().spent <= 500_000


async def test_each_retry_needs_room_of_its_own(pc, model):
    pc.service.set_setting("agent", daily_budget_usd=0.07)
    model.script(Refuses(504))  # a gateway gave up, so the request may have been billed
    turn = await pc.say("something festive")
    assert len(model.agent_requests) == 1 and "budget has no room" in turn.answer


async def test_the_audit_is_set_aside_before_the_agent_spends(pc, model):
    pc.service.set_setting("agent", daily_budget_usd=0.1, auditor_model="claude-opus-5-6")
    assert (await pc.say("something festive")).verdict == "refused" and not model.agent_requests


async def test_it_warns_at_four_fifths_and_then_phrases_take_over(pc, model):
    budget = pc.assistant.budget
    budget.hold("earlier", 395_000)
    assert not budget.today().warning
    model.script(sets(brightness=50), finishes("Dimmer.", claim("dimmer")))
    assert (await pc.say("dimmer")).notes == ("80% of today's budget is used.",)
    budget.hold("earlier", 90_000)
    await pc.say("much brighter"), await pc.say("brighter")
    turn = await pc.say("red")
    assert (turn.verdict, turn.built_in, len(model.agent_requests)) == ("verified", True, 2)
    assert all_show(pc.machines, RED)


async def test_a_model_needs_a_price(pc, model):
    model.script(HELLO)
    pc.service.set_setting("agent", model="mine")
    assert "price of the model 'mine'" in (await pc.say("hello")).answer and not model.agent_requests
    pc.service.set_setting("agent", prices={"mine": Price(1, 3)})
    assert (await pc.say("hello")).cost == 1000 + 300 + 150


def test_rivals_for_the_last_of_the_budget_cannot_both_have_it():
    budget = with_cap(find_places(), 0.1)
    Database(find_places().database).close()

    def admitted(_):
        try:
            return bool(budget.hold("model", 30_000))
        except OverBudget:
            return False

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(admitted, range(16))) == 3


def test_yesterdays_spend_does_not_count():
    budget = with_cap(find_places(), 0.1)
    budget.hold("model", 100_000)
    database = Database(find_places().database)
    database.run("UPDATE spend SET day = date(day, '-1 day')")
    database.close()
    assert budget.today().spent == 0


def test_the_demo_has_no_budget_of_its_own():
    demo = with_cap(find_places(demo=True), 100)
    assert str(demo.today()) == "$0.00 of $0.50 today" and not find_places().data.exists()
    with_cap(find_places(), 0.1).hold("model", 60_000)
    with pytest.raises(OverBudget):
        demo.hold("model", 60_000)
