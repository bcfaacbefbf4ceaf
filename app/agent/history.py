"""What is kept of a turn. It is also the chat's memory, so a follow-up works from any front end."""

from collections.abc import Sequence
from itertools import dropwhile

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from app.agent.text import plain
from app.agent.tools.deeds import Reversal, fingerprint
from app.agent.tools.definitions import Claim
from app.agent.tools.results import Ending, Result, ToolCall
from app.agent.verify.turn import Receipt, Turn, Verdict
from app.errors import HoldlightError
from app.lighting.report import Report
from app.service.facade import Door
from app.service.replies import TurnBegun
from app.service.requests import BeginTurn, EndTurn
from app.storage.turns import StoredTurn

# So that the record of the longest turn fits in one request to the service.
LONGEST_LINE = 400
MOST_LINES = 20


class StoredCall(Struct, frozen=True):
    name: str
    arguments: str
    result: str


class Detail(Struct, frozen=True, omit_defaults=True):
    built_in: bool = False
    changes: str = ""
    undo_to: int | None = None
    revision: int | None = None
    receipt: Receipt | None = None  # 0.1.0 kept only its changes and undo_to
    words: str = field(default="", name="unaudited")
    objection: str = ""
    audit: str = ""
    calls: tuple[StoredCall, ...] = ()
    claims: tuple[Claim, ...] = ()
    mismatches: tuple[str, ...] = ()
    suggestions: tuple[str, ...] = ()
    reversal: Reversal | None = None
    undid: tuple[str, ...] = ()
    look: int = 0  # that it left


class Earlier(Struct, frozen=True):
    request: str
    answer: str
    verdict: str
    detail: Detail


class Memory:
    """One turn's place in the journal."""

    def __init__(self, door: Door, request: str) -> None:
        self._door, self._request = door, request
        self._begun: TurnBegun | None = None

    async def earlier(self) -> list[Earlier]:
        """The turns still remembered, oldest first. From here on, this one is on record if killed."""
        if self._begun is None:
            so_far = StoredTurn(self._request, answer="", verdict=Verdict.INCOMPLETE.value)
            self._begun = await self._door.ask(BeginTurn(so_far))
        return [
            Earlier(turn.request, turn.answer, turn.verdict, _detail(turn)) for turn in self._begun.earlier
        ]

    async def keep(self, turn: Turn) -> None:
        """A quick turn that needed no earlier one costs a single write."""
        await self._door.ask(
            EndTurn(self._begun.turn, _stored(turn)) if self._begun else BeginTurn(_stored(turn))
        )


def undoable(earlier: Sequence[Earlier]) -> dict[str, Reversal]:
    """By id, oldest first: the turns that changed something, and have not been taken back."""
    undone = {id for turn in earlier for id in turn.detail.undid}
    reversals = (turn.detail.reversal for turn in earlier)
    return {reversal.id: reversal for reversal in reversals if reversal and reversal.id not in undone}


def to_undo(earlier: Sequence[Earlier], report: Report) -> Reversal | None:
    """The turn that "undo" means: the latest that stands, unless the owner has chosen something since."""
    if not (standing := list(undoable(earlier).values())):
        return None
    since = dropwhile(lambda detail: detail.reversal != standing[-1], (turn.detail for turn in earlier))
    looks = {detail.look for detail in since if detail.reversal == standing[-1] or detail.undid}
    return standing[-1] if fingerprint(report.scene) in looks else None


def restored(stored: StoredTurn) -> Turn:
    """A turn from the journal, to draw or to undo. Of its report, only the revision is kept."""
    detail = _detail(stored)
    receipt = detail.receipt or Receipt("Earlier turn", changes=detail.changes, undo_to=detail.undo_to)
    reply, words, audit, objection = stored.answer, detail.words, detail.audit, detail.objection
    if detail.receipt is None and audit.startswith("Auditor"):  # 0.1.0 gave the model's words as the answer
        reply, words = f"Changed: {detail.changes}." if detail.changes else "Nothing changed.", reply
        audit, _, objection = audit.partition(": ")
    return Turn(
        request=stored.request,
        verdict=Verdict(stored.verdict),
        reply=reply or "This turn has not finished.",
        receipt=receipt,
        report=Report(revision=detail.revision),
        built_in=detail.built_in,
        words=words,
        audit=audit,
        objection=objection,
        calls=tuple(map(_restored_call, detail.calls)),
        claims=detail.claims,
        mismatches=detail.mismatches,
        suggestions=detail.suggestions,
        cost=stored.cost,
        reversal=detail.reversal,
        undid=detail.undid,
    )


def _restored_call(call: StoredCall) -> ToolCall:
    ending, _, words = call.result.partition(": ")
    return ToolCall(call.name, call.arguments, Result(Ending(ending), words))


def _detail(stored: StoredTurn) -> Detail:
    try:
        detail = msgspec.json.decode(stored.detail, type=Detail)
    except msgspec.DecodeError as problem:
        raise HoldlightError(f"The journal holds a damaged chat turn: {problem}.") from problem
    if detail.receipt is None and detail.undo_to is not None and detail.revision:  # as 0.1.0 kept it
        revisions = tuple(range(detail.undo_to + 1, detail.revision + 1))
        return replace(detail, reversal=Reversal(str(detail.revision), revisions))
    return detail


def _brief(lines: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(plain(line, LONGEST_LINE) for line in lines[:MOST_LINES])


def _stored(turn: Turn) -> StoredTurn:
    calls = (
        StoredCall(call.name, plain(call.arguments, LONGEST_LINE), plain(call.result.brief, LONGEST_LINE))
        for call in turn.calls
    )
    detail = Detail(
        built_in=turn.built_in,
        changes=plain(turn.receipt.changes),
        undo_to=turn.receipt.undo_to,
        revision=turn.report.revision,
        receipt=replace(turn.receipt, problems=_brief(turn.receipt.problems)),
        words=turn.words,
        objection=turn.objection,
        audit=turn.audit,
        calls=tuple(calls),
        claims=turn.claims,
        mismatches=_brief(turn.mismatches),
        suggestions=turn.suggestions,
        reversal=turn.reversal,
        undid=turn.undid,
        look=fingerprint(turn.report.scene),
    )
    return StoredTurn(
        turn.request,
        answer=turn.reply,
        verdict=turn.verdict.value,
        cost=turn.cost,
        detail=msgspec.json.encode(detail).decode(),
    )
