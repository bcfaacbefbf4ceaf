"""Follows the wallpaper, for the scenes that want that."""

import asyncio
import os
from pathlib import Path
from typing import TYPE_CHECKING

from app.automations.base import Kind, Means
from app.automations.follower import Follower, Reading, at_full_brightness
from app.automations.job import Job
from app.desktop.pictures import picture_of, readable_name
from app.desktop.session import Session
from app.errors import BadInput, HoldlightError
from app.lighting.scene import Feed, Palette, Source

if TYPE_CHECKING:  # every command loads this module, and few need a desktop
    from app.desktop.wallpaper import Wallpaper

HOLDS = "The scene in force does not follow it; the Wallpaper scene does."


class WallpaperFollower(Follower):
    kind, feed, author = Kind.WALLPAPER, Feed.WALLPAPER, "the wallpaper"

    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self._wallpaper: Wallpaper | None = None
        self._news = asyncio.Event()
        self._session = Session()

    @property
    def allowed(self) -> bool:
        return self.settings.wallpaper.follow

    async def run(self, session: Session) -> None:
        self._session = session
        async with asyncio.TaskGroup() as group:
            named = self._named()
            following = group.create_task(session.follow_wallpaper(self._changed, *named))
            taking_in = None
            while await self._news.wait():
                self._news.clear()
                if taking_in:
                    taking_in.cancel()  # the last of several quick changes wins
                if named != self._named():
                    named, self._wallpaper = self._named(), None
                    following.cancel()
                    following = group.create_task(session.follow_wallpaper(self._changed, *named))
                if self._wallpaper:
                    taking_in = group.create_task(self._take_in(self._wallpaper))

    def reconsider(self) -> None:
        self._news.set()

    def jobs(self) -> list[Job]:
        wanted = self.settings.wallpaper
        job = Job(
            self.kind,
            "Wallpaper",
            on=wanted.follow,
            chosen=bool(wanted.path),
            live=self.live,
            detail=self.detail if self.followed or not self.live else f"{self.detail}. {HOLDS}",
            fix="Name a picture or folder under Settings, Wallpaper, or turn following off.",
        )
        return [job]

    async def read_now(self) -> Reading:
        return await self._read(await self._session.current_wallpaper(*self._named()))

    def _named(self) -> tuple[Path | None, str]:
        wanted = self.settings.wallpaper
        path = os.path.expanduser(wanted.path)  # noqa: PTH111 - Path's raises on "~Pictures"
        return Path(path) if path else None, wanted.monitor

    def _changed(self, wallpaper: "Wallpaper") -> None:
        self._wallpaper = wallpaper
        self._news.set()

    async def _read(self, wallpaper: "Wallpaper") -> Reading:
        if wallpaper.path:
            picture = await picture_of(wallpaper.path, self.means.places.cache)
            source = Source("wallpaper", readable_name(wallpaper.path.name))
            return Reading(
                Palette(picture.palette, source, picture.shares), picture.thumbnail, str(wallpaper.path)
            )
        if wallpaper.colour:
            colours = (at_full_brightness(wallpaper.colour),)
            return Reading(Palette(colours, Source("wallpaper", "a plain colour"), shares=(100,)))
        raise BadInput(wallpaper.problem)

    async def _take_in(self, wallpaper: "Wallpaper") -> None:
        try:
            reading = await self._read(wallpaper)
            await self.take_in(reading, wallpaper.live, f"{wallpaper.source}: {reading.palette.source.name}")
        except HoldlightError as problem:
            self.lose_sight(str(problem))
            if wallpaper.path and self.followed:
                self.means.log.fired(self.kind, f"Kept the last palette. {problem}")
