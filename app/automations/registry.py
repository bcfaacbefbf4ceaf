"""Makes every automation, runs it, and tells it when to reconsider."""

from typing import TypeVar, assert_never

from msgspec.structs import replace

from app.automations.accent import AccentFollower
from app.automations.base import Automation, Kind, Means
from app.automations.clockwork import Clockwork
from app.automations.drift import DriftWatch
from app.automations.follower import Follower
from app.automations.hotkeys import Hotkeys
from app.automations.idle import IdleWatch
from app.automations.job import Job
from app.automations.login import LoginStart
from app.automations.motion import Animator
from app.automations.night import NightHours
from app.automations.power import PowerWatch
from app.automations.rules import RuleKeeper
from app.automations.server import ServerStart
from app.automations.wallpaper import WallpaperFollower
from app.desktop.session import Session
from app.lighting.scene import Feed

A = TypeVar("A", bound=Automation)


def _make(kind: Kind, means: Means) -> Automation:
    match kind:
        case Kind.WALLPAPER:
            return WallpaperFollower(means)
        case Kind.ACCENT:
            return AccentFollower(means)
        case Kind.POWER:
            return PowerWatch(means)
        case Kind.NIGHT:
            return NightHours(means)
        case Kind.RULES:
            return RuleKeeper(means)
        case Kind.MOTION:
            return Animator(means)
        case Kind.DRIFT:
            return DriftWatch(means)
        case Kind.IDLE:
            return IdleWatch(means)
        case Kind.HOTKEYS:
            return Hotkeys(means)
        case Kind.SERVER:
            return ServerStart(means)
        case Kind.AUTOSTART:
            return LoginStart(means)
    assert_never(kind)


class Automations:
    def __init__(self, means: Means) -> None:
        self._means = means
        self._all = [_make(kind, means) for kind in Kind]
        self._considered = self._circumstances()

    def the(self, wanted: type[A]) -> A:
        return next(each for each in self._all if isinstance(each, wanted))

    def follower(self, feed: Feed) -> Follower:
        return next(each for each in self._all if isinstance(each, Follower) and each.feed is feed)

    def catch_up(self) -> None:
        """With the clock, ahead of a request that must not go by a minute that is over."""
        for each in self._all:
            if isinstance(each, Clockwork):
                each.catch_up()

    def start(self, session: Session) -> None:
        self._means.news.subscribe(self._look_again)
        for each in self._all:
            self._means.tasks.start(each.kind, each.run(session))

    def jobs(self) -> tuple[Job, ...]:
        return tuple(self._completed(job, each) for each in self._all for job in each.jobs())

    def _completed(self, job: Job, automation: Automation) -> Job:
        if failure := self._means.tasks.failures.get(automation.kind):
            job = replace(job, live=False, detail=failure, fix="Restart Holdlight.")
        last_fired, outcome = self._means.log.last.get(job.key, (None, ""))
        return replace(job, last_fired=last_fired, outcome=outcome)

    def _circumstances(self) -> object:
        return self._means.settings.value, self._means.engine.paused

    def _look_again(self) -> None:
        if (now := self._circumstances()) != self._considered:
            self._considered = now
            for each in self._all:
                each.reconsider()
