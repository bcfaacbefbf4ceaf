"""What is kept of a turn. It is also the chat's memory, so a follow-up works from any front end."""

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from app.agent.text import plain
from app.agent.tools.definitions import Claim
from app.agent.tools.results import Ending, Result, ToolCall
from app.agent.verify.turn import Receipt, Turn, Verdict
from app.errors import HoldlightError
from app.lighting.report import Report
from app.service.facade import Door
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


class Earlier(Struct, frozen=True):
    request: str
    answer: str
    verdict: str
    detail: Detail


async def begin_turn(door: Door, request: str) -> tuple[int, list[Earlier]]:
    """The new turn's id, and the turns that are still remembered, oldest first."""
    begun = await door.ask(BeginTurn(StoredTurn(request, answer="", verdict=Verdict.INCOMPLETE.value)))
    return begun.turn, [
        Earlier(turn.request, turn.answer, turn.verdict, _detail(turn)) for turn in begun.earlier
    ]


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
        cost=stored.cost,
    )


def _restored_call(call: StoredCall) -> ToolCall:
    ending, _, words = call.result.partition(": ")
    return ToolCall(call.name, call.arguments, Result(Ending(ending), words))


def _detail(stored: StoredTurn) -> Detail:
    try:
        return msgspec.json.decode(stored.detail, type=Detail)
    except msgspec.DecodeError as problem:
        raise HoldlightError(f"The journal holds a damaged chat turn: {problem}.") from problem


def _brief(lines: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(plain(line, LONGEST_LINE) for line in lines[:MOST_LINES])


async def end_turn(door: Door, id: int, turn: Turn) -> None:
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
    )
    ended = StoredTurn(
        turn.request,
        answer=turn.reply,
        verdict=turn.verdict.value,
        cost=turn.cost,
        detail=msgspec.json.encode(detail).decode(),
    )
    await door.ask(EndTurn(id, ended))
