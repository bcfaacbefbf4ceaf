"""What came of a call to a tool."""

from enum import StrEnum

from msgspec import Struct

from app.agent.text import as_data, plain
from app.errors import BadInput, HoldlightError


class Ending(StrEnum):
    OK = "OK"
    UNCHANGED = "UNCHANGED"
    PARTIAL = "PARTIAL"
    FAILED = "FAILED"
    STOPPED = "STOPPED"


class Result(Struct, frozen=True):
    ending: Ending
    words: str
    reason: str = ""  # for a refusal
    state: str = ""  # of the rig afterwards, as JSON

    @classmethod
    def refusal(cls, problem: HoldlightError) -> "Result":
        words = "this call changed nothing." if isinstance(problem, BadInput) else "nothing is confirmed."
        return cls(Ending.FAILED, words, reason=plain(str(problem), 500))

    @property
    def brief(self) -> str:
        headline = f"{self.ending}: {self.words}"
        return f"{headline}\n{as_data({'reason': self.reason})}" if self.reason else headline

    @property
    def text(self) -> str:
        """As a model is told it."""
        return f"{self.brief}\n{self.state}" if self.state else self.brief


class ToolCall(Struct, frozen=True):
    name: str
    arguments: str
    result: Result = Result(Ending.STOPPED, "it had not returned.")
