"""Starts OpenRGB with Holdlight."""

from app.automations.base import Automation, Kind, Means
from app.automations.job import Job
from app.desktop.session import Session
from app.errors import HoldlightError

LOGIN_SECONDS = 5  # OpenRGB's own login entry gets to go first


class ServerStart(Automation):
    """Once each time that it is turned on or given another address. A server that ends stays ended."""

    kind = Kind.SERVER

    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self._seen_to: tuple[str, int] | None = None  # the address that needs no further start
        self._started_at: tuple[str, int] | None = None
        self._failure = ""

    @property
    def can_start(self) -> bool:
        if not self._nothing_answers or self._objection:
            return False
        from app.desktop import openrgb_program

        return bool(openrgb_program.find()) and not openrgb_program.this_computers().open_copy()

    def start(self) -> None:
        """Does nothing if OpenRGB answers or is on its way, as after a second click."""
        from app.desktop import openrgb_program
        from app.desktop.openrgb_copies import Doing

        if self._objection:
            raise HoldlightError(self._objection)
        if self.means.engine.roster.connection.link:
            return
        try:
            self._launch()
        except openrgb_program.AlreadyOpen as refusal:
            if refusal.copy.doing is not Doing.STARTING:
                raise
        finally:
            self.means.news.changed()

    async def run(self, session: Session) -> None:
        if session.at_login and self.settings.lights.start_openrgb:
            await self.means.engine.clock.sleep(LOGIN_SECONDS)
        self.means.news.subscribe(self._start_if_due)  # each failed attempt to connect is news
        self._start_if_due()

    def reconsider(self) -> None:
        if not self.settings.lights.start_openrgb:
            self._seen_to, self._failure = None, ""

    def jobs(self) -> list[Job]:
        on = self.settings.lights.start_openrgb
        live, detail, fix = self._standing() if on else (False, "", "")
        return [Job(self.kind, "Start OpenRGB", on=on, live=live, detail=detail, fix=fix)]

    @property
    def _nothing_answers(self) -> bool:
        connection = self.means.engine.roster.connection
        return bool(connection.problem) and not connection.silent

    @property
    def _objection(self) -> str:
        host = self.means.engine.roster.connection.address[0]
        if self.means.places.demo:
            return "The demo has a simulated OpenRGB, and starts no real one."
        if host != "127.0.0.1":
            return f"Holdlight starts OpenRGB only at 127.0.0.1, and the address is {host}."
        return ""

    def _start_if_due(self) -> None:
        connection = self.means.engine.roster.connection
        if not self.settings.lights.start_openrgb or self._objection or self._seen_to == connection.address:
            return
        if connection.link:
            self._seen_to = connection.address
        elif self._nothing_answers:
            self._start_unless_open()

    def _start_unless_open(self) -> None:
        """An open copy is waited for, as it may only be loading a profile."""
        from app.desktop import openrgb_program

        if openrgb_program.this_computers().open_copy():
            return
        try:
            self._launch()
        except openrgb_program.AlreadyOpen:
            return
        except HoldlightError as problem:
            self._seen_to, self._failure = self.means.engine.roster.connection.address, str(problem)
        self.means.log.fired(self.kind, self._failure or "Launched OpenRGB")

    def _launch(self) -> None:
        from app.desktop import openrgb_program

        address = self.means.engine.roster.connection.address
        openrgb_program.this_computers().start(address[1])
        self._seen_to = self._started_at = address
        self._failure = ""

    def _standing(self) -> tuple[bool, str, str]:
        """Whether all is well, what is so, and the fix."""
        report = self.means.reporter.report
        started = self._started_at == self.means.engine.roster.connection.address
        if self._objection:
            return self.means.places.demo, self._objection, "Turn it off in Settings."
        if report.protocol:
            return True, "Started, and it answers" if started else "It was running, and answers", ""
        if self._failure:
            return False, self._failure, "Mend that, then turn this off and on again in Settings."
        from app.desktop import openrgb_program

        program = openrgb_program.this_computers()
        if started:
            detail = program.failure or "Started, but it does not answer"
        elif self._nothing_answers and program.open_copy():
            detail = "Not started, as OpenRGB is open already"
        else:
            detail = "Not started, and it does not answer"
        return False, detail, report.remedy.removeprefix(detail).strip()
