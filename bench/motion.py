"""What motion costs the tray app, beside an openrgb-python loop that sends the same frames."""

import contextlib
import pickle
import socket
import struct
import sys
import time
from pathlib import Path

from openrgb.utils import RGBColor

from app.colour.led import split_leds
from app.hardware.decode import Reader
from app.hardware.packets import SIGNAL_UPDATE, packet, take_packets
from app.lighting.change import Change
from app.lighting.styles import Motion
from app.service.requests import Apply, Restore
from app.ui.widgets.theme import LIGHT
from bench.desk import Rival, ask, cpu_percent, desk
from bench.rigs import ROOT, peer_client, real_rig, speaking, table
from bench.tray import IN_THE_TRAY, launched, open_window
from tests.support.product import holdlight
from tests.support.system import running

SECONDS = 8
RECORDED_SECONDS = 4


def recorded(port):
    """Each frame that the server announces, as the time, the device's place in the list, and the colours."""
    frames, buffer, began = [], bytearray(), time.monotonic()
    with socket.create_connection(("127.0.0.1", port)) as listener:
        listener.sendall(packet(0, 40, struct.pack("<I", 6)) + packet(0, 0))
        listener.settimeout(1)
        with contextlib.suppress(TimeoutError):
            while (now := time.monotonic() - began) < RECORDED_SECONDS:
                buffer += listener.recv(1 << 20)
                for handle, kind, body in take_packets(buffer):
                    if kind == 0:
                        handles = struct.unpack(f"<{len(body) // 4}I", body)[1:]
                    elif kind == SIGNAL_UPDATE and body[4:8] == bytes(4):
                        frames.append((now, handle, Reader(body, 8).colours()))
    return [(at, handles.index(handle), colours) for at, handle, colours in frames]


def replay(port, path):
    """The peer is given each frame's bytes, and verifies nothing."""
    client, frames = peer_client(port), pickle.loads(Path(path).read_bytes())
    while began := time.monotonic():
        for at, index, data in frames:
            if (wait := began + at - time.monotonic()) > 0.005:
                time.sleep(wait)
            client.devices[index].set_colors([RGBColor(*led) for led in split_leds(data)], fast=True)


def figures(screen, server):
    found = {}
    with launched(screen, *IN_THE_TRAY) as app, contextlib.closing(Rival(server.port)) as rival:
        time.sleep(3)
        for motion in (Motion.WAVE, Motion.FLOW):
            ask(Apply(Change(motion=motion)))
            time.sleep(2)
            found[f"{motion.capitalize()}, window closed (% of a core)"] = cpu_percent(app, SECONDS)
        frames = recorded(server.port)
        busiest = max(
            len({data for _, each, data in frames if each == index}) for index in range(len(rival.devices))
        )
        found["Different frames a second"] = busiest / RECORDED_SECONDS
        open_window(screen)
        time.sleep(1)
        found["Flow, window open (% of a core)"] = cpu_percent(app, SECONDS)
        started = time.perf_counter()
        with rival.animating():
            found["A 60 Hz rival to highlighted (ms)"] = screen.ms_until(
                lambda: screen.shows(LIGHT.warning), started
            )
            found["Beside it, window open (% of a core)"] = cpu_percent(app, SECONDS)
        ask(Restore())
        ask(Apply(Change(motion=Motion.NONE)))
    (path := server.folder / "frames").write_bytes(pickle.dumps(frames))
    with running(sys.executable, "-m", "bench.motion", server.port, path, cwd=ROOT) as peer:
        time.sleep(4)
        found["openrgb-python, the same frames (% of a core)"] = cpu_percent(peer, SECONDS)
    return found


async def measure():
    columns = {}
    for size, protocol in (("typical", 6), ("typical", 4), ("huge", 6)):
        with real_rig(size) as server:
            await holdlight("apply", "red", "blue", "green")
            async with desk(server.folder.parent) as screen:
                with speaking(protocol, server):
                    columns[f"{size}, protocol {protocol}"] = figures(screen, server)
    rows = ([name, *(column[name] for column in columns.values())] for name in next(iter(columns.values())))
    return table(("", *columns), rows)


if __name__ == "__main__":
    replay(int(sys.argv[1]), sys.argv[2])
