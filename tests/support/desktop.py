"""Desktop parts for tests, all on the private bus and screen: a fake logind and a real dunst."""

import asyncio
import contextlib
import os
import re
import select
import subprocess

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from tests.support.system import need, running, until

LOGIND = "org.freedesktop.login1"
MANAGER = ("/org/freedesktop/login1", f"{LOGIND}.Manager")
SESSION = "/org/freedesktop/login1/session/_32"


@contextlib.asynccontextmanager
async def background(coroutine):
    """Runs it for the length of the block. If it failed, so does the block."""
    task = asyncio.create_task(coroutine)
    try:
        yield task
    finally:
        task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await task


async def command(*words):
    """What a program printed, without holding up the loop."""
    words = [need(words[0]), *map(str, words[1:])]
    return await asyncio.to_thread(subprocess.check_output, words, text=True)


@contextlib.asynccontextmanager
async def on_bus(name=None, **methods):
    """A connection that owns `name`. A method takes the arguments and gives (signature, *values)."""
    bus = await MessageBus(negotiate_unix_fd=True).connect()

    def answer(call):
        if call.message_type is MessageType.METHOD_CALL and call.member in methods:
            signature, *values = methods[call.member](*call.body)
            if signature == "h":
                return Message.new_method_return(call, "h", [0], unix_fds=values)
            return Message.new_method_return(call, signature, values)
        return None

    try:
        bus.add_message_handler(answer)
        if name:
            await bus.request_name(name)
        yield bus
    finally:
        bus.disconnect()
        await bus.wait_for_disconnect()


async def emit(bus, path, interface, member, signature="", *values):
    await bus.send(Message.new_signal(path, interface, member, signature, list(values)))


async def is_on_bus(name):
    daemon = "org.freedesktop.DBus"
    async with on_bus() as bus:
        call = Message(daemon, "/org/freedesktop/DBus", daemon, "NameHasOwner", signature="s", body=[name])
        return (await bus.call(call)).body[0]


class Logind:
    """Each of sleep, wake, lock and unlock first waits until a program is listening."""

    def __init__(self):
        self.bus = None
        self.locked = False
        self._listened_to = False
        self._pipes = []
        self._unsent = []

    @property
    def inhibited(self):
        """Whether a program holds a delay inhibitor: a pipe whose other end is still open."""
        return bool(self._pipes) and len(select.select(self._pipes, [], [], 0)[0]) < len(self._pipes)

    async def sleep(self):
        """Returns when the computer would go to sleep: once every inhibitor has been let go."""
        await self._emit(*MANAGER, "PrepareForSleep", "b", True)
        await until(lambda: not self.inhibited)

    async def wake(self):
        await self._emit(*MANAGER, "PrepareForSleep", "b", False)

    async def lock(self, locked=True, session=SESSION):
        change = (f"{LOGIND}.Session", {"LockedHint": Variant("b", locked)}, [])
        await self._emit(session, "org.freedesktop.DBus.Properties", "PropertiesChanged", "sa{sv}as", *change)
        if session == SESSION:
            self.locked = locked

    async def unlock(self):
        await self.lock(False)

    async def _emit(self, *signal):
        await until(lambda: self._listened_to)
        await emit(self.bus, *signal)

    def _inhibit(self, what, who, why, mode):
        assert (what, mode) == ("sleep", "delay")
        ours, theirs = os.pipe()
        self._pipes.append(ours)
        asyncio.get_running_loop().call_later(0.05, self._close_sent, theirs)
        self._unsent.append(theirs)
        return "h", theirs

    def _close_sent(self, descriptor):
        if descriptor in self._unsent:
            self._unsent.remove(descriptor)
            os.close(descriptor)

    def _get(self, interface, name):
        assert name == "LockedHint"
        self._listened_to = True
        return "v", Variant("b", self.locked)


@contextlib.asynccontextmanager
async def fake_logind():
    """Needs the `bus` fixture. It answers from the test's loop, so do not block that."""
    logind = Logind()
    methods = {"Inhibit": logind._inhibit, "GetSession": lambda _: ("o", SESSION), "Get": logind._get}
    try:
        async with on_bus(LOGIND, **methods) as logind.bus:
            yield logind
    finally:
        while logind._unsent:
            os.close(logind._unsent.pop())
        for pipe in logind._pipes:
            os.close(pipe)


DUNSTRC = """[global]
origin = top-left
offset = 0x0
width = 420
markup = full
stack_duplicates = false
dmenu = {menu}
mouse_left_click = context
mouse_right_click = close_current
"""
# dunst draws no buttons: a click opens a menu program, and this one picks the line that the test chose.
MENU = """#!/bin/sh
tee "$0.offered" | grep -F -- "#$(cat "$0.choice") ("
"""


class Dunst:
    def __init__(self, folder):
        self.menu = folder / "dunst-menu"
        self.log = folder / "dunst.log"

    @property
    def received(self):
        """Each notification and update so far: dicts of `id`, `summary` and `body` (as sent: markup)."""
        pattern = r"(?s)\tsummary: '(?P<summary>.*?)'\n\tbody: '(?P<body>.*?)'\n\ticon.*?\tid: (?P<id>\d+)"
        return [found.groupdict() for found in re.finditer(pattern, self.log.read_text())]

    async def showing(self):
        """How many notifications are on the screen."""
        return int(await command("dunstctl", "count", "displayed"))

    async def click(self, label):
        """Clicks the notification with the pointer and picks this action. Fails if it is not offered."""
        offered = self.menu.with_suffix(".offered")
        offered.write_text("")
        self.menu.with_suffix(".choice").write_text(label)
        await self._press(1)
        assert f"#{label} (" in await until(offered.read_text)

    async def dismiss(self):
        await self._press(3)
        await until(self.is_clear)

    async def is_clear(self):
        return not await self.showing()

    async def _press(self, button):
        await command("xdotool", "search", "--sync", "--onlyvisible", "--class", "Dunst")
        await command("xdotool", "mousemove", 100, 15, "click", button)


@contextlib.asynccontextmanager
async def real_dunst(folder):
    """Needs the `bus` and `screen` fixtures."""
    need("dunst", "dunstctl", "xdotool", "stdbuf")
    dunst = Dunst(folder)
    dunst.menu.write_text(MENU)
    dunst.menu.chmod(0o755)
    config = folder / "dunstrc"
    config.write_text(DUNSTRC.format(menu=dunst.menu))
    with (
        dunst.log.open("w") as log,
        running("stdbuf", "-oL", "dunst", "-print", "-config", config, stdout=log),
    ):
        await until(lambda: is_on_bus("org.freedesktop.Notifications"))
        yield dunst
