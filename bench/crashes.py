"""Kills the app at random moments while it declares and spends, and then fills its disk."""

import asyncio
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

from app.agent.assistant import Assistant
from app.cli.for_clients import run_for_client
from app.desktop.places import find_places
from app.desktop.session import Session
from app.money import DOLLAR
from app.service.requests import Spending
from app.service.role import Role
from app.service.writer import CommandDoor, resident_service
from app.storage.database import Database
from app.storage.journal import Journal
from bench.rigs import ROOT, real_rig, shade
from tests.support.messages import claim, finishes, scripted_endpoint
from tests.support.product import HOLDLIGHT, apply, holdlight

KILLS = 200
TURN_OVER = "over"
# The scripted endpoint bills 1,000 tokens in and 100 out, at the default models' prices.
AGENT_COST, AUDIT_COST = 3000, 150


async def victim():
    """Prints each revision that the service reported as saved, while chatting without a pause."""
    commands = partial(run_for_client, demo=False)
    async with resident_service(
        find_places(), os.environ["HOLDLIGHT_SERVER"], Role.WATCH, commands
    ) as service:
        await service.start(Session())
        assistant = Assistant(service)

        async def declare():
            while True:
                report = (await apply(service, shade(random.randrange(256)))).report
                assert report.protocol
                print(report.revision, *report.scene.palette, flush=True)
                await asyncio.sleep(0.02)

        async with asyncio.TaskGroup() as group:
            group.create_task(declare())
            while True:
                await assistant.turn("How do my lights look?", to_model=True)
                print(TURN_OVER, flush=True)


def kill_once(chance, model):
    """Soon after the model has been asked, or the budget has refused that."""
    asked = len(model.agent_requests)
    with tempfile.NamedTemporaryFile("a") as output:
        said = Path(output.name).read_text
        with subprocess.Popen(
            [sys.executable, "-m", "bench.crashes"], cwd=ROOT, stdout=output, stderr=output
        ) as process:
            while len(model.agent_requests) == asked and TURN_OVER not in said():
                assert process.poll() is None, said()
                time.sleep(0.01)
            time.sleep(chance.uniform(0, 0.15))
            process.kill()
        lines = [line.split() for line in said().split("\n")[:-1] if line != TURN_OVER]
    assert all(len(line) == 2 for line in lines), lines
    return lines


def spend_today(places):
    return asyncio.run(CommandDoor(places).ask(Spending())).spend


def kills():
    chance, places, reported, lost = random.Random(1), find_places(), 0, 0
    with scripted_endpoint() as model:
        model.script(finishes("As you declared them.", claim("unchanged")))
        overruns = 0
        for number in range(KILLS):
            # The cap creeps up, so that most kills land in paid turns and some at the limit.
            cap = spend_today(places).spent / DOLLAR + chance.uniform(0.03, 0.12)
            places.settings.write_text(f"[lights]\nfades = false\n[agent]\ndaily_budget_usd = {cap:.6f}\n")
            saved = kill_once(chance, model)
            with closing(Database(places.database)) as database:
                assert database.run("PRAGMA integrity_check") == [("ok",)], number
                revisions = [
                    (Journal(database).revision(int(revision)), colour) for revision, colour in saved
                ]
            reported += len(saved)
            lost += sum(not kept or kept.scene.palette != (colour,) for kept, colour in revisions)
            billed = len(model.agent_requests) * AGENT_COST + len(model.audit_requests) * AUDIT_COST
            spend = spend_today(places)
            overruns += not billed <= spend.spent <= spend.cap
        requests = len(model.agent_requests) + len(model.audit_requests)
    assert requests > KILLS / 2, "the kills did not land in paid turns"
    return (
        f"{KILLS} kills: {lost} of {reported:,} revisions reported as saved were lost. "
        f"Over {requests:,} model requests, spend was undercounted or past the cap {overruns} times."
    )


def full_disk(home):
    """On a small file system: declare, fill it, declare, make room, and read."""
    (disk := home / "disk").mkdir()
    script = f"""{HOLDLIGHT} apply red >/dev/null; cat /dev/zero >{disk}/filler 2>/dev/null
    {HOLDLIGHT} apply blue 2>&1; echo "exit $?"; rm {disk}/filler; {HOLDLIGHT} status | tail -1"""
    command = ["bwrap", "--dev-bind", "/", "/", "--size", "1000000", "--tmpfs", disk, "sh", "-c", script]
    output = subprocess.check_output(command, env=os.environ | {"XDG_DATA_HOME": str(disk)}, text=True)
    return "With the disk full: " + " / ".join(output.replace(str(disk), "…").splitlines())


async def measure():
    with real_rig("typical") as server:
        await holdlight("apply", "white")
        return [await asyncio.to_thread(kills), "", full_disk(server.folder.parent)]


if __name__ == "__main__":
    asyncio.run(victim())
