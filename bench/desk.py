"""A desktop whose screen can be read in a millisecond, and a rival, for timing the app from outside."""

import contextlib
import mmap
import os
import socket
import struct
import subprocess
import threading
import time
from pathlib import Path

from app.desktop.places import find_places
from app.hardware.decode import Decoder
from app.hardware.packets import pack_write, packet, take_packets
from app.lighting.plan import SetColours
from app.service import local_socket
from app.service.envelopes import Envelope, pack, reply_in
from app.service.patience import Wait
from app.service.requests import Snooze
from tests.support.system import private_bus, running
from tests.support.tray_app import panel, window_manager

WIDTH, HEIGHT = 1440, 900


class Screen:
    def __init__(self, pixels):
        self._pixels, self._start = pixels, len(pixels) - WIDTH * HEIGHT * 4

    def shows(self, colour, rows=(0, HEIGHT)):
        first, last = (self._start + row * WIDTH * 4 for row in rows)
        return self._pixels.find(bytes.fromhex(colour[1:])[::-1], first, last) >= 0

    def ms_until(self, check, since):
        while not check():
            assert time.perf_counter() - since < 20, "the screen did not change"
            time.sleep(0.001)
        return (time.perf_counter() - since) * 1000


@contextlib.asynccontextmanager
async def desk(home):
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", home]
    with (
        running(*command, "-nolisten", "tcp", stdout=subprocess.PIPE, text=True) as server,
        private_bus(home) as bus,
    ):
        os.environ.update(DISPLAY=f":{server.stdout.readline().strip()}", DBUS_SESSION_BUS_ADDRESS=bus)
        async with window_manager(), panel():
            with (home / "Xvfb_screen0").open("rb") as file:
                yield Screen(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))


def ask(request):
    return reply_in(local_socket.Call(find_places(), pack(Envelope(request))).answer(Wait(print)))


def cpu_percent(process, seconds):
    """From the scheduler's nanoseconds: clock ticks are too coarse for an idle process."""

    def used():
        threads = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads)

    before = used()
    time.sleep(seconds)
    return (used() - before) / seconds / 1e7


def worst_stall_ms(seconds):
    """The longest that the app's one event loop took to answer a trivial request."""
    worst, end = 0.0, time.monotonic() + seconds
    while time.monotonic() < end:
        started = time.perf_counter()
        ask(Snooze(0))
        worst = max(worst, time.perf_counter() - started)
        time.sleep(0.025)
    return worst * 1000


class Rival:
    """Speaks protocol 4, so that the server sends it nothing to drain."""

    def __init__(self, port):
        self._socket = socket.create_connection(("127.0.0.1", port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._ask(0, 40)
        count = int.from_bytes(self._ask(0, 0), "little")
        self.devices = [Decoder(4).device(index, self._ask(index, 1)[4:]) for index in range(count)]

    def _ask(self, handle, kind):
        self._socket.sendall(packet(handle, kind, struct.pack("<I", 4) if kind else b""))
        buffer = bytearray()
        while True:
            buffer += self._socket.recv(1 << 20)
            for _, answered, body in take_packets(buffer):
                if answered == kind:
                    return body

    def paint(self, devices, colour):
        self._socket.sendall(
            b"".join(pack_write(d.handle, SetColours(colour * (len(d.colours) // 3)), 4) for d in devices)
        )

    @contextlib.contextmanager
    def animating(self):
        stop = threading.Event()

        def animate():
            frame, started = 0, time.monotonic()
            while not stop.wait(started + frame / 60 - time.monotonic()):
                frame += 1
                self.paint(self.devices, bytes((frame % 256, 255, 0)))

        thread = threading.Thread(target=animate)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def close(self):
        self._socket.close()
