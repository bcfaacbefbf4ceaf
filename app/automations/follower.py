"""What following the wallpaper and the accent colour share: only the palette changes."""

from abc import abstractmethod
from typing import ClassVar, NamedTuple

from app.automations.base import Automation, Means
from app.colour.space import to_hex, to_light, with_peak
from app.engine.policy import Cause
from app.lighting.scene import Feed, Palette

NEAR_BLACK = 0.005


class Reading(NamedTuple):
    palette: Palette
    thumbnail: bytes = b""
    path: str = ""

    @property
    def stamp(self) -> str:
        """Tells this reading from any other."""
        return ascii((self.path, self.palette.shares, self.palette.colours))

    def was_stamped_by_0_1(self, stamp: str) -> bool:
        """0.1 left out the shares and chose other colours, so only its path can be compared."""
        return stamp.startswith(f"({self.path!a}, ('#")


class Follower(Automation):
    feed: ClassVar[Feed]
    author: ClassVar[str]

    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self.reading: Reading | None = None
        self.problem = ""
        self.live, self.detail = False, "it has not started yet"

    @property
    def allowed(self) -> bool:
        return True

    @property
    def followed(self) -> bool:
        """By the owner's scene, or by a rule's."""
        return self.feed in (self.means.scenes.scene.follows, self.means.engine.look.scene.follows)

    @abstractmethod
    async def read_now(self) -> Reading:
        """Raises HoldlightError to say why it cannot tell."""

    def mark_as_taken(self, reading: Reading) -> None:
        """It is not taken a second time, so that Undo holds."""
        journal = self.means.engine.journal
        if reading.stamp != journal.recall(self.feed, str, ""):
            journal.remember(self.feed, reading.stamp)

    def forget_what_was_taken(self) -> None:
        self.means.engine.journal.forget(self.feed)
        self.reconsider()

    async def take_in(self, reading: Reading, live: bool, detail: str) -> None:
        self.reading, self.problem, self.live, self.detail = reading, "", live, detail
        self.means.news.changed()
        if self._follow(reading):
            await self.means.engine.settled()
            outcome = f"{reading.palette.source.name}: {self.means.reporter.report.summary}"
            self.means.log.fired(self.kind, outcome)

    def lose_sight(self, problem: str) -> None:
        self.reading, self.problem, self.live, self.detail = None, problem, False, problem
        self.means.news.changed()

    def _follow(self, reading: Reading) -> bool:
        engine, scenes = self.means.engine, self.means.scenes
        if not self.allowed:
            scenes.feeds.pop(self.feed, None)
            return False
        scenes.feeds[self.feed] = reading.palette
        taken = engine.journal.recall(self.feed, str, "")
        if scenes.scene.follows is not self.feed:
            if taken not in ("", reading.stamp):  # Undo may take this one, and the other is then news again
                with engine.journal.best_effort():
                    engine.journal.forget(self.feed)
            return False
        if reading.stamp == taken or not engine.admits(Cause.AUTOMATIC):
            return False
        if is_new := not reading.was_stamped_by_0_1(taken):
            scenes.declare(scenes.fed(scenes.scene), self.author, cause=Cause.AUTOMATIC)
        self.mark_as_taken(reading)
        return is_new


def at_full_brightness(colour: str) -> str:
    light = to_light(colour)
    return to_hex(with_peak(light, 1)) if max(light) > NEAR_BLACK else "#ffffff"
