"""The one interface of all automations, and what they may use."""

import time
from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import ClassVar

from app.automations.job import Job
from app.desktop.places import Places
from app.desktop.session import Session
from app.engine.engine import Engine
from app.engine.library import Library
from app.engine.reporter import Reporter
from app.engine.scenes import SceneKeeper
from app.news import News
from app.storage.documents import Document
from app.storage.journal import Journal
from app.storage.settings import Settings
from app.tasks import Tasks


class Kind(StrEnum):
    """In the order in which Health lists them."""

    SERVER = auto()
    WALLPAPER = auto()
    ACCENT = auto()
    POWER = auto()
    IDLE = auto()
    NIGHT = auto()
    RULES = auto()
    MOTION = auto()
    DRIFT = auto()
    HOTKEYS = auto()
    AUTOSTART = auto()


class FiringLog:
    """When each job last fired, and what came of it."""

    def __init__(self, journal: Journal, news: News) -> None:
        self._journal, self._news = journal, news
        self.last = journal.recall("fired", dict[str, tuple[float, str]], {})

    def fired(self, job: str, outcome: str) -> None:
        self.last[job] = time.time(), outcome
        with self._journal.best_effort():
            self._journal.remember("fired", self.last)
        self._news.changed()


@dataclass(frozen=True)
class Means:
    engine: Engine
    scenes: SceneKeeper
    library: Library
    reporter: Reporter
    settings: Document[Settings]
    places: Places
    tasks: Tasks
    news: News
    log: FiringLog


class Automation(ABC):
    kind: ClassVar[Kind]

    def __init__(self, means: Means) -> None:
        self.means = means

    @property
    def settings(self) -> Settings:
        return self.means.settings.value

    @abstractmethod
    async def run(self, session: Session) -> None:
        """For as long as the app runs. A single command never calls it."""

    @abstractmethod
    def reconsider(self) -> None:
        """The settings have changed, or a pause has begun or ended."""

    @abstractmethod
    def jobs(self) -> list[Job]: ...
