"""`holdlight chat` and `holdlight mcp` as real processes, against the real OpenRGB."""

import asyncio
import os
import signal
import subprocess

import psutil
import pytest

from app.desktop.places import find_places
from app.service.requests import Spending
from app.service.writer import CommandDoor
from tests.support.messages import KEY, claim, finishes, says, sets
from tests.support.product import HOLDLIGHT, RED, holdlight
from tests.support.real_server import stick
from tests.support.system import running, until


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_a_turn_reaches_the_wire_and_a_lie_does_not_pass(openrgb, model, home):
    openrgb.configure([stick(0x70)], strip_leds=10).start()
    model.script(sets(colours=["red"]), finishes("All \x1b[2Jred.", claim("colour", colours=["red"])))
    honest = await holdlight("chat", "like", "my", "car")
    assert honest.status == 0 and "Verified · 2 of 2 zones confirmed" in honest.out
    assert "\x1b" not in honest.out and "of $0.50 today" in honest.out
    await until(lambda: openrgb.strip.shows == RED * 10)

    model.script(finishes("All green.", claim("colour", colours=["green"])))
    lie = await holdlight("chat", "like my lawn", "--json")
    assert (lie.status, lie.json["verdict"], lie.json["report"]["state"]) == (1, "contradicted", "in_sync")
    assert "All green" not in lie.out and openrgb.strip.shows == RED * 10
    assert '"request":"like my car"' in model.told(2) and model.keys == {KEY}
    assert not [path for path in home.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


async def test_with_no_key_the_sdk_is_never_loaded():
    os.environ.update(PYTHONPROFILEIMPORTTIME="1")
    result = await holdlight("--demo", "chat", "Warmer colors", "--json")
    assert (result.status, result.json["verdict"], result.json["built_in"]) == (0, "verified", True)
    assert not [name for name in ("anthropic", "keyring", "genai_prices") if f" {name}\n" in result.err]


async def test_the_cap_holds_across_a_kill(model):
    places = find_places()
    places.config.mkdir(parents=True)
    places.settings.write_text("[agent]\ndaily_budget_usd = 0.08\n")
    model.script(says("Let me see", ending="hang"))
    with running(HOLDLIGHT, "--demo", "chat", "do as I like") as process:
        await until(lambda: model.agent_requests, 60)
        (child,) = psutil.Process(process.pid).children()
        assert KEY not in " ".join(child.cmdline())
        process.kill()
    await until(lambda: has_ended(child))
    result = await holdlight("--demo", "chat", "do as I like", "--json")
    assert (result.status, result.json["verdict"], len(model.agent_requests)) == (1, "refused", 1)
    assert 40_000 < (await CommandDoor(places).ask(Spending())).spend.spent <= 80_000


async def test_ctrl_c_is_the_stop_button(model):
    model.script(sets(power=False), says("Let me see", ending="hang"))
    with running(HOLDLIGHT, "--demo", "chat", "do as I like", stdout=subprocess.PIPE, text=True) as process:
        await until(lambda: len(model.agent_requests) == 2, 60)
        process.send_signal(signal.SIGINT)
        out, _ = await asyncio.to_thread(process.communicate, timeout=30)
    assert process.returncode == 1 and "You stopped it." in out and "Everything is off." in out


async def test_mcp_serves_the_same_tools(openrgb):
    mcp = pytest.importorskip("mcp")
    openrgb.configure(strip_leds=10).start()
    command = mcp.StdioServerParameters(command=HOLDLIGHT, args=["mcp"], env=dict(os.environ))
    async with (
        mcp.stdio_client(command, subprocess.DEVNULL) as streams,
        mcp.ClientSession(*streams) as client,
    ):
        await client.initialize()
        names = {tool.name for tool in (await client.list_tools()).tools}
        assert len(names) == 13 and not names & {"finish", "audit"}
        done = await client.call_tool("set_lighting", {"colours": ["red"]})
        assert not done.is_error and done.content[0].text.startswith("OK: OpenRGB reports 1 of 1 zone")
        await until(lambda: openrgb.strip.shows == RED * 10)
        bad = await client.call_tool("set_lighting", {"zones": ["mouse"], "power": False})
        assert bad.is_error and "Unknown zone" in bad.content[0].text
        assert (await holdlight("status")).status == 0  # it holds no lock between calls


async def test_a_file_that_breaks_in_mid_turn_does_not_say_that_nothing_changed(model):
    model.script(sets(power=False), says("Let me see", ending="hang"))
    with running(HOLDLIGHT, "--demo", "chat", "do as I like", stderr=subprocess.PIPE, text=True) as process:
        await until(lambda: len(model.agent_requests) == 2, 60)
        find_places(demo=True).settings.write_text("[night")
        process.send_signal(signal.SIGINT)
        _, err = await asyncio.to_thread(process.communicate, timeout=30)
    assert (process.returncode, "what it changed stands" in err) == (1, True)


async def test_help_needs_no_openrgb():
    asked, status = await holdlight("chat", "help", "--json"), await holdlight("chat", "status", "--json")
    assert (asked.status, asked.json["verdict"]) == (0, "no_change") and "a mood" in asked.json["reply"]
    assert (status.status, status.json["verdict"]) == (3, "failed")
