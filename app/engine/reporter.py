"""The report, from the latest readback and without asking OpenRGB."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from app.engine.engine import Engine
from app.engine.library import Library
from app.engine.scenes import SceneKeeper
from app.engine.server_remedy import server_remedy
from app.engine.zone_reporter import ZoneReporter
from app.lighting.named_scenes import Active
from app.lighting.report import Report
from app.news import News


class Reporter:
    def __init__(
        self,
        engine: Engine,
        scenes: SceneKeeper,
        library: Library,
        news: News,
        *,
        demo: bool,
        notes: Callable[[], Iterable[str]],
    ) -> None:
        """`notes` gives the problems that the engine does not know of."""
        self._engine, self._scenes, self._news = engine, scenes, news
        self._library, self._demo, self._notes = library, demo, notes
        self._zones = ZoneReporter(engine)
        self._latest: tuple[int, Report] | None = None

    @property
    def report(self) -> Report:
        if not self._latest or self._latest[0] != self._news.edition:
            self._latest = self._news.edition, self._gather()
        return self._latest[1]

    def _active(self) -> Active | None:
        scene = self._scenes.overlays.by_day(self._scenes.scene)
        return self._library.known().active_in(scene) if scene.name else None

    def _gather(self) -> Report:
        engine, roster, current = self._engine, self._engine.roster, self._scenes.current
        connection = roster.connection
        link = connection.link if roster.listed else None
        problem = "" if link else connection.problem
        zones = self._zones.zones()
        notes = (
            *self._notes(),
            engine.rig.problem,
            roster.unsaved,
            engine.journal.problem,
            *connection.unreadable,
        )
        return Report(
            scene=self._scenes.scene,
            active=self._active(),
            revision=current.number if current else None,
            zones=zones,
            server=":".join(map(str, connection.address)),
            protocol=link.protocol if link else None,
            problem=problem,
            remedy=server_remedy(connection) if problem else "",
            waiting=roster.expecting_devices,
            last_read=self._zones.last_read,
            paused=engine.paused,
            demo=self._demo,
            overlays=replace(self._scenes.overlays, absence=engine.dark_for),
            unreadable=len(connection.unreadable),
            questions=tuple(roster.questions.values()),
            notes=tuple(filter(None, notes)),
        )
