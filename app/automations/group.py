"""Starts the automations, and keeps them in step with the files that people edit."""

import asyncio
from typing import TYPE_CHECKING

from app.automations.drift import DriftWatch
from app.automations.log import AutomationLog
from app.automations.night import NightWatch
from app.automations.power import PowerWatch
from app.automations.wallpaper import WallpaperFollower
from app.desktop.files import watch_files
from app.desktop.notifications import Notifier, native_notifier
from app.engine.schedule import Schedule

if TYPE_CHECKING:
    from app.service.service import Service

SAVE_SECONDS = 0.1  # an editor may still be writing


class Automations:
    def __init__(self, service: "Service") -> None:
        self._service = service
        self.log = AutomationLog(service.journal, service.changed)
        self.wallpaper = WallpaperFollower(service)
        self.power = PowerWatch(service)
        self.drift = DriftWatch(service)
        self.night = NightWatch(service)
        self._schedule = Schedule(service.engine)

    def start(self, fallback_notifier: Notifier | None = None) -> None:
        service = self._service
        self.drift.notifier = self.drift.notifier or native_notifier() or fallback_notifier
        service.subscribe(self._report_changed)
        service.tasks.start("drift", self.drift.run())
        service.tasks.start("night", self.night.run())
        service.tasks.start("schedule", self._schedule.run())
        service.tasks.start("power", self.power.run())
        self.restart_wallpaper()
        self.drift.look_again()
        edited = [service.places.settings, service.places.rig]
        service.tasks.start("files", watch_files(edited, self._file_saved))

    def restart_wallpaper(self) -> None:
        self._service.tasks.start("wallpaper", self.wallpaper.run())

    def catch_up(self) -> None:
        """After a pause or a change of settings."""
        self.power.update_darkness()
        for automation in (self.wallpaper, self.drift, self.night):
            automation.look_again()

    async def close(self) -> None:
        if self.drift.notifier:
            await self.drift.notifier.close()

    def _report_changed(self) -> None:
        self.drift.look_again()
        self._schedule.look_again()

    def _file_saved(self) -> None:
        self._service.tasks.start("reload", self._reload())

    async def _reload(self) -> None:
        await asyncio.sleep(SAVE_SECONDS)
        self._service.reload_files()
