"""The assistant's books: what it has spent, and its turns."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from typing import assert_never

from msgspec.structs import replace

from app.desktop.places import Places, find_places
from app.engine.clock import Clock
from app.money import Spend, millionths
from app.news import News
from app.service import requests
from app.service.replies import Budget, Done, Held, Transcript, TurnBegun
from app.storage import spend
from app.storage.database import Database
from app.storage.documents import Document, read_document
from app.storage.journal import Journal
from app.storage.settings import AgentSettings, Settings
from app.storage.turns import Turns


class BooksAnswers:
    """The demo spends real money, so it draws on the real ledger, within the real cap."""

    def __init__(
        self, *, journal: Journal, settings: Document[Settings], places: Places, clock: Clock, news: News
    ) -> None:
        self._journal, self._settings, self._clock, self._news = journal, settings, clock, news
        self._real = find_places() if places.demo else None
        self._turns = Turns(journal.database)
        self.turns_edition = 0

    def answer(self, request: requests.BooksRequest) -> Budget | Held | Transcript | TurnBegun | Done:
        match request:
            case requests.Spending():
                return self._budget()
            case requests.HoldSpend(model, amount, instead_of):
                cap = millionths(self._agent_settings().daily_budget_usd)
                with self._ledger() as ledger:
                    hold = spend.hold(
                        ledger, day=self._today(), cap=cap, model=model, amount=amount, instead_of=instead_of
                    )
                return Held(hold)
            case requests.SettleSpend(hold, amount):
                with self._ledger() as ledger:
                    spend.settle(ledger, hold, amount)
            case requests.LatestTurns():
                return Transcript(self._turns.latest(), self._turns.requests())
            case requests.BeginTurn(so_far):
                earlier = tuple(self._turns.recent())
                number = self._turns.add(so_far)
                if so_far.answer:  # a quick turn is recorded whole
                    self._turn_ended()
                return TurnBegun(number, earlier)
            case requests.EndTurn(turn, ended):
                self._turns.complete(turn, ended)
                self._turn_ended()
            case _:
                assert_never(request)
        return Done()

    def _turn_ended(self) -> None:
        self.turns_edition += 1
        self._news.changed()

    def _budget(self) -> Budget:
        settings, spent = self._agent_settings(), 0
        if not self._real or self._real.database.exists():
            with self._ledger() as ledger:
                spent = spend.spent_on(ledger, self._today())
        return Budget(settings, Spend(spent, cap=millionths(settings.daily_budget_usd)))

    def _agent_settings(self) -> AgentSettings:
        own, usual = self._settings.value.agent, AgentSettings()
        if own.endpoint and own.auditor_model == usual.auditor_model and "claude" not in own.model:
            own = replace(own, auditor_model=own.model)  # that endpoint has no Claude to audit with
        if not self._real:
            return own
        real = read_document(self._real.settings, Settings).agent
        cap = min(own.daily_budget_usd, real.daily_budget_usd)
        return replace(own, daily_budget_usd=cap, prices=own.prices | real.prices)

    @contextmanager
    def _ledger(self) -> Iterator[Database]:
        if self._real:
            with closing(Database(self._real.database)) as database:
                yield database
        else:
            yield self._journal.database

    def _today(self) -> date:
        return self._clock.now().date()
