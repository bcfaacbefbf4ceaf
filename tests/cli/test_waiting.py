"""A command that must wait says so, can be stopped, gives up, and is then never carried out."""

import asyncio
import contextlib
import json
import os
import signal
import subprocess

import pytest

from app.desktop.places import find_places
from tests.support.processes import ended, resident, started, suspended, with_code
from tests.support.product import BLUE, RED, all_show, holdlight
from tests.support.system import until

LESS_PATIENCE = "from app.service import patience; patience.SILENCE_SECONDS = 3"
# Reading a picture, which blocks the event loop or only takes its time, until a file appears.
HELD_PICTURE = """
import asyncio, pathlib, time
from app.desktop import pictures
from app.errors import BadInput

async def picture_of(path, *_, **__):
    path.with_suffix(".begun").touch()
    while not path.exists():
        time.sleep(0.02) if path.name == "wedge" else await asyncio.sleep(0.02)
    raise BadInput("Read at last.")

pictures.picture_of = picture_of
"""


async def all_say(text, *processes):
    await until(lambda: all(text in process.said() for process in processes), 30)


async def nothing_was_carried_out(ram):
    await holdlight("apply")  # which queues behind any other
    return (await holdlight("status", "--json")).json["revision"] == 1 and all_show(ram.machines, RED)


async def test_a_signal_ends_the_wait_for_a_suspended_app(ram):
    tray = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    async with resident("watch") as app:
        await holdlight("apply", "red")
        with suspended(app), contextlib.ExitStack() as stack:
            waiting = [
                (stack.enter_context(started(*words, env=tray)), number, status)
                for words, number, status in (
                    (["apply", "blue"], signal.SIGINT, 130),
                    (["apply", "blue"], signal.SIGTERM, -signal.SIGTERM),
                    (["apply", "--off"], signal.SIGKILL, -signal.SIGKILL),
                    (["chat", "blue"], signal.SIGINT, 130),
                    ([], signal.SIGINT, -signal.SIGINT),
                )
            ]
            for process, number, status in waiting:
                await all_say("Waiting for the running Holdlight, which is not answering", process)
                process.send_signal(number)
                assert await ended(process) == status, process.said()
        assert await nothing_was_carried_out(ram)
        assert app.poll() is None and "taking over" not in app.said()


async def test_a_command_and_an_mcp_call_give_up_on_a_wedged_app(ram, home):
    hasty = with_code(home, LESS_PATIENCE)
    client = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    call = {"name": "set_lighting", "arguments": {"colours": ["blue"]}}
    async with resident("watch", env=with_code(home, HELD_PICTURE)):
        await holdlight("apply", "red")
        with (
            started("mcp", env=hasty, stdin=subprocess.PIPE, text=True) as mcp,
            started("apply", "--image", home / "wedge", env=hasty) as begun,
        ):
            await until((home / "wedge.begun").exists)
            for message in (
                {"id": 1, "method": "initialize", "params": client},
                {"method": "notifications/initialized"},
                {"id": 2, "method": "tools/call", "params": call},
            ):
                print(json.dumps({"jsonrpc": "2.0", **message}), file=mcp.stdin, flush=True)
            with started("apply", "blue", "--json", env=hasty) as late:
                assert (await ended(begun), await ended(late)) == (1, 1)
                assert "may yet finish it" in begun.said()
                await all_say("was not carried out, and will not be", late, mcp)
            (home / "wedge").touch()
            assert await nothing_was_carried_out(ram)
            mcp.send_signal(signal.SIGINT)
            assert await ended(mcp) == -signal.SIGINT


async def test_a_long_request_is_waited_for_and_so_is_a_long_command(ram, home):
    hasty = with_code(home, f"{HELD_PICTURE}\n{LESS_PATIENCE}")

    async def outlast_patience(name):
        with started("apply", "--image", home / name, env=hasty) as slow:
            await until((home / f"{name}.begun").exists)
            with started("apply", "blue", env=hasty) as behind:
                await asyncio.to_thread(still_runs, slow, 5)
                (home / name).touch()
                assert (await ended(slow), "Read at last" in slow.said()) == (2, True)
                assert await ended(behind) == 0, behind.said()

    def still_runs(process, seconds):
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        assert process.poll() is None, process.said()

    await outlast_patience("alone")
    async with resident("watch", env=hasty):
        await outlast_patience("beside")


async def test_a_command_gives_up_on_a_suspended_command_and_another_takes_over(ram, home):
    await holdlight("apply", "red")
    with started("apply", "--image", home / "slow", env=with_code(home, HELD_PICTURE)) as holder:
        await until((home / "slow.begun").exists)
        with suspended(holder), started("apply", "lime", env=with_code(home, LESS_PATIENCE)) as hasty:
            assert await ended(hasty) == 1
            assert f"holds {find_places().data / 'lock'}" in hasty.said() and "will not be" in hasty.said()
            with started("apply", "blue", "--json") as patient:
                await all_say("Waiting for", patient)
                holder.kill()
                assert (await ended(patient), '"revision": 2' in patient.said()) == (0, True)
    assert all_show(ram.machines, BLUE)


async def test_a_request_that_a_killed_app_never_began_is_done_without_it(ram):
    async with resident("watch") as app:
        with suspended(app), started("apply", "blue") as command:
            await all_say("Waiting for", command)
            app.kill()
            assert await ended(command) == 0
    assert all_show(ram.machines, BLUE)


@pytest.mark.parametrize("sentence", ["blue", "a bit more"])
async def test_a_sentence_that_has_only_looked_is_not_begun_once_given_up(ram, home, sentence):
    long_turns = "from app.service import writer; writer.DECLARING_SECONDS = 60"
    async with resident("watch", env=with_code(home, f"{HELD_PICTURE}\n{long_turns}")):
        await holdlight("apply", "red")
        await holdlight("chat", "a bit dimmer")
        with started("apply", "--image", home / "slow") as ahead:
            await until((home / "slow.begun").exists)
            with started("chat", sentence) as chat:
                await all_say("Waiting for the running Holdlight", chat)
                chat.kill()
                await ended(chat)
            (home / "slow").touch()
            await ended(ahead)
        await holdlight("apply")  # which queues behind any other
        assert (await holdlight("status", "--json")).json["revision"] == 2


async def test_a_sentence_of_many_quick_requests_shows_life(ram, home):
    many_looks = """
import asyncio
from app.agent.tools import toolbox
from app.service.requests import Scenes

async def settled(door, report):
    for _ in range(100):
        await door.ask(Scenes())
        await asyncio.sleep(0.04)
    return report

toolbox._settled = settled
"""
    async with resident("watch", env=with_code(home, many_looks)):
        with started("chat", "status", env=with_code(home, LESS_PATIENCE)) as chat:
            assert await ended(chat) == 0, chat.said()
