"""The app itself, and the system around it."""

from typing import assert_never

from app import __version__
from app.automations.login import LoginStart
from app.automations.registry import Automations
from app.automations.server import ServerStart
from app.engine.engine import Engine
from app.lighting.report import Report
from app.service import requests
from app.service.answers.readback import Readback
from app.service.doctor import Examiner
from app.service.files import Files
from app.service.replies import Done, Findings, Launched, Particulars
from app.service.role import Role


class SystemAnswers:
    def __init__(
        self,
        *,
        role: Role,
        engine: Engine,
        files: Files,
        automations: Automations,
        readback: Readback,
        doctor: Examiner,
    ) -> None:
        self._role, self._engine, self._files = role, engine, files
        self._login, self._readback, self._doctor = automations.the(LoginStart), readback, doctor
        self._server = automations.the(ServerStart)
        self.summonses = 0

    @property
    def can_start_server(self) -> bool:
        return self._server.can_start

    async def answer(self, request: requests.SystemRequest) -> Findings | Particulars | Launched | Done:
        match request:
            case requests.Doctor():
                report = await self._look_afresh()
                return Findings(report, tuple(self._doctor.examine(report)))
            case requests.Describe():
                running = f"{self._role.name.lower()} {__version__}" if self._role.resident else ""
                return self._doctor.describe(await self._look_afresh(), running)
            case requests.Launch(tray):
                if tray:
                    self.summonses += 1
                    self._engine.changed()
                return Launched(handing_over=tray and self._role is Role.WATCH)
            case requests.ChangeSettings(section, values):
                self._files.change_settings(section, values)
            case requests.StartAtLogin(on):
                self._login.switch(on)
            case requests.StartServer():
                self._server.start()
            case requests.Watching(watching):
                self._engine.watched = watching
                self._login.reconsider()
                self._engine.changed()
            case _:
                assert_never(request)
        return Done()

    async def _look_afresh(self) -> Report:
        self._login.reconsider()
        return (await self._readback.read(await self._readback.find())).report
