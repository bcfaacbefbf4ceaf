"""Every other feature, through the command line and the window, with an empty journal and after a year."""

import asyncio
import os
import random
import time
from contextlib import closing
from datetime import date, timedelta
from functools import partial
from subprocess import DEVNULL

import mcp
import qasync
from PIL import Image, ImageFilter
from PySide6.QtWidgets import QApplication

from app.desktop.places import find_places
from app.lighting.hours import DAYS
from app.lighting.report import State
from app.lighting.rules import Rule
from app.lighting.scene import Scene
from app.service.requests import Apply, EditZones, SaveRule
from app.storage.database import Database
from app.storage.journal import Journal, Revision
from app.ui.widgets import theme
from bench.commands import run, watching
from bench.rigs import median_ms, real_rig, shade, table
from tests.support.product import HOLDLIGHT, apply, serving
from tests.support.system import until
from tests.support.window import window_on

CASES = (("typical", False), ("typical", True), ("huge", False))


def a_year_of_history():
    """A hundred revisions and events and ten chat turns a day, as they stand before any pruning."""
    with closing(Database(find_places().database)) as database, database.transaction():
        journal = Journal(database)
        for number in range(1, 36_501):
            at, day = (
                time.time() - (36_501 - number) * 864,
                date.today() - timedelta(days=365 - number // 100),
            )
            journal.put(Revision(number, at, "you", number - 1, Scene(palette=(shade(number),))))
            database.run("INSERT INTO events VALUES (NULL, ?, 'drift', 'another program', 'Fans differ')", at)
            if number % 10 == 0:
                database.run("INSERT INTO spend VALUES (NULL, ?, 'model', 10, 1)", day.isoformat())


def photo(path, seed):
    chance = random.Random(seed)
    patches = Image.frombytes("RGB", (6, 4), chance.randbytes(72)).resize(
        (3840, 2160), Image.Resampling.BICUBIC
    )
    grain = Image.effect_noise((3840, 2160), 60).convert("RGB").filter(ImageFilter.SMOOTH)
    Image.blend(patches, grain, 0.15).save(path, "JPEG", quality=90)


async def through_commands(home):
    """With the app running, as for a hotkey or a status bar."""
    commands = {
        "apply --image, a new 4K JPEG": lambda n: ("apply", "--image", home / f"{n}.jpg"),
        "palette, a 4K JPEG": lambda n: ("palette", home / f"{n}.jpg"),
        "scene NAME": lambda n: ("scene", ("Ocean", "Ember")[n % 2]),
        "scene --capture": lambda n: ("scene", "--capture", f"Kept {n}"),
        "scene --rename": lambda n: ("scene", "--rename", f"Kept {n}", f"Old {n}"),
        "scene --next": lambda n: ("scene", "--next"),
        "apply --brightness -10": lambda n: ("apply", "--brightness", "-10"),
        "undo": lambda n: ("undo",),
        "status --json": lambda n: ("status", "--json"),
        "history": lambda n: ("history",),
        "zone --note": lambda n: ("zone", "all", "--note", n),
        "export": lambda n: ("export", home / "export.json"),
        "doctor": lambda n: ("doctor",),
        'chat "warmer" or "cooler"': lambda n: ("chat", ("warmer", "cooler")[n % 2]),
    }
    return {
        f"`{name}`": await median_ms(lambda n, words=words: run(HOLDLIGHT, *words(n)), 5)
        for name, words in commands.items()
    }


async def through_mcp():
    calls = {
        "read_lighting": lambda n: {},
        "set_lighting": lambda n: {"colours": [shade(n), "red"]},
        "use_scene": lambda n: {"name": ("Ocean", "Ember")[n % 2]},
        "add_rule": lambda n: {"scene": "Neon", "program": f"game {n}"},
    }
    command = mcp.StdioServerParameters(command=HOLDLIGHT, args=["mcp"], env=dict(os.environ))
    async with mcp.stdio_client(command, DEVNULL) as streams, mcp.ClientSession(*streams) as client:
        await client.initialize()

        async def call(tool, run):
            result = await client.call_tool(tool, calls[tool](run))
            assert not result.is_error, result.content[0].text

        return {f"MCP `{tool}`": await median_ms(partial(call, tool), 5) for tool in calls}


async def from_outside(home):
    async with watching():
        return await through_commands(home) | await through_mcp()


async def through_the_window(server, home):
    async with serving(server) as service, window_on(service) as window:
        zone = service.report.zones[0].id

        async def drawn(work):
            if asyncio.iscoroutine(work):
                await work
            await asyncio.sleep(0)
            window.repaint()

        async def tab(index):
            window.tabs.setCurrentIndex(index)
            await drawn(asyncio.sleep(0))  # History and Health ask for what they show
            window.tabs.setCurrentIndex(0)

        async def chat(run):
            window.chat.ask(("warmer colours", "cooler colours")[run % 2])
            while window.chat.busy:
                await asyncio.sleep(0.001)
            assert window.chat.exchanges[-1].turn.verdict == "verified"

        async def wallpaper(run):
            revision = service.report.revision
            (home / f"{run + 5}.jpg").replace(home / "wall.jpg")
            await until(lambda: service.report.revision > revision and service.report.state is State.IN_SYNC)

        found = {
            "A new palette, confirmed and drawn": await median_ms(
                lambda n: drawn(apply(service, shade(n), "red")), 9
            ),
            "Built-in chat phrase to receipt": await median_ms(lambda n: drawn(chat(n)), 9),
            "A rule saved, in force and drawn": await median_ms(
                lambda n: drawn(service.ask(SaveRule(f"R{n}", Rule(("Neon", "Ember")[n % 2], days=DAYS)))), 5
            ),
            "Naming a zone": await median_ms(
                lambda n: drawn(service.ask(EditZones((zone,), name=f"N{n}"))), 5
            ),
            **{
                f"First opening of {window.tabs.tabText(i)}": await median_ms(lambda _, i=i: tab(i), 1)
                for i in (1, 2, 3, 4)
            },
            "Opening a zone": await median_ms(lambda _: drawn(window.open_zone(zone)), 1),
        }
        await service.set("wallpaper", follow=True, path=str((home / "0.jpg").replace(home / "wall.jpg")))
        await service.ask(Apply(wallpaper=True))
        await until(lambda: service.snapshot.wallpaper.picture)
        found["A new 4K wallpaper to confirmed lights"] = await median_ms(wallpaper, 5)
    return found


async def _measure():
    columns = {}
    for size, aged in CASES:
        with real_rig(size) as server:
            home = server.folder.parent
            for number in range(10):
                photo(home / f"{number}.jpg", number)
            if aged:
                a_year_of_history()
            find_places().settings.write_text(
                "[lights]\nfades = false\n[wallpaper]\nfollow = false\n"
            )  # or doctor fails
            outside = await asyncio.to_thread(
                asyncio.run, from_outside(home)
            )  # MCP's client needs a plain loop
            found = outside | await through_the_window(server, home)
        columns[f"{size}, after a year" if aged else size] = found
    return table(("ms", *columns), ([name, *(column[name] for column in columns.values())] for name in found))


def measure():
    application = QApplication(["holdlight", "-platform", "offscreen"])
    theme.follow_system()
    with asyncio.Runner(loop_factory=lambda: qasync.QEventLoop(application)) as runner:
        return runner.run(_measure())
