"""The service: the one owner of the scene and the one door to the lights."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from app.desktop.places import Places
from app.engine.clock import Clock
from app.engine.engine import Engine
from app.engine.patterns import Patterns
from app.engine.policy import Cause
from app.engine.reporter import Reporter
from app.engine.scenes import SceneKeeper
from app.errors import BadInput
from app.lighting.change import Change, changed
from app.lighting.report import Report
from app.lighting.rig import Rig
from app.service.answers import answer
from app.service.requests import Reply, Request
from app.service.rig_editor import RigEditor
from app.storage.database import Database
from app.storage.documents import Document
from app.storage.journal import Journal
from app.storage.settings import Settings, parse_server
from app.tasks import Tasks

if TYPE_CHECKING:
    from app.automations.group import Automations
    from app.service.demo import Demo

TIDYING_SECONDS = 5


class Service:
    def __init__(
        self, places: Places, server: str = "", resident: bool = False, clock: Clock | None = None
    ) -> None:
        """`server` overrides the settings. A resident service keeps running; start its automations."""
        self.places, self.resident, self.named_server = places, resident, server
        self.demo: Demo | None = None
        self.on_launch: Callable[[bool], bool] = lambda tray: False
        self._subscribers: list[Callable[[], None]] = []
        self._report: Report | None = None
        self._publishing = False
        self.tasks = Tasks(self.changed)
        self.journal = Journal(Database(places.database))
        try:
            self.settings = Document(places.settings, Settings, self.journal, strict=not resident)
            rig = Document(places.rig, Rig, self.journal, strict=not resident)
            self.engine = Engine(self.journal, rig, clock or Clock(), resident, self.changed)
            self.scenes = SceneKeeper(self.engine)
        except BaseException:
            self.journal.database.close()
            raise
        self.rig_editor = RigEditor(self.engine)
        self.patterns = Patterns(self.engine)
        self._reporter = Reporter(self.engine)

    @cached_property
    def automations(self) -> "Automations":
        from app.automations.group import Automations  # a single command seldom needs them

        return Automations(self)

    async def __aenter__(self) -> Self:
        try:
            if self.places.demo:
                from app.service.demo import Demo

                self.demo = Demo(self)
                await self.demo.start()
            self._take_in_settings()
            self.update_night()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._subscribers.clear()
        await self.tasks.close(keeping="connection")
        await self._leave_nothing_half_done()
        await self.tasks.close()
        self.engine.close()
        if self.resident:
            await self.automations.close()
        if self.demo:
            await self.demo.stop()
        await asyncio.sleep(0)  # lets the sockets finish closing
        self.journal.database.close()

    async def _leave_nothing_half_done(self) -> None:
        self.patterns.clear(list(self.engine.look.patterns))
        with contextlib.suppress(TimeoutError):  # what is left of a pattern is put back at the next start
            async with asyncio.timeout(TIDYING_SECONDS):
                await self.engine.finish()

    async def ask(self, request: Request) -> Reply:
        return await answer(self, request)

    @property
    def report(self) -> Report:
        """From the latest readback, without asking OpenRGB."""
        if self._report is None:
            engine, roster = self.engine, self.engine.roster
            connection = roster.connection
            zones = self._reporter.zones()
            link = connection.link if roster.listed else None
            notes = (self.settings.problem, engine.rig.problem, roster.unsaved, self.journal.problem)
            self._report = Report(
                scene=self.scenes.scene,
                revision=self.scenes.current.number if self.scenes.current else None,
                zones=zones,
                server=":".join(map(str, connection.address)),
                protocol=link.protocol if link else None,
                problem="" if link else connection.problem,
                waiting=roster.expecting_devices,
                last_read=self._reporter.last_read,
                paused=engine.paused,
                demo=self.places.demo,
                overlay="Off while locked"
                if engine.look.absence
                else "Night hours"
                if engine.look.night
                else "",
                unreadable=len(connection.unreadable),
                questions=tuple(roster.questions.values()),
                notes=(*filter(None, notes), *connection.unreadable, *self.tasks.failures.values()),
            )
        return self._report

    @property
    def snoozed(self) -> bool:
        return time.time() < self.journal.recall("snoozed_until", float, 0.0)

    def subscribe(self, callback: Callable[[], None]) -> None:
        """Called, at most once in a turn of the loop, after anything in the report may have changed."""
        self._subscribers.append(callback)

    def changed(self) -> None:
        self._report = None
        if self._subscribers and not self._publishing:
            self._publishing = True
            asyncio.get_running_loop().call_soon(self._publish)

    def _publish(self) -> None:
        self._publishing = False
        for callback in self._subscribers:
            callback()

    def set_watched(self, watched: bool) -> None:
        self.engine.watched = watched
        self.changed()

    def preview(self, change: Change | None) -> None:
        """Shows a slider's value on the devices that are free to write, without declaring it."""
        scene = self.scenes.scene
        if change:
            self.engine.overlay(Cause.PREVIEW, preview=changed(scene, change, (), scene.source))
        else:
            self.engine.overlay(Cause.RETURN, preview=None)

    def set_setting(self, section: str, **values: Any) -> None:
        self.reload_files()
        before = self.settings.value
        self.settings.edit(lambda old: replace(old, **{section: replace(getattr(old, section), **values)}))
        if "server" in values:
            self.named_server = ""
        self._take_in_settings(before)

    def reload_files(self) -> None:
        before = self.settings.value
        if self.settings.reload():
            self._take_in_settings(before)
        self.rig_editor.reload()

    def update_night(self) -> bool:
        """Returns whether night began or ended."""
        night = self.settings.value.night
        wanted = (night.brightness, night.warmth) if night.covers(self.engine.clock.now().time()) else None
        if wanted == self.engine.look.night:
            return False
        if self.engine.roster.listed:
            return self.engine.overlay(Cause.AUTOMATIC, night=wanted)
        self.engine.set_look(night=wanted)  # each device gets it as it arrives
        return True

    @property
    def address(self) -> tuple[str, int]:
        if self.demo:
            return "127.0.0.1", self.demo.simulator.port
        return parse_server(self.named_server or self.settings.value.lights.server)

    def check_server(self, named: str) -> None:
        if named and not self.demo and parse_server(named) != self.address:
            raise BadInput(
                f"Holdlight is running with the server {self.report.server}, not {named}. Quit it first."
            )

    def _take_in_settings(self, before: Settings | None = None) -> None:
        roster, now = self.engine.roster, self.settings.value
        self.engine.fades = self.resident and now.lights.fades
        if self.address != roster.connection.address:
            roster.aim_at(self.address)
            self.tasks.start("connection", roster.connection.run())
        if before and self.resident:
            if replace(before.wallpaper, follow=now.wallpaper.follow) != now.wallpaper:
                self.automations.restart_wallpaper()
            self.automations.catch_up()
        self.changed()
