"""Commands as whole processes, with and without the app running, beside `openrgb -c`."""

import contextlib
import subprocess
import time

from app.desktop.places import find_places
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


async def apply_and_status():
    applying = await median_ms(lambda n: run(HOLDLIGHT, "apply", shade(n)), 11)
    return applying, await median_ms(lambda _: run(HOLDLIGHT, "status"), 11)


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
                    alone = await apply_and_status()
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
    return [*table((*headings, "Peer ÷ apply"), rows), "", "Times are in ms."]
