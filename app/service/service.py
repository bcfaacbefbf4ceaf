"""The service: a request in, a reply out, a Snapshot to subscribers. It is put together here."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Self, assert_never, cast

from app.automations.base import FiringLog, Means
from app.automations.drift import DriftWatch
from app.automations.hotkeys import Hotkeys
from app.automations.login import LoginStart
from app.automations.power import PowerWatch
from app.automations.registry import Automations
from app.automations.rules import RuleKeeper
from app.automations.wallpaper import WallpaperFollower
from app.desktop.places import Places
from app.desktop.session import Session
from app.engine.clock import Clock
from app.engine.engine import Engine
from app.engine.library import Library
from app.engine.patterns import Patterns
from app.engine.reporter import Reporter
from app.engine.roster import CONNECTION_TASK
from app.engine.scenes import SceneKeeper
from app.engine.schedule import Schedule
from app.errors import BadInput
from app.lighting.rig import Rig
from app.news import News
from app.service import requests
from app.service.answers.apply import Applier
from app.service.answers.books import BooksAnswers
from app.service.answers.lights import LightsAnswers
from app.service.answers.readback import Readback
from app.service.answers.rig import RigAnswers
from app.service.answers.rules import RulesAnswers
from app.service.answers.scenes import ScenesAnswers
from app.service.answers.system import SystemAnswers
from app.service.answers.transfer import TransferAnswers
from app.service.doctor import Examiner
from app.service.files import Files
from app.service.hotkeys import answer_hotkeys
from app.service.replies import Reply
from app.service.requests import Asks, R
from app.service.rig_editor import RigEditor
from app.service.role import Role
from app.service.snapshot import Picture, Snapshot, WallpaperView
from app.storage.database import Database
from app.storage.documents import Document
from app.storage.journal import Journal
from app.storage.settings import Settings
from app.storage.setup import Setup
from app.tasks import Tasks

if TYPE_CHECKING:
    from app.service.demo import Demo

TIDYING_SECONDS = 5


class Service:
    def __init__(
        self, places: Places, server: str = "", role: Role = Role.COMMAND, clock: Clock | None = None
    ) -> None:
        """`server` overrides the settings. Use it as a context manager; a resident one also needs `start`."""
        self._places, self._role = places, role
        self._news = News()
        self._tasks = Tasks(self._news.changed)
        self._demo: Demo | None = None
        self._latest: tuple[int, Snapshot] | None = None
        self._journal = Journal(Database(places.database, sole_writer=True))
        try:
            self._assemble(server, clock or Clock())
        except BaseException:
            self._journal.database.close()
            raise

    def _assemble(self, server: str, clock: Clock) -> None:
        places, journal, news, tasks = self._places, self._journal, self._news, self._tasks
        resident = self._role.resident
        settings = self._settings = Document(places.settings, Settings, journal, strict=not resident)
        rig = Document(places.rig, Rig, journal, strict=not resident)
        engine = self._engine = Engine(journal, rig, clock=clock, news=news, tasks=tasks, resident=resident)
        scenes = self._scenes = SceneKeeper(engine)
        library = self._library = Library(journal, news)
        reporter = self._reporter = Reporter(
            engine, scenes, library, news, demo=places.demo, notes=self._notes
        )
        automations = self._automations = Automations(
            Means(
                engine=engine,
                scenes=scenes,
                library=library,
                reporter=reporter,
                settings=settings,
                places=places,
                tasks=tasks,
                news=news,
                log=FiringLog(journal, news),
            )
        )
        setup = Setup(journal, rig, settings)
        editor, readback = RigEditor(engine, scenes, library, setup), Readback(engine, reporter)
        self._patterns = Patterns(engine)
        self._files = Files(settings, engine, editor, named_server=server)
        self._applier = Applier(
            engine=engine,
            scenes=scenes,
            library=library,
            automations=automations,
            readback=readback,
            cache=places.cache,
        )
        self._lights = LightsAnswers(
            engine=engine, scenes=scenes, applier=self._applier, automations=automations, readback=readback
        )
        self._rule_keeper = automations.the(RuleKeeper)
        self._rules = RulesAnswers(
            keeper=self._rule_keeper, scenes=scenes, library=library, files=self._files, readback=readback
        )
        self._rig = RigAnswers(engine=engine, editor=editor, patterns=self._patterns, readback=readback)
        self._named_scenes = ScenesAnswers(
            engine=engine,
            scenes=scenes,
            library=library,
            automations=automations,
            rules=self._rules,
            readback=readback,
        )
        self._transfer = TransferAnswers(
            engine=engine,
            setup=setup,
            files=self._files,
            editor=editor,
            automations=automations,
            readback=readback,
        )
        self._books = BooksAnswers(journal=journal, settings=settings, places=places, clock=clock, news=news)
        self._system = SystemAnswers(
            role=self._role,
            engine=engine,
            files=self._files,
            automations=automations,
            readback=readback,
            doctor=Examiner(engine, settings, automations),
        )
        journal.database.on_file_change = self._read_journal_again

    def _notes(self) -> tuple[str, ...]:
        return self._settings.problem, *self._rule_keeper.problems, *self._tasks.failures.values()

    def _read_journal_again(self) -> None:
        self._scenes.reload()
        self._library.reload()

    async def __aenter__(self) -> Self:
        try:
            if self._places.demo:
                from app.service.demo import Demo

                self._demo = Demo(self._engine, self._automations.the(PowerWatch))
                self._files.named_server = await self._demo.start(self._scenes, self._library)
            self._files.take_in_settings()
            self._automations.catch_up()
            if self._role.resident:
                self._engine.roster.connect()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._news.close()
        await self._tasks.close(keeping=CONNECTION_TASK)
        self._patterns.clear(list(self._engine.look.patterns))
        with contextlib.suppress(TimeoutError):  # what is left of a pattern is put back at the next start
            async with asyncio.timeout(TIDYING_SECONDS):
                await self._engine.finish()
        await self._tasks.close()
        self._engine.close()
        if self._demo:
            await self._demo.stop()
        await asyncio.sleep(0)  # lets the sockets finish closing
        self._journal.database.close()

    async def start(self, session: Session) -> None:
        """Sets the automations going. Returns once the devices have had what a start owes them."""
        schedule = Schedule(self._engine)
        self._news.subscribe(schedule.look_again)
        self._tasks.start("schedule", schedule.run())
        self._tasks.start("files", self._files.follow())
        self._automations.start(session)
        self._tasks.start("hotkey presses", answer_hotkeys(self._automations.the(Hotkeys), self.ask))
        await self._engine.roster.current()
        await self._engine.settled()

    def receive_from_outside(self, server: str) -> None:
        """Call ahead of a request from another process, which may have edited a file or named a server."""
        if not self._demo:
            self._files.check_server(server)
        self._files.reload()
        self._engine.clock.check_time_zone()
        self._automations.catch_up()

    async def ask(self, request: Asks[R]) -> R:
        self._journal.database.follow_file()
        return cast(R, await self._answer(cast(requests.Request, request)))

    def subscribe(self, callback: Callable[[], None]) -> None:
        self._news.subscribe(callback)

    @property
    def snapshot(self) -> Snapshot:
        if not self._latest or self._latest[0] != self._news.edition:
            self._latest = self._news.edition, self._take_snapshot()
        return self._latest[1]

    async def _answer(self, request: requests.Request) -> Reply:
        if isinstance(request, requests.LightsRequest):
            return await self._lights.answer(request)
        if isinstance(request, requests.RigRequest):
            return await self._rig.answer(request)
        if isinstance(request, requests.ScenesRequest):
            return await self._named_scenes.answer(request)
        if isinstance(request, requests.RulesRequest):
            return await self._rules.answer(request)
        if isinstance(request, requests.TransferRequest):
            return await self._transfer.answer(request)
        if isinstance(request, requests.BooksRequest):
            return self._books.answer(request)
        if isinstance(request, requests.SystemRequest):
            return await self._system.answer(request)
        if isinstance(request, requests.UpsetDemo):
            if not self._demo:
                raise BadInput("Only the demo can be upset.")
            return await self._demo.upset(request.how)
        assert_never(request)

    def _take_snapshot(self) -> Snapshot:
        automations = self._automations
        follower, drift = automations.the(WallpaperFollower), automations.the(DriftWatch)
        reading, scenes = follower.reading, self._library.known()
        return Snapshot(
            report=self._reporter.report,
            rig=self._engine.rig.value,
            scenes=scenes,
            rules=self._rule_keeper.rules,
            can_redo=bool(self._scenes.redoable),
            settings=self._settings.value,
            automations=automations.jobs(),
            wallpaper=WallpaperView(
                picture=reading
                and Picture(reading.palette.colours, reading.palette.shares, reading.thumbnail),
                problem=follower.problem,
                detail=follower.detail,
            ),
            last_image=self._applier.last_image,
            drifted_since=drift.since,
            snoozed=drift.snoozed,
            starts_at_login=automations.the(LoginStart).entry.enabled,
            can_start_server=self._system.can_start_server,
            turns_edition=self._books.turns_edition,
            summonses=self._system.summonses,
            demo=self._demo.view() if self._demo else None,
        )
