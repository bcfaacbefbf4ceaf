"""The service: the one owner of the scene and the one door to the lights."""

import asyncio
import time
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from msgspec.structs import replace

from app.errors import BadInput
from app.lighting.change import Change, changed
from app.lighting.report import Report
from app.lighting.rig import Rig
from app.service.answers import answer
from app.service.lane import Order
from app.service.lights import Lights
from app.service.patterns import Patterns
from app.service.reporter import Reporter
from app.service.requests import Reply, Request
from app.service.rig_editor import RigEditor
from app.service.scenes import SceneKeeper
from app.service.tasks import Tasks
from app.storage.database import Database
from app.storage.documents import Document
from app.storage.journal import Journal
from app.storage.places import Places
from app.storage.settings import Settings, parse_server

if TYPE_CHECKING:
    from app.service.automations.group import Automations
    from app.service.demo import Demo


class Service:
    def __init__(self, places: Places, server: str = "", resident: bool = False) -> None:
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
            self.lights = Lights(self.journal, rig, resident, self.changed)
            self.scenes = SceneKeeper(self.lights)
        except BaseException:
            self.journal.database.close()
            raise
        self.rig_editor = RigEditor(self.lights)
        self.patterns = Patterns(self.lights)
        self._reporter = Reporter(self.lights)

    @cached_property
    def automations(self) -> "Automations":
        from app.service.automations.group import Automations  # a single command seldom needs them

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
        if self.lights.look.patterns:
            self.patterns.clear(list(self.lights.look.patterns))
            await self.lights.settled()
        self._subscribers.clear()
        await self.tasks.close()
        self.lights.close()
        if self.resident:
            await self.automations.close()
        if self.demo:
            await self.demo.stop()
        await asyncio.sleep(0)  # lets the sockets finish closing
        self.journal.database.close()

    async def ask(self, request: Request) -> Reply:
        return await answer(self, request)

    @property
    def report(self) -> Report:
        """From the latest readback, without asking OpenRGB."""
        if self._report is None:
            lights, connection = self.lights, self.lights.connection
            zones = self._reporter.zones()
            link = connection.link if lights.listed else None
            notes = (self.settings.problem, lights.rig.problem, lights.unsaved, self.journal.problem)
            self._report = Report(
                scene=self.scenes.scene,
                revision=self.scenes.current.number if self.scenes.current else None,
                zones=zones,
                server=f"{connection.host}:{connection.port}",
                protocol=link.protocol if link else None,
                problem="" if link else connection.problem,
                waiting=lights.expecting_devices,
                last_read=self._reporter.last_read,
                paused=lights.paused,
                demo=self.places.demo,
                overlay="Off while locked"
                if lights.look.dark
                else "Night hours"
                if lights.look.night
                else "",
                unreadable=len(connection.unreadable),
                questions=tuple(lights.questions.values()),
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
        self.lights.watched = watched
        self.changed()

    def preview(self, change: Change | None) -> None:
        """Shows a slider's value on the devices that are free to write, without declaring it."""
        scene = self.scenes.scene
        with self.lights.retargeting():
            self.lights.set_look(preview=changed(scene, change, (), scene.source) if change else None)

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
        wanted = (night.brightness, night.warmth) if night.covers(datetime.now().time()) else None
        if wanted == self.lights.look.night or (self.lights.paused and self.lights.listed):
            return False
        with self.lights.retargeting(Order(automatic=True, new_scene=True)):
            self.lights.set_look(night=wanted)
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
        lights, now = self.lights, self.settings.value
        lights.fades = self.resident and now.lights.fades
        if self.address != (lights.connection.host, lights.connection.port):
            lights.aim_at(*self.address)
            self.tasks.start("connection", lights.connection.run())
        if before and self.resident:
            if replace(before.wallpaper, follow=now.wallpaper.follow) != now.wallpaper:
                self.automations.restart_wallpaper()
            self.automations.catch_up()
        self.changed()
