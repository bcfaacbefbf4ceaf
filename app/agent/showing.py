"""What the panel and the terminal share in showing a turn."""

from app.agent.verify.turn import Turn, Verdict
from app.money import dollars


def needs_receipt(turn: Turn) -> bool:
    """A refusal that did nothing and cost nothing is only its one line."""
    return turn.verdict is not Verdict.REFUSED or bool(turn.cost or turn.calls)


def signature(turn: Turn) -> str:
    """Who answered, and what it cost."""
    source = "Built-in" if turn.built_in else turn.audit
    return " · ".join(filter(None, (source, dollars(turn.cost) if turn.cost else "free")))
