"""The ledger of what models have cost. Money is held before it can be spent."""

from datetime import date

from app.money import Spend
from app.storage.database import Database


def spent_on(database: Database, day: date) -> int:
    return int(database.run("SELECT total(amount) FROM spend WHERE day = ?", day.isoformat())[0][0])


def hold(database: Database, *, day: date, cap: int, model: str, amount: int, instead_of: int | None) -> int:
    """Returns the hold's id, or raises OverBudget. A hold that is never settled stays spent."""
    with database.transaction():
        if instead_of is not None:
            settle(database, instead_of, 0)
        Spend(spent_on(database, day), cap).require(amount)
        insert = "INSERT INTO spend VALUES (NULL, ?, ?, ?, 0) RETURNING id"
        return int(database.run(insert, day.isoformat(), model, amount)[0][0])


def settle(database: Database, id: int, amount: int) -> None:
    database.run("UPDATE spend SET amount = ?, settled = 1 WHERE id = ?", amount, id)
