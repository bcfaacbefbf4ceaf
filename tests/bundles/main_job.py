"""What every installed Holdlight must do, however it was installed."""

import asyncio
import contextlib
import json
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pillow_heif
import pillow_jxl  # noqa: F401
from PIL import Image

from app import __version__
from app.hardware.simulator.catalogue import build
from tests.support.messages import KEY, claim, finishes, scripted_endpoint, sets
from tests.support.product import BLUE, GREEN, RED, Result, board, light, simulated, sticks
from tests.support.real_server import KEYBOARD, stick
from tests.support.system import running, until
from tests.support.tray_app import colours_on_screen, screenshot, shown, tray_has_icon

ROOT = Path(__file__).parents[2]
LEDS = 12
PATIENCE = 90  # seconds; Wine is slow to start a program


async def run(*command, **options):
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "encoding": "utf-8", **options}
    done = await asyncio.to_thread(subprocess.run, [str(word) for word in command], **options)
    return Result(done.returncode, done.stdout, done.stderr)


async def succeeds(*command, **options):
    result = await run(*command, **options)
    assert result.status == 0, result
    return result


def photograph(name):
    (folder := ROOT / "build/screenshots").mkdir(parents=True, exist_ok=True)
    screenshot().save(folder / f"{name}.png")


def start_lights(openrgb):
    openrgb.configure([stick(0x70), stick(0x71)], [KEYBOARD], strip_leds=LEDS).start()


async def strip_shows(openrgb, colour):
    await until(lambda: openrgb.strip.shows == colour * LEDS, PATIENCE)


async def ask(installed, *words, **variables):
    return await succeeds(*installed.command(*words, **variables))


async def window_and_tray():
    await until(lambda: shown("^Holdlight$"), PATIENCE)
    await until(tray_has_icon, PATIENCE)


@contextlib.asynccontextmanager
async def opened(installed):
    log = Path.home() / "output"
    with log.open("w") as output, running(*installed.launcher(), stdout=output, stderr=output) as app:
        await window_and_tray()
        yield app
    assert "Traceback" not in log.read_text(), log.read_text()


async def does_the_main_job(installed, openrgb):
    """With the app open. It leaves the lights red."""
    assert (await ask(installed, "--version")).out.strip() == f"holdlight {__version__}"
    await installed.set_wallpaper(Image.new("RGB", (1920, 1080), "#000090"))
    await ask(installed, "apply", "--wallpaper")
    await strip_shows(openrgb, BLUE)
    await until(lambda: "#0000ff" in colours_on_screen(), PATIENCE)
    photograph(installed.name)
    await installed.set_wallpaper(Image.new("RGB", (1920, 1080), "#900000"))
    await strip_shows(openrgb, RED)

    await ask(installed, "apply", "blue")
    await strip_shows(openrgb, BLUE)
    await ask(installed, "chat", "make", "evrything", "green")
    await strip_shows(openrgb, GREEN)
    with scripted_endpoint() as model:
        model.script(sets(colours=["red"]), finishes("Done.", claim("colour", colours=["red"])))
        variables = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": KEY}
        await ask(installed, "chat", "like", "my", "aunt's", "bicycle", **variables)
        assert model.audit_requests
    await strip_shows(openrgb, RED)
    assert_nothing_crashed(installed)


def assert_nothing_crashed(installed):
    log = installed.places.log
    assert not log.exists() or "Traceback" not in log.read_text("utf-8"), log.read_text("utf-8")


async def has_every_extra(installed):
    """Each picture format, and the MCP server."""
    pillow_heif.register_heif_opener()
    files = [Path.home() / f"red.{kind}" for kind in ("png", "jpg", "webp", "avif", "jxl", "heic", "svg")]
    for file in files[:-1]:
        Image.new("RGB", (64, 64), "red").save(file)
    files[-1].write_text('<svg viewBox="0 0 9 9"><rect width="9" height="9" fill="red"/></svg>')
    palettes = await ask(installed, "palette", *map(installed.path, files))
    assert palettes.out.count("#ff00") == len(files), palettes

    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    with running(
        *installed.command("mcp"), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        for message in (
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/list"},
        ):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                answer = await asyncio.to_thread(server.stdout.readline)
        server.stdin.close()
        await asyncio.to_thread(server.wait, PATIENCE)
    assert "set_lighting" in answer


async def opens_what_the_first_release_stored(installed):
    places = installed.places
    for path in (places.settings, places.rig, places.database):
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / "tests/formats/1" / path.name, path)
    machine, gpu = board(), build("zotac")
    async with simulated([machine, *sticks(1), gpu, build("g810")]) as simulator:
        server = ("--server", simulator.address)
        restored = await ask(installed, *server, "apply", "--json")
        assert restored.json["revision"] == 4
        assert light(machine, "LED_C") == "Breathing"
        fans = (await ask(installed, *server, "zone", "Front fans")).err
        assert all(word in fans for word in ("Top", "Bottom", "Behind the mesh")), fans
        assert "a little less light" in (await ask(installed, *server, "history")).out
        await ask(installed, *server, "scene", "Alarm")
        assert light(gpu) == RED
        await ask(installed, *server, "apply", "--revision", "0")
        assert light(gpu) == GREEN
    with contextlib.closing(sqlite3.connect(places.database)) as database:
        assert database.execute("SELECT total(amount) FROM spend").fetchall() == [(6150,)]
