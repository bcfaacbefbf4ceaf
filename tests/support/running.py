"""A service that tests know only by its facade, on a desktop that they can make speak."""

import asyncio
import contextlib

from app.automations.hotkeys import Hotkeys
from app.desktop import session
from app.desktop.session import Session
from app.desktop.wallpaper import Wallpaper
from app.lighting.report import State
from app.service.requests import Apply, ChangeSettings, Doctor, Status
from app.service.role import Role
from app.service.service import Service
from tests.support.system import until


class Notices:
    """A notifier that keeps what it was asked to show."""

    def __init__(self):
        self.shown, self.visible = [], False

    async def show(self, title, body, actions):
        self.shown.append((title, body))
        self.actions, self.visible = actions, True

    async def withdraw(self):
        self.visible = False

    async def close(self):
        await self.withdraw()


class Running:
    def __init__(self, service, clock):
        self._service, self._clock = service, clock
        self.on_battery, self._wallpaper, self._on_wallpaper = False, None, None
        self.ask, self.subscribe, self.notices = service.ask, service.subscribe, Notices()

    @property
    def snapshot(self):
        return self._service.snapshot

    @property
    def report(self):
        return self.snapshot.report

    def job(self, key):
        return next(job for job in self.snapshot.automations if job.key == key)

    def press(self, shortcut):
        self._service._automations.the(Hotkeys).presses.put_nowait(shortcut)

    async def check(self, name):
        return next(check for check in (await self.ask(Doctor())).checks if check.name == name)

    async def set(self, section, **values):
        await self.ask(ChangeSettings(section, values))

    async def settled(self):
        async def at_rest():
            return not (await self.ask(Status())).report.in_state(State.APPLYING)

        await until(at_rest)

    async def let_pass(self, seconds):
        """Whatever would happen by itself in this time has happened afterwards. It needs a movable clock."""
        for _ in range(4):  # in steps, as one timer may set the next
            await self._clock.move(seconds / 4)
            await self.settled()

    async def start(self):
        """The real desktop is listened to as well."""

        async def watch_power(on_event, on_status):
            self.power = on_event
            await session.watch_power(on_event, on_status)

        async def follow_wallpaper(on_change, named, monitor):
            self._on_wallpaper = on_change
            await session.follow_wallpaper(on_change, named, monitor)

        async def current_wallpaper(named, monitor):
            return self._wallpaper or await session.current_wallpaper(named, monitor)

        desktop = Session(
            self.notices,
            on_battery=lambda: self.on_battery,
            watch_power=watch_power,
            follow_wallpaper=follow_wallpaper,
            current_wallpaper=current_wallpaper,
        )
        await self._service.start(desktop)

    async def follow_wallpaper(self, colour):
        """Puts a plain one up, and chooses the Wallpaper scene."""
        self._wallpaper = Wallpaper(source="the test", colour=colour)
        await until(lambda: self._on_wallpaper)
        self._on_wallpaper(self._wallpaper)
        return await self.ask(Apply(scene="Wallpaper"))

    async def put_up_wallpaper(self, colour, followed=True):
        """A plain one. Returns once it has been followed, or else seen."""
        await until(lambda: self.snapshot.wallpaper.picture or self.snapshot.wallpaper.problem)
        before = self.job("wallpaper").last_fired
        self._wallpaper = Wallpaper(source="the test", colour=colour)
        self._on_wallpaper(self._wallpaper)
        if not followed:
            await until(lambda: (picture := self.snapshot.wallpaper.picture) and picture.palette == (colour,))
            await self.settled()
            return
        async with asyncio.timeout(10):
            while self.job("wallpaper").last_fired == before:
                await asyncio.sleep(0.001)
                if self._clock:  # an old server gets a rest after each write to flash memory
                    await self._clock.move(1)


@contextlib.asynccontextmanager
async def running_service(places, server="", resident=True, fades=False, clock=None):
    async with Service(places, server, Role.WATCH if resident else Role.COMMAND, clock) as service:
        running = Running(service, clock)
        if resident:
            await running.set("lights", fades=fades)
            await running.start()
        else:
            await running.ask(Status())
        yield running
