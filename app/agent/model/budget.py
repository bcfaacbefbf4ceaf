"""The daily budget. Money is counted in millionths of a dollar, and held before it can be spent."""

from contextlib import closing
from datetime import date
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from app.desktop.places import Places, find_places
from app.errors import HoldlightError
from app.storage.database import Database
from app.storage.documents import read_document
from app.storage.settings import AgentSettings, Settings

DOLLAR = 1_000_000
WARN_AT = 0.8


class OverBudget(HoldlightError):
    pass


def dollars(amount: int) -> str:
    """Small sums keep enough places not to read as nothing."""
    return f"${amount / DOLLAR:.{4 if 0 < amount < DOLLAR // 100 else 2}f}"


class Spend(Struct, frozen=True):
    spent: int  # open holds included
    cap: int

    @property
    def warning(self) -> str:
        if self.spent < WARN_AT * self.cap or not self.cap:
            return ""
        return f"{min(100, self.spent * 100 // self.cap)}% of today's budget is used."

    def __str__(self) -> str:
        return f"{dollars(self.spent)} of {dollars(self.cap)} today"


class Budget:
    """The demo spends real money, so it draws on the real ledger, within the real cap."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self._real = find_places() if places.demo else places

    def settings(self) -> AgentSettings:
        own = read_document(self._places.settings, Settings).agent
        if not self._places.demo:
            return own
        real = read_document(self._real.settings, Settings).agent
        cap = min(own.daily_budget_usd, real.daily_budget_usd)
        return replace(own, daily_budget_usd=cap, prices=own.prices | real.prices)

    def today(self) -> Spend:
        if not self._real.database.exists():
            return Spend(0, self._cap())
        with closing(Database(self._real.database)) as database:
            return Spend(_spent(database, date.today()), self._cap())

    def require(self, amount: int) -> None:
        _admit(self.today(), amount)

    def hold(self, model: str, amount: int, instead_of: int | None = None) -> int:
        """Returns the hold's id, or raises OverBudget. A hold that is never settled stays spent."""
        cap, day = self._cap(), date.today()
        with closing(Database(self._real.database)) as database, database.transaction():
            database.run("UPDATE spend SET amount = 0, settled = 1 WHERE id = ?", instead_of)
            _admit(Spend(_spent(database, day), cap), amount)
            insert = "INSERT INTO spend VALUES (NULL, ?, ?, ?, 0) RETURNING id"
            return int(database.run(insert, day.isoformat(), model, amount)[0][0])

    def settle(self, hold: int, amount: int) -> None:
        with closing(Database(self._real.database)) as database:
            database.run("UPDATE spend SET amount = ?, settled = 1 WHERE id = ?", amount, hold)

    def _cap(self) -> int:
        return int(Decimal(str(self.settings().daily_budget_usd)) * DOLLAR)


def _spent(database: Database, day: date) -> int:
    return int(database.run("SELECT total(amount) FROM spend WHERE day = ?", day.isoformat())[0][0])


def _admit(spend: Spend, amount: int) -> None:
    if spend.spent + amount > spend.cap or not spend.cap:
        raise OverBudget(
            f"The budget has no room for a request that could cost {dollars(amount)}: {spend}. "
            "It starts again at midnight; daily_budget_usd under [agent] in settings.toml sets it."
        )
