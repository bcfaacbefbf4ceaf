"""Lights off while the owner is idle or the screen is off."""

from app.automations.base import Automation, Kind, Means
from app.automations.job import Job
from app.automations.power import outcome
from app.desktop.idle.signs import Idle, ScreenOff, Seen, Sign, Unseen
from app.desktop.session import Session
from app.lighting.absence import Reason

TITLES = {Reason.IDLE: "Idle", Reason.SCREEN: "Screen off"}
NOT_STARTED = Unseen("It has not started yet.")
FIX = "Start Holdlight from inside your desktop, or turn this off in Settings."


class IdleWatch(Automation):
    kind = Kind.IDLE

    def __init__(self, means: Means) -> None:
        super().__init__(means)
        self._session: Session | None = None
        self._watched: dict[Reason, Sign | None] = dict.fromkeys(TITLES)
        self._latest: dict[Reason, Seen | Unseen] = dict.fromkeys(TITLES, NOT_STARTED)

    async def run(self, session: Session) -> None:
        self._session = session
        self.reconsider()

    def reconsider(self) -> None:
        for reason, sign in self._wanted().items():
            if self._session and sign != self._watched[reason]:
                self._watched[reason] = sign
                self._hear(reason, NOT_STARTED)
                self.means.tasks.cancel(_task(reason))
                if sign:
                    self._start(self._session, reason, sign)
        self._tell_the_engine()

    def jobs(self) -> list[Job]:
        return [self._job(reason, on=sign is not None) for reason, sign in self._wanted().items()]

    def _wanted(self) -> dict[Reason, Sign | None]:
        wanted = self.settings.sleep
        return {
            Reason.IDLE: Idle(wanted.off_after_idle_minutes * 60) if wanted.off_after_idle_minutes else None,
            Reason.SCREEN: ScreenOff() if wanted.off_with_screen else None,
        }

    def _start(self, session: Session, reason: Reason, sign: Sign) -> None:
        def hear(news: Seen | Unseen) -> None:
            if self._watched[reason] is sign:
                self._hear(reason, news)

        watching = self.means.tasks.start(_task(reason), session.watch_away(sign, hear))
        # Whether it failed or Holdlight is ending, nobody would see the owner come back.
        watching.add_done_callback(lambda _: hear(Unseen("It has stopped.")))

    def _hear(self, reason: Reason, news: Seen | Unseen) -> None:
        if news == self._latest[reason]:
            return
        was_away, self._latest[reason] = self._is_away(reason), news
        self._tell_the_engine()
        self.means.news.changed()
        if self._is_away(reason) != was_away and isinstance(news, Seen):
            self.means.tasks.start(f"{reason} outcome", self._log_outcome(reason, news.away))

    def _is_away(self, reason: Reason) -> bool:
        news = self._latest[reason]
        return isinstance(news, Seen) and news.away

    def _tell_the_engine(self) -> None:
        self.means.engine.set_absence({reason: self._is_away(reason) for reason in TITLES})

    async def _log_outcome(self, reason: Reason, away: bool) -> None:
        await self.means.engine.settled()
        self.means.log.fired(
            reason.value, f"{'Away' if away else 'Back'}: {outcome(self.means.reporter.report)}"
        )

    def _job(self, reason: Reason, *, on: bool) -> Job:
        news, title = self._latest[reason], TITLES[reason]
        if failure := self.means.tasks.failures.get(_task(reason)):
            return Job(reason.value, title, on=on, live=False, detail=failure, fix="Restart Holdlight.")
        if isinstance(news, Unseen):
            fix = "Ask again in a moment." if news is NOT_STARTED else FIX
            return Job(reason.value, title, on=on, live=False, detail=news.why, fix=fix)
        return Job(reason.value, title, on=on, detail=news.mechanism)


def _task(reason: Reason) -> str:
    return f"{reason} watch"
