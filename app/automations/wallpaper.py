"""Follows the wallpaper: a new one replaces the palette and leaves the rest of the scene."""

import asyncio
import os
from pathlib import Path
from typing import TYPE_CHECKING

from app.colour.space import to_hex, to_light, with_peak
from app.desktop.pictures import Picture, picture_of
from app.desktop.wallpaper import Wallpaper, current_wallpaper, follow_wallpaper
from app.engine.policy import Cause
from app.errors import BadInput, HoldlightError
from app.lighting.device import to_text
from app.lighting.scene import Source
from app.storage.settings import WallpaperSettings

if TYPE_CHECKING:
    from app.service.service import Service

SEEN = "wallpaper"
UNREADABLE = "unreadable"
NEAR_BLACK = 0.005


class WallpaperFollower:
    def __init__(self, service: "Service") -> None:
        self._service = service
        self.wallpaper: Wallpaper | None = None
        self.picture: Picture | None = None
        self.problem = ""
        self._news = asyncio.Event()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(
                follow_wallpaper(self._changed, *_named(self._service.settings.value.wallpaper))
            )
            reading = None
            while await self._news.wait():
                self._news.clear()
                if reading:
                    reading.cancel()  # the last of several quick changes wins
                if self.wallpaper:
                    reading = group.create_task(self._take_in(self.wallpaper))

    def look_again(self) -> None:
        self._news.set()

    @property
    def stamp(self) -> str:
        """Tells the wallpaper that is up from any other."""
        return (
            _stamp(self.wallpaper, self.picture)
            if self.wallpaper and self.picture
            else UNREADABLE * bool(self.problem)
        )

    async def read_now(self) -> tuple[Picture, Source]:
        wallpaper = await current_wallpaper(*_named(self._service.settings.value.wallpaper))
        picture = await self._read(wallpaper)
        self._service.journal.remember(SEEN, _stamp(wallpaper, picture))
        return picture, _source(wallpaper)

    def _changed(self, wallpaper: Wallpaper) -> None:
        self.wallpaper = wallpaper
        self._news.set()

    async def _read(self, wallpaper: Wallpaper) -> Picture:
        if wallpaper.path:
            return await picture_of(wallpaper.path, self._service.places.cache)
        if wallpaper.colour:
            return Picture((_at_full_brightness(wallpaper.colour),), b"")
        raise BadInput(wallpaper.problem)

    async def _take_in(self, wallpaper: Wallpaper) -> None:
        service, log = self._service, self._service.automations.log
        try:
            self.picture, self.problem = await self._read(wallpaper), ""
            log.set_status("wallpaper", wallpaper.live, f"{wallpaper.source}: {_source(wallpaper).name}")
            followed = self._follow(wallpaper, self.picture)
        except HoldlightError as problem:
            self.picture, self.problem = None, str(problem)
            log.set_status("wallpaper", False, self.problem)
            if wallpaper.path:
                log.fired("wallpaper", f"Kept the last palette. {problem}")
            with service.journal.best_effort():
                service.journal.remember(SEEN, service.journal.recall(SEEN, str, "") or UNREADABLE)
            return
        if followed:
            await service.engine.settled()
            log.fired("wallpaper", f"{_source(wallpaper).name}: {service.report.summary}")

    def _follow(self, wallpaper: Wallpaper, picture: Picture) -> bool:
        service = self._service
        seen, stamp = service.journal.recall(SEEN, str, ""), _stamp(wallpaper, picture)
        if stamp == seen or not service.engine.admits(Cause.AUTOMATIC):
            return False
        # With none on record, this wallpaper may be older than the colours that the owner chose.
        follows = bool(seen and service.scenes.current and service.settings.value.wallpaper.follow)
        if follows:
            scene = service.scenes.scene.with_palette(picture.palette, _source(wallpaper))
            service.scenes.declare(scene, "the wallpaper", cause=Cause.AUTOMATIC)
        service.journal.remember(SEEN, stamp)
        return follows


def _named(settings: WallpaperSettings) -> tuple[Path | None, str]:
    path = os.path.expanduser(settings.path)  # noqa: PTH111 - Path's raises on "~Pictures"
    return Path(path) if path else None, settings.monitor


def _source(wallpaper: Wallpaper) -> Source:
    return Source(
        "wallpaper", to_text(os.fsencode(wallpaper.path.name)) if wallpaper.path else "a plain colour"
    )


def _stamp(wallpaper: Wallpaper, picture: Picture) -> str:
    return ascii((str(wallpaper.path), picture.palette))


def _at_full_brightness(colour: str) -> str:
    light = to_light(colour)
    return to_hex(with_peak(light, 1)) if max(light) > NEAR_BLACK else "#ffffff"
