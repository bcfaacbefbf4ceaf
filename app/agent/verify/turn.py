"""How a turn ended."""

from enum import StrEnum

from msgspec import Struct

from app.agent.tools.deeds import Reversal
from app.agent.tools.definitions import Claim
from app.agent.tools.results import ToolCall
from app.lighting.report import Report


class Verdict(StrEnum):
    VERIFIED = "verified"
    NO_CHANGE = "no_change"
    FAILED = "failed"
    CONTRADICTED = "contradicted"
    INCOMPLETE = "incomplete"
    DISPUTED = "disputed"
    REFUSED = "refused"

    @property
    def good(self) -> bool:
        return self in (Verdict.VERIFIED, Verdict.NO_CHANGE)

    @property
    def word(self) -> str:
        return self.replace("_", " ").capitalize()

    @property
    def glyph(self) -> str:
        return dict(zip(Verdict, "✔–✖✖◌▲–", strict=True))[self]


class Receipt(Struct, frozen=True):
    headline: str = "Nothing changed"
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    changes: str = ""
    problems: tuple[str, ...] = ()
    undo_to: int | None = None  # the revision from before the turn, if it made another

    @property
    def sentence(self) -> str:
        return f"{self.headline}{f': {self.changes}' if self.changes else ''}."


class Turn(Struct, frozen=True):
    request: str
    verdict: Verdict
    reply: str  # written by code from readback: the only text under the verdict
    receipt: Receipt = Receipt()
    report: Report = Report()
    built_in: bool = False
    words: str = ""  # the model's own, to be shown apart and as its words
    audit: str = ""  # whether the auditor agrees, or why there was no audit
    objection: str = ""  # the auditor's own words if it disagrees, to be shown apart too
    suggestions: tuple[str, ...] = ()  # sentences that would work, for a refusal
    notes: tuple[str, ...] = ()
    calls: tuple[ToolCall, ...] = ()
    claims: tuple[Claim, ...] = ()
    mismatches: tuple[str, ...] = ()  # all that the claim check found, even if then put right
    cost: int = 0  # in millionths of a dollar
    reversal: Reversal | None = None
    undid: tuple[str, ...] = ()  # the ids of the turns that it took back

    @property
    def can_undo(self) -> bool:
        return self.reversal is not None
