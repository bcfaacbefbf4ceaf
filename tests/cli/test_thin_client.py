"""With the app running, a command hands its line over, and must still behave as if it had done the work."""

import asyncio
import os
import shlex
import subprocess

from PIL import Image

from app.cli.parser import build_parser
from app.cli.thin_client import QUICK_COMMANDS, is_quick
from tests.support.messages import claim, finishes, scripted_endpoint, sets
from tests.support.processes import resident, started
from tests.support.product import BLUE, HOLDLIGHT, RED, all_show, holdlight
from tests.support.system import need, until


async def on_a_terminal(*words):
    command = ["script", "-qec", f"stty cols 60; {shlex.join([HOLDLIGHT, *words])}", os.devnull]
    done = await asyncio.to_thread(subprocess.run, command, capture_output=True, stdin=subprocess.DEVNULL)
    return done.returncode, done.stdout


async def test_it_prints_the_same_as_alone_and_loads_no_grammar(ram, home, monkeypatch):
    need("script")
    os.environ.update(TERM="xterm-256color", COLORTERM="truecolor")
    await holdlight("apply", "red")

    async def said():
        lines = (["status"], ["apply", "rde", "--json"], ["apply", "--brihgtness"], ["scene", "--hel"])
        return await asyncio.gather(on_a_terminal("status"), *(holdlight(*words) for words in lines))

    alone = await said()
    assert b"\x1b[38;2;255;0;0m" in alone[0][1]
    async with resident("watch") as app:
        await holdlight("apply")
        assert await said() == alone

        monkeypatch.chdir(home)
        Image.new("RGB", (8, 8), "blue").save(picture := os.fsdecode(b"caf\xe9.png"))
        monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
        result = await holdlight("apply", "--image", picture)
        assert result.status == 0 and all_show(ram.machines, BLUE)
        loaded = {line.rpartition("|")[2].strip() for line in result.err.splitlines()}
        assert "json" in loaded and not loaded & {"argparse", "asyncio", "logging", "msgspec"}
        assert "usage:" not in app.said()


def test_the_quick_commands_are_commands():
    assert all(f"    {name} " in build_parser().format_help() for name in QUICK_COMMANDS)
    assert is_quick(["--server", "watch", "--demo", "status"]) and not is_quick(["palette", "status"])


async def test_chat_runs_in_the_app_unless_it_needs_a_model(ram, monkeypatch):
    async with resident("watch"):
        monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
        understood = await holdlight("chat", "blue", "--json")
        assert understood.json["verdict"] == "verified" and all_show(ram.machines, BLUE)
        assert " json\n" in understood.err and " lark\n" not in understood.err

        with scripted_endpoint() as model:  # whose key the app was started without
            model.script(sets(colours=["red"]), finishes("Red.", claim("colour", colours=["red"])))
            by_model = await holdlight("chat", "like my car", "--json")
        assert by_model.json["verdict"] == "verified" and all_show(ram.machines, RED)
        assert (await holdlight("history")).out.count("like my car") == 1


async def test_a_sentence_is_done_whole_though_its_client_is_killed(ram):
    async with resident("watch"):
        await holdlight("apply", "red")
        for machine in ram.machines:
            machine.faults.delay = 0.7
        with started("chat", "make it blue and save this as Calm") as client:
            await until(lambda: all_show(ram.machines[:1], BLUE), 30)
            assert client.poll() is None
            client.kill()

        async def is_on_record():
            return "save this as Calm" in (await holdlight("history")).out

        await until(is_on_record, 30)
        assert "Calm" in (await holdlight("scene")).out and all_show(ram.machines, BLUE)
