"""What the benchmarks run on: a private home, real OpenRGB servers of two sizes, and timing helpers."""

import asyncio
import contextlib
import os
import socket
import statistics
import struct
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

from openrgb import OpenRGBClient

from app.hardware.packets import packet, take_packets
from tests.support.real_server import KEYBOARD, RealServer, custom, stick
from tests.support.system import free_port, private_environment, running

ROOT = Path(__file__).parent.parent
RIGS = {
    "typical": (
        [
            custom(
                "Board",
                "motherboard",
                "HID: /dev/hidraw0",
                {"Front": 48, "Top": 45, "Cover": 1, "Chipset": 1},
            ),
            *(stick(0x70 + number) for number in range(4)),
            custom("Cooler", "cooler", "HID: /dev/hidraw1", {"Ring": 8, "Logo": 1}),
            custom("Card", "gpu", "I2C: /dev/i2c-4, address 0x49", {"Edge": 22}),
            custom("Mouse", "mouse", "HID: /dev/hidraw2", {"Logo": 2}),
            custom("Desk", "led_strip", "HID: /dev/hidraw3", {"Strip": 120}),
        ],
        [KEYBOARD],
    ),
    "huge": (
        [custom(f"Strip {n}", "led_strip", f"HID: /dev/hidraw{n}", {"Strip": 100}) for n in range(100)],
        [],
    ),
}


@contextlib.contextmanager
def private_home():
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        with mock.patch.dict(os.environ, private_environment(home), clear=True):
            settings = home / ".config/holdlight/settings.toml"
            settings.parent.mkdir(parents=True)
            settings.write_text("[lights]\nfades = false\n")
            yield home


@contextlib.contextmanager
def real_rig(size, **more):
    with private_home() as home, RealServer(home / "openrgb") as server:
        os.environ["HOLDLIGHT_SERVER"] = server.address
        yield server.configure(*RIGS[size], **more).start()


@contextlib.contextmanager
def speaking(protocol, server):
    """Points commands at the server, through a relay that offers protocol 4 if that is asked for."""
    if protocol == 6:
        yield server.address
        return
    port = free_port()
    relay = running(sys.executable, "-m", "bench.rigs", port, server.port, cwd=ROOT)
    with relay, mock.patch.dict(os.environ, HOLDLIGHT_SERVER=f"127.0.0.1:{port}"):
        time.sleep(1.5)
        yield f"127.0.0.1:{port}"


async def _relay(port, server_port):
    async def pump(reader, writer):
        buffer = bytearray()
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            while data := await reader.read(1 << 20):
                buffer += data
                parts = take_packets(buffer)
                writer.write(
                    b"".join(packet(h, k, struct.pack("<I", 4) if k == 40 else body) for h, k, body in parts)
                )

    async def connected(reader, writer):
        server_reader, server_writer = await asyncio.open_connection("127.0.0.1", server_port)
        await asyncio.gather(pump(reader, server_writer), pump(server_reader, writer))

    await (await asyncio.start_server(connected, "127.0.0.1", port)).serve_forever()


def peer_client(port):
    """openrgb-python at its best: protocol 3 skips a wait for plugins, and TCP_NODELAY one for Nagle."""
    client = OpenRGBClient("127.0.0.1", port, protocol_version=3)
    client.comms.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return client


async def median_ms(work, runs):
    """`work` takes the run's number, and may be async."""
    times = []
    for run in range(runs):
        started = time.perf_counter()
        if asyncio.iscoroutine(result := work(run)):
            await result
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


def shade(run):
    """A colour that differs from its neighbours' on every LED."""
    return f"#{(run * 89) % 256:02x}{128 + run % 2 * 127:02x}{(run * 37) % 256:02x}"


def table(headings, rows):
    def cell(value):
        return (f"{value:.2f}" if value < 10 else f"{value:.0f}") if isinstance(value, float) else str(value)

    return [f"| {' | '.join(map(cell, row))} |" for row in (headings, ["---"] * len(headings), *rows)]


if __name__ == "__main__":
    asyncio.run(_relay(*map(int, sys.argv[1:])))
