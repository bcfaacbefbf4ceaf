"""Another Messages endpoint: how it is named, what it costs, and what it is never sent."""

import os

import pytest
from msgspec.structs import replace

from app.addresses import parse_endpoint
from app.agent.model.endpoint import endpoint_of, takes_effort, turn_seconds
from app.errors import BadInput
from app.service.requests import Export, Import, Spending
from app.storage.settings import AgentSettings
from tests.support.messages import KEY, Refuses, finishes, scripted_endpoint

HELLO = finishes("Hello.")


@pytest.mark.parametrize(
    ("typed", "url", "free"),
    [
        (" localhost:11434 ", "http://localhost:11434", True),
        ("HTTP://127.0.0.1:8080/v1/", "http://127.0.0.1:8080", True),
        ("0.0.0.0:8080/v1/messages", "http://127.0.0.1:8080", True),
        ("[::1]:8080", "http://[::1]:8080", True),
        ("study-pc:11434", "http://study-pc:11434", False),
        ("localhost.example.com/anthropic/v1", "https://localhost.example.com/anthropic", False),
        ("api.anthropic.com:443", "https://api.anthropic.com", False),
    ],
)
def test_an_address_is_taken_as_people_type_it(typed, url, free):
    settings = AgentSettings(endpoint=typed)
    endpoint = endpoint_of(settings)
    assert (endpoint.url, endpoint.free, turn_seconds(settings) > 120) == (url, free, free)
    assert endpoint.for_anthropic == ("api.anthropic.com" in url)


@pytest.mark.parametrize(
    "typed", ["8080", ":8080", "my pc", "ftp://pc", "pc:99999", "http:/pc", "https://me:secret@pc", KEY]
)
def test_a_wrong_address_is_refused_and_not_repeated(typed):
    with pytest.raises(BadInput, match="HOST:PORT") as refusal:
        parse_endpoint(typed)
    assert "secret" not in str(refusal.value) and KEY not in str(refusal.value)


def test_effort_is_only_for_models_that_take_it():
    taking = [
        "claude-opus-4-5-20251101",
        "claude-sonnet-4-6",
        "claude-sonnet-5",
        "anthropic/claude-haiku-5.5",
    ]
    others = ["claude-haiku-4-5", "claude-sonnet-4-5", "claude-opus-4-20250514", "claude-3-7-sonnet", "qwen3"]
    assert list(filter(takes_effort, taking + others)) == taking


async def test_effort_is_left_out_of_the_request(pc, model):
    await pc.service.set("agent", auditor_model="claude-haiku-4-5")
    model.script(HELLO)
    await pc.say("hello")
    assert model.agent_requests[0]["output_config"] == {"effort": "low"}
    assert "output_config" not in model.audit_requests[0]


async def test_a_local_model_needs_no_key_price_or_budget(pc, model):
    del os.environ["ANTHROPIC_API_KEY"], os.environ["ANTHROPIC_BASE_URL"]
    await pc.service.set("agent", endpoint=f"{model.url}/v1", model="mine", daily_budget_usd=0)
    model.script(HELLO)
    turn = await pc.assistant.turn("hello", to_model=True)
    assert (turn.verdict, turn.cost, (await pc.service.ask(Spending())).spend.spent) == ("no_change", 0, 0)
    assert [body["model"] for body in model.agent_requests + model.audit_requests] == ["mine", "mine"]


async def test_it_gets_only_its_own_key_and_by_no_detour(pc, model):
    with scripted_endpoint() as local:
        os.environ.update(
            ANTHROPIC_AUTH_TOKEN=KEY, ANTHROPIC_CUSTOM_HEADERS=f"x-api-key: {KEY}", HTTP_PROXY=model.url
        )
        await pc.service.set("agent", endpoint=local.url)
        local.script(Refuses(401), Refuses(307, headers={"location": f"{model.url}/v1/messages"}))
        assert "HOLDLIGHT_ENDPOINT_KEY" in (await pc.say("hello")).reply
        os.environ["HOLDLIGHT_ENDPOINT_KEY"] = "its-own-key"
        assert "redirect" in (await pc.say("hello")).reply
    assert KEY not in "".join(local.headers) and "its-own-key" in local.keys and not model.headers


@pytest.mark.parametrize("setting", [True, False])
async def test_no_key_crosses_a_network_in_plain_http(pc, model, monkeypatch, setting):
    monkeypatch.setattr("app.agent.model.endpoint.is_loopback", lambda host: False)
    os.environ["HOLDLIGHT_ENDPOINT_KEY"] = "its-own-key"
    await pc.service.set("agent", endpoint=model.url if setting else "")
    model.script(Refuses(401))
    assert "plain HTTP" in (await pc.say("hello")).reply and model.keys == {"none"}


async def test_an_import_does_not_change_the_endpoint(pc, tmp_path):
    await pc.service.set("agent", endpoint="127.0.0.1:9", model="theirs", effort="high")
    await pc.service.ask(Export(file := str(tmp_path / "theirs.json")))
    await pc.service.set("agent", endpoint="", model="claude-opus-5-6", effort="low")
    ours = (await pc.service.ask(Spending())).settings
    imported = await pc.service.ask(Import(file))
    assert (await pc.service.ask(Spending())).settings == replace(ours, effort="high")
    assert "endpoint stays Anthropic's" in str(imported)
