"""Idle and screen power, from a real X server and from stand-ins on a real bus."""

import contextlib
import ctypes.util
import os
import subprocess
import sys
import time

import pytest
from dbus_fast import Variant

from app.desktop.idle import inhibitors, mutter, polling, watch
from app.desktop.idle.signs import Idle, ScreenOff, Seen
from tests.support.away import watching
from tests.support.desktop import background, command, emit, on_bus
from tests.support.system import need, running, until, virtual_screen

SECONDS = 0.2
# Xlib's own calls, as a player and a screen blanker make them.
XLIB = """
import ctypes, sys
x11, xss = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXss.so.1")
x11.XOpenDisplay.restype = ctypes.c_void_p
display = ctypes.c_void_p(x11.XOpenDisplay(None))
{}
x11.XSync(display, 0)
print(flush=True)
sys.stdin.read()
"""


@contextlib.contextmanager
def x_client(call):
    if not ctypes.util.find_library("Xss"):
        pytest.skip("needs libXss")
    with running(
        sys.executable, "-S", "-c", XLIB.format(call), stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as client:
        assert client.stdout.readline()
        yield


async def touch():
    await command("xdotool", "mousemove_relative", 1, 1)


async def test_x11_idle_ends_with_a_touch_and_waits_for_a_suspended_screen_saver(screen):
    async with watching(Idle(SECONDS)) as told:
        await told.away()
        assert told[-1].mechanism == "X11's idle timer"
        with x_client("xss.XScreenSaverSuspend(display, 1)"):
            await touch()
            await told.stays_present(2 * SECONDS)
            ended = time.monotonic()
        await told.away()
        assert time.monotonic() - ended > SECONDS - 0.01
        told.clear()
        await touch()
        await until(lambda: told and not told[0].away, 5)


async def test_x11_blanking_is_a_screen_that_is_off_and_a_lost_server_is_unseen(home):
    need("xdotool")
    with contextlib.ExitStack() as server:
        os.environ["DISPLAY"] = server.enter_context(virtual_screen())
        async with watching(ScreenOff()) as screen, watching(Idle(float("inf"))) as never:
            await screen.away(False)
            with x_client("x11.XActivateScreenSaver(display)"):
                await screen.away()
            await touch()
            await screen.away(False)
            await never.away(False)
            server.close()
            await screen.unseen("X server was lost")
            await never.unseen("X server was lost")


@pytest.mark.parametrize(
    "keeper, method, asked",
    [
        (inhibitors.GNOME, "IsInhibited", (8,)),
        (inhibitors.PLASMA, "HasInhibition", (4,)),
        (inhibitors.FREEDESKTOP, "HasInhibit", ()),
        (inhibitors.LOGIND, "Get", (inhibitors.LOGIND.interface, "BlockInhibited")),
    ],
)
async def test_an_inhibitor_holds_idle_off_and_idle_counts_from_its_end(bus, keeper, method, asked):
    def answer(*arguments):
        assert arguments == asked
        return ("v", Variant("s", "sleep:idle" if held else "sleep")) if method == "Get" else ("b", held)

    held = True
    async with (
        fake_mutter() as shell,
        on_bus(keeper.name, **{method: answer}) as keeping,
        watching(Idle(SECONDS)) as told,
    ):
        await shell.go_idle()
        await told.stays_present(2 * SECONDS)
        held, ended = False, time.monotonic()
        await emit(keeping, keeper.path, keeper.interface, "Changed")
        await told.away()
        assert time.monotonic() - ended >= SECONDS
        held = True
        await emit(keeping, keeper.path, keeper.interface, "Changed")
        await told.away(False)


class Mutter:
    def __init__(self):
        self.idle_milliseconds, self.watches = 0, []

    def add_watch(self, milliseconds=None):
        self.watches.append(milliseconds)
        return "u", len(self.watches)

    async def go_idle(self, and_touch=False):
        await until(lambda: self.watches)
        self.idle_milliseconds = 0 if and_touch else self.watches[0]
        await self.fire(1)

    async def fire(self, watch):
        await emit(self.bus, mutter.IDLE.path, mutter.IDLE.interface, "WatchFired", "u", watch)


@contextlib.asynccontextmanager
async def fake_mutter():
    shell = Mutter()
    async with on_bus(
        mutter.IDLE.name,
        AddIdleWatch=shell.add_watch,
        AddUserActiveWatch=shell.add_watch,
        GetIdletime=lambda: ("t", shell.idle_milliseconds),
    ) as shell.bus:
        yield shell


async def test_gnome_may_start_late_miss_a_touch_and_stop(bus, monkeypatch):
    monkeypatch.setattr(watch, "RETRY_SECONDS", 0.05)
    async with watching(Idle(90)) as told:
        await told.unseen("Neither DISPLAY nor WAYLAND_DISPLAY is set. GNOME Shell is not running.")
        async with fake_mutter() as shell:
            await shell.go_idle(and_touch=True)
            await until(lambda: shell.watches == [90_000, None])
            await told.stays_present(2 * SECONDS)
            await shell.go_idle()
            await told.away()
            await shell.fire(3)
            await told.away(False)
            await shell.go_idle()
            await told.away()
        await told.unseen("GNOME Shell")


async def test_a_wayland_session_is_never_judged_by_its_x_server(screen):
    os.environ["WAYLAND_DISPLAY"] = "wayland-7"
    async with watching(Idle(0.001)) as told:
        await told.unseen("wayland-7 cannot be opened")
    assert not any(isinstance(news, Seen) for news in told)


async def test_a_system_that_must_be_asked_is_asked_about_holds_before_the_lights_go(monkeypatch):
    monkeypatch.setattr(polling, "AWAY_SECONDS", 0.01)
    touched, said = time.monotonic(), []
    asking = polling.watch_idle(
        "asked",
        SECONDS,
        idle_seconds=lambda: time.monotonic() - touched,
        is_held=lambda: time.monotonic() - touched >= SECONDS,
        hold=said.append,
        tell=said.append,
    )
    async with background(asking):
        await until(lambda: Seen("asked", away=True) in said)
        assert said[said.index(Seen("asked", away=True)) - 1] is True
        touched = time.monotonic()
        await until(lambda: said[-1] == Seen("asked", away=False))
