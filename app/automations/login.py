"""Starting at login."""

from app.automations.base import Automation, Kind, Means
from app.automations.job import Job
from app.desktop import autostart
from app.desktop.session import Session


class LoginStart(Automation):
    kind = Kind.AUTOSTART

    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self._entry: autostart.Autostart | None = None

    @property
    def entry(self) -> autostart.Autostart:
        self._entry = self._entry or autostart.status()
        return self._entry

    async def run(self, session: Session) -> None:
        if session.at_login:
            await self.means.engine.roster.current()
            await self.means.engine.settled()
            self.means.log.fired(self.kind, f"Started: {self.means.reporter.report.summary}")

    def reconsider(self) -> None:
        """Other programs can add or remove the entry."""
        self._entry = None

    def jobs(self) -> list[Job]:
        entry = self.entry
        job = Job(
            self.kind,
            "Start at login",
            on=entry.enabled,
            live=not entry.problem,
            detail=entry.problem or "The entry is in place",
            fix="Turn it off and on again in Settings.",
            needs_app=False,
        )
        return [job]

    def switch(self, on: bool) -> None:
        self._entry = None
        self.means.news.changed()
        if on:
            autostart.enable()
        else:
            autostart.disable()
