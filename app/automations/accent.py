"""Follows the desktop's accent colour. The desktop is listened to only while a scene wants that."""

import asyncio

from app.automations.base import Kind, Means
from app.automations.follower import Follower, Reading, at_full_brightness
from app.automations.job import Job
from app.desktop.session import Session
from app.lighting.scene import Feed, Palette, Source

TAKING_IN = "accent change"


class AccentFollower(Follower):
    kind, feed, author = Kind.ACCENT, Feed.ACCENT, "the accent colour"

    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self._listening = False
        self._turned = asyncio.Event()

    async def run(self, session: Session) -> None:
        self.means.news.subscribe(lambda: self._turned.set() if self.followed != self._listening else None)
        async with asyncio.TaskGroup() as group:
            while True:
                self._listening = self.followed
                listener = group.create_task(session.follow_accent(self._changed)) if self.followed else None
                await self._turned.wait()
                self._turned.clear()
                if listener:
                    listener.cancel()
                    self.lose_sight("it has not started yet")

    def reconsider(self) -> None:
        if self.reading:
            self.means.tasks.start(TAKING_IN, self.take_in(self.reading, live=True, detail=self.detail))

    def jobs(self) -> list[Job]:
        fix = "Choose an accent colour in the desktop's settings, or another scene."
        return [
            Job(self.kind, "Accent colour", on=self.followed, live=self.live, detail=self.detail, fix=fix)
        ]

    async def read_now(self) -> Reading:
        from app.desktop.accent import current_accent

        return self._reading_of(await current_accent())

    def _changed(self, colour: str, problem: str) -> None:
        if problem:
            self.lose_sight(problem)
        else:
            self.means.tasks.start(
                TAKING_IN, self.take_in(self._reading_of(colour), live=True, detail=colour)
            )

    def _reading_of(self, colour: str) -> Reading:
        return Reading(Palette((at_full_brightness(colour),), Source("accent", self.author)))
