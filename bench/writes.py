"""Writing and reading back in a warm process, and connecting, beside openrgb-python and a bare socket."""

import asyncio
import socket
import struct
import time
from unittest import mock

from openrgb import OpenRGBClient
from openrgb.utils import RGBColor

from app.desktop.sockets import dial
from app.hardware import link as link_module
from app.hardware.link import Link
from app.hardware.packets import pack_write, packet, take_packets
from app.lighting.plan import SetColours
from app.service.requests import Status
from bench.rigs import median_ms, peer_client, real_rig, shade, table
from tests.support.product import apply, serving

RUNS = {"typical": 400, "huge": 40}


async def peer(server, runs):
    """Its usual call, which writes and rereads once. Also counts the rereads that were stale."""
    client, stale = peer_client(server.port), 0

    def write(run):
        nonlocal stale
        colour = RGBColor.fromHEX(shade(run))
        for device in client.devices:
            device.set_color(colour)
        stale += any(device.colors[0] != colour for device in client.devices)

    taken = await median_ms(write, runs)
    client.disconnect()
    return taken, stale / runs


async def bare_socket(server, runs):
    """Write, acknowledge and read, with nothing decoded."""
    link = await Link.connect("127.0.0.1", server.port, dial)
    await link.agree()
    leds = {handle: len((await link.read(handle)).colours) // 3 for handle in await link.handles()}
    link.close()
    with socket.create_connection(("127.0.0.1", server.port), timeout=2) as bare:
        bare.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        buffer = bytearray()

        def exchange(data, kind, count):
            bare.sendall(data)
            while count:
                buffer.extend(bare.recv(1 << 20))
                count -= sum(k == kind and (k != 10 or body[1] > 0) for _, k, body in take_packets(buffer))

        def write(run):
            colour = bytes.fromhex(shade(run)[1:])
            exchange(
                b"".join(pack_write(h, SetColours(colour * n), 6) for h, n in leds.items()), 10, len(leds)
            )
            exchange(b"".join(packet(h, 1, struct.pack("<I", 6)) for h in leds), 1, len(leds))

        exchange(packet(0, 40, struct.pack("<I", 6)), 40, 1)
        try:
            return await median_ms(write, runs)
        except TimeoutError:  # the server stranded a write
            return await bare_socket(server, runs)


async def ours(server, protocol, runs):
    with mock.patch.object(link_module, "NEWEST_PROTOCOL", protocol):

        async def connect(_):
            async with serving(server, resident=False) as service:
                assert (await service.ask(Status())).report.protocol == protocol
                reported.append(time.perf_counter())

        connecting, reported = [], []
        for run in range(7):
            started = time.perf_counter()
            await connect(run)
            connecting.append((reported[-1] - started) * 1000)

        async with serving(server) as service:

            async def write(run, colours=1):
                reply = await apply(service, *(shade(run + n) for n in range(colours)))
                assert reply.exit_status == 0

            return (
                await median_ms(write, runs),
                await median_ms(lambda run: write(run, 4), runs),
                sorted(connecting)[3],
            )


async def measure():
    rows = []
    for size, runs in RUNS.items():
        with real_rig(size) as server:
            (theirs, stale), floor = await peer(server, runs), await bare_socket(server, runs)
            for protocol in (6, 4):
                one, blend, connecting = await ours(server, protocol, runs)
                peers = (f"{theirs:.1f} ({stale:.0%} stale)", floor)
                rows.append((size, protocol, one, f"{theirs / one:.1f}×", blend, *peers, connecting))
    headings = (
        "Rig",
        "Protocol",
        "One colour",
        "Against peer",
        "Four-colour blend",
        "openrgb-python",
        "Bare socket",
    )
    with real_rig("typical") as server:
        started = time.perf_counter()
        (await asyncio.to_thread(OpenRGBClient, "127.0.0.1", server.port)).disconnect()
        peer_connects = time.perf_counter() - started
    return [
        *table((*headings, "Start to first report"), rows),
        "",
        f"Times are in ms. With its defaults, openrgb-python takes {peer_connects:.1f} s to connect.",
    ]
