"""What the real sessions of scripts/desktops cannot do: KWin's monitors, and a compositor that dies."""

import asyncio
import contextlib
import os
import struct

import pytest

from app.desktop.idle.signs import Idle, ScreenOff
from tests.support.away import watching
from tests.support.system import until

SUPPORTED, MODE, ON, OFF = 0, 1, 0, 3  # of org_kde_kwin_dpms


class Kwin:
    """Serves one client."""

    def __init__(self, notifier_version):
        self.versions, self.input_notification = {"ext_idle_notifier_v1": notifier_version}, None
        self.offered = {
            1: "wl_seat",
            2: "ext_idle_notifier_v1",
            3: "org_kde_kwin_dpms_manager",
            4: "wl_output",
        }
        self.bound, self.controls, self.notifications = {}, {}, {}

    def send(self, sender, opcode, body=b""):
        self.writer.write(struct.pack("=II", sender, (8 + len(body)) << 16 | opcode) + body)

    def announce(self, name, interface):
        self.offered[name], text = interface, interface.encode() + b"\0"
        version = self.versions.get(interface, 1)
        self.send(
            self.registry, 0, struct.pack(f"=II{(len(text) + 3) // 4 * 4}sI", name, len(text), text, version)
        )

    def set_mode(self, output, mode):
        self.send(self.controls[output], MODE, struct.pack("=I", mode))

    async def serve(self, reader, writer):
        self.writer = writer
        with (
            contextlib.closing(self.writer),
            contextlib.suppress(asyncio.IncompleteReadError, ConnectionError),
        ):
            while True:
                target, word = struct.unpack("=II", await reader.readexactly(8))
                body = await reader.readexactly((word >> 16) - 8)
                self.answer(target, word & 0xFFFF, struct.unpack(f"={len(body) // 4}I", body))

    def answer(self, target, opcode, words):
        if (target, opcode) == (1, 0):
            self.send(words[0], 0, bytes(4))
        elif target == 1:
            self.registry = words[0]
            for name, interface in self.offered.items():
                self.announce(name, interface)
        elif target == self.registry:
            self.bound[words[-1]] = words[0]
            if words[0] == 2:
                self.bound_version = words[-2]
        elif self.bound.get(target) == 2 and opcode == 2:
            self.input_notification = words[0]
        elif self.bound.get(target) == 2:
            self.notifications[words[1]] = words[0]
        elif self.bound.get(target) == 3:
            self.controls[self.bound[words[1]]] = words[0]
            self.send(words[0], SUPPORTED, struct.pack("=I", 1))
            self.set_mode(self.bound[words[1]], ON)


@contextlib.asynccontextmanager
async def fake_kwin(notifier_version=1):
    kwin = Kwin(notifier_version)
    os.environ["WAYLAND_DISPLAY"] = "wl"
    async with await asyncio.start_unix_server(kwin.serve, f"{os.environ['XDG_RUNTIME_DIR']}/wl"):
        yield kwin


async def test_the_screen_is_off_only_while_every_monitor_is():
    async with fake_kwin() as kwin, watching(ScreenOff()) as told:
        await told.away(False)
        kwin.set_mode(4, OFF)
        await told.away()
        kwin.announce(5, "wl_output")
        await told.away(False)
        kwin.send(kwin.registry, 1, struct.pack("=I", 5))
        await told.away()
        kwin.writer.close()
        await told.unseen("compositor was lost")


async def test_a_compositor_that_dies_ends_idle():
    async with fake_kwin() as kwin, watching(Idle(90)) as told:
        notification = await until(lambda: kwin.notifications.get(90_000))
        kwin.send(notification, 0)
        await told.away()
        kwin.writer.close()
        await told.unseen("compositor was lost")


@pytest.mark.parametrize("version", [1, 2, 3])
async def test_a_touch_is_heard_under_an_inhibitor_where_the_compositor_can_tell(version):
    async with fake_kwin(version) as kwin, watching(Idle(90)) as told:
        notification = await until(lambda: kwin.notifications.get(90_000))
        assert kwin.bound_version == min(version, 2)
        kwin.send(notification, 0)
        await told.away()
        if version > 1:
            notification = await until(lambda: kwin.input_notification)
            kwin.send(notification, 0)
        kwin.send(notification, 1)
        await told.away(False)
        assert 1 not in kwin.notifications  # it did not take a probe
        assert bool(kwin.input_notification) == (version > 1)
