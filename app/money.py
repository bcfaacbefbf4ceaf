"""Money is counted in millionths of a dollar."""

from decimal import Decimal

from msgspec import Struct

from app.errors import HoldlightError

DOLLAR = 1_000_000
WARN_AT = 0.8


class OverBudget(HoldlightError):
    pass


def dollars(amount: int) -> str:
    """Small sums keep enough places not to read as nothing."""
    return f"${amount / DOLLAR:.{4 if 0 < amount < DOLLAR // 100 else 2}f}"


def millionths(usd: float) -> int:
    return int(Decimal(str(usd)) * DOLLAR)


class Spend(Struct, frozen=True):
    spent: int  # open holds included
    cap: int

    @property
    def warning(self) -> str:
        if self.spent < WARN_AT * self.cap or not self.cap:
            return ""
        return f"{min(100, self.spent * 100 // self.cap)}% of today's budget is used."

    def require(self, amount: int) -> None:
        if self.spent + amount > self.cap or not self.cap:
            raise OverBudget(
                f"The budget has no room for a request that could cost {dollars(amount)}: {self}. "
                "It starts again at midnight; daily_budget_usd under [agent] in settings.toml sets it."
            )

    def __str__(self) -> str:
        return f"{dollars(self.spent)} of {dollars(self.cap)} today"
