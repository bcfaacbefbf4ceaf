"""Follows the wallpaper: a new one replaces the palette and leaves the rest of the scene."""

import asyncio
import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from app.automations.base import Automation, Kind, Means
from app.automations.job import Job
from app.colour.space import to_hex, to_light, with_peak
from app.desktop.pictures import Picture, picture_of, readable_name
from app.desktop.session import Session
from app.engine.policy import Cause
from app.errors import BadInput, HoldlightError
from app.lighting.scene import Source

if TYPE_CHECKING:  # every command loads this module, and few need a desktop
    from app.desktop.wallpaper import Wallpaper

SEEN = "wallpaper"
UNREADABLE = "unreadable"
NEAR_BLACK = 0.005


class Reading(NamedTuple):
    palette: tuple[str, ...]
    shares: tuple[int, ...]
    thumbnail: bytes
    source: Source
    path: str

    @property
    def stamp(self) -> str:
        """Tells this wallpaper from any other."""
        return ascii((self.path, self.shares, self.palette))

    def was_stamped_by_0_1(self, stamp: str) -> bool:
        """0.1 left out the shares and chose other colours, so only its path can be compared."""
        return stamp.startswith(f"({self.path!a}, ('#")


class WallpaperFollower(Automation):
    kind = Kind.WALLPAPER

    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self.reading: Reading | None = None
        self.problem = ""
        self._live, self.detail = False, "it has not started yet"
        self._wallpaper: Wallpaper | None = None
        self._news = asyncio.Event()

    async def run(self, session: Session) -> None:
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
            live=self._live,
            detail=self.detail,
            fix="Name a picture or folder under Settings, Wallpaper, or turn following off.",
        )
        return [job]

    async def read_now(self) -> Reading:
        from app.desktop.wallpaper import current_wallpaper

        return await self._read(await current_wallpaper(*self._named()))

    def mark_as_seen(self, reading: Reading | None = None) -> None:
        """This wallpaper, or else whichever is up now, must not replace the colours that come after it."""
        reading = reading or self.reading
        unread = UNREADABLE if self.problem else ""
        stamp, journal = reading.stamp if reading else unread, self.means.engine.journal
        if stamp != journal.recall(SEEN, str, ""):
            journal.remember(SEEN, stamp)

    def forget_what_was_seen(self) -> None:
        """The next wallpaper that it reads is then only noted, and not followed."""
        self.means.engine.journal.forget(SEEN)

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
            name = readable_name(wallpaper.path.name)
        elif wallpaper.colour:
            picture = Picture(palette=(_at_full_brightness(wallpaper.colour),), shares=(100,), thumbnail=b"")
            name = "a plain colour"
        else:
            raise BadInput(wallpaper.problem)
        return Reading(
            palette=picture.palette,
            shares=picture.shares,
            thumbnail=picture.thumbnail,
            source=Source("wallpaper", name),
            path=str(wallpaper.path),
        )

    async def _take_in(self, wallpaper: "Wallpaper") -> None:
        means, journal = self.means, self.means.engine.journal
        try:
            reading = await self._read(wallpaper)
            self.reading, self.problem = reading, ""
            self._set_status(live=wallpaper.live, detail=f"{wallpaper.source}: {reading.source.name}")
            followed = self._follow(reading)
        except HoldlightError as problem:
            self.reading, self.problem = None, str(problem)
            self._set_status(live=False, detail=self.problem)
            if wallpaper.path:
                means.log.fired(self.kind, f"Kept the last palette. {problem}")
            with journal.best_effort():
                journal.remember(SEEN, journal.recall(SEEN, str, "") or UNREADABLE)
            return
        if followed:
            await means.engine.settled()
            means.log.fired(self.kind, f"{reading.source.name}: {means.reporter.report.summary}")

    def _follow(self, reading: Reading) -> bool:
        engine, scenes = self.means.engine, self.means.scenes
        seen = engine.journal.recall(SEEN, str, "")
        if reading.stamp == seen or not engine.admits(Cause.AUTOMATIC):
            return False
        # With none on record, this wallpaper may be older than the colours that the owner chose.
        is_new = seen and not reading.was_stamped_by_0_1(seen)
        follows = bool(is_new and scenes.current and self.settings.wallpaper.follow)
        if follows:
            scene = scenes.scene.with_palette(reading.palette, reading.source, reading.shares)
            scenes.declare(scene, "the wallpaper", cause=Cause.AUTOMATIC)
        self.mark_as_seen(reading)
        return follows

    def _set_status(self, live: bool, detail: str) -> None:
        self._live, self.detail = live, detail
        self.means.news.changed()


def _at_full_brightness(colour: str) -> str:
    light = to_light(colour)
    return to_hex(with_peak(light, 1)) if max(light) > NEAR_BLACK else "#ffffff"
