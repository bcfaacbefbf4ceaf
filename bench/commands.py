"""Commands as whole processes, with and without the app running, beside `openrgb -c`."""

import contextlib
import statistics
import subprocess
import sys
import time

from app.desktop.places import find_places
from app.engine.policy import SLOWEST_WRITE_SECONDS
from app.service.local_socket import address_file
from bench.rigs import RIGS, median_ms, real_rig, shade, speaking, table
from tests.support.product import HOLDLIGHT
from tests.support.real_server import openrgb_command
from tests.support.system import running, until


def run(*words):
    subprocess.run([str(word) for word in words], check=True, capture_output=True)


@contextlib.asynccontextmanager
async def watching():
    with running(HOLDLIGHT, "watch") as process:
        await until(address_file(find_places()).exists, 30)
        time.sleep(1)
        yield process


async def apply_and_status(rest=0):
    """An older server needs a rest between commands, or the next waits for the slowest driver's time."""
    applying = []
    for number in range(5 if rest else 11):
        time.sleep(rest)
        applying.append(await median_ms(lambda _, n=number: run(HOLDLIGHT, "apply", shade(n)), 1))
    return statistics.median(applying), await median_ms(lambda _: run(HOLDLIGHT, "status"), 11)


async def to_the_wire(size):
    """From starting `apply` to its colour's arrival at a network strip, in ms and in bare Python starts."""
    with real_rig(size, strip_leds=8) as server:
        async with watching():
            run(HOLDLIGHT, "apply", "white")
            times = []
            for number in range(21):
                time.sleep(0.1)
                before, started = server.strip.shows, time.perf_counter()
                with subprocess.Popen([HOLDLIGHT, "apply", shade(number)], stdout=subprocess.DEVNULL):
                    while server.strip.shows == before:
                        time.sleep(0.0005)
                    times.append((time.perf_counter() - started) * 1000)
            bare = await median_ms(lambda _: run(sys.executable, "-c", "pass"), 21)
    return size, statistics.median(times), bare, f"{statistics.median(times) / bare:.1f}"


async def measure():
    rows = []
    for size in RIGS:
        with real_rig(size) as server:
            for protocol in (6, 4):
                with speaking(protocol, server) as address:
                    peer = [
                        *openrgb_command(),
                        "--client",
                        address,
                        "--noautoconnect",
                        "--config",
                        server.folder / "peer",
                    ]
                    (server.folder / "peer").mkdir(exist_ok=True)
                    theirs = await median_ms(lambda n, peer=peer: run(*peer, "-c", shade(n)[1:]), 3)
                    alone = await apply_and_status(rest=0 if protocol == 6 else SLOWEST_WRITE_SECONDS)
                    async with watching():
                        beside = await apply_and_status()
                rows.append((size, protocol, *alone, *beside, theirs, f"{theirs / alone[0]:.1f}×"))
    headings = (
        "Rig",
        "Protocol",
        "apply",
        "status",
        "apply, app running",
        "status, app running",
        "openrgb -c",
    )
    wire = [await to_the_wire(size) for size in RIGS]
    return [
        *table((*headings, "Peer ÷ apply"), rows),
        "",
        *table(("Rig", "apply to the wire, app running", "A bare Python start", "Starts"), wire),
        "",
        "Times are in ms.",
    ]
