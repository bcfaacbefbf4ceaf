"""What is kept of a turn. It is also the chat's memory, so a follow-up works from any front end."""

import msgspec
from msgspec import Struct

from app.agent.text import plain
from app.agent.tools.definitions import Claim
from app.agent.verify.turn import Turn, Verdict
from app.errors import HoldlightError
from app.service.facade import Door
from app.service.requests import BeginTurn, EndTurn
from app.storage.turns import StoredTurn

# So that the record of the longest turn fits in one request to the service.
LONGEST_LINE = 400
MOST_MISMATCHES = 20


class StoredCall(Struct, frozen=True):
    name: str
    arguments: str
    result: str


class Detail(Struct, frozen=True, omit_defaults=True):
    built_in: bool = False
    changes: str = ""
    undo_to: int | None = None
    revision: int | None = None
    unaudited: str = ""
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
    try:
        return begun.turn, [
            Earlier(turn.request, turn.answer, turn.verdict, msgspec.json.decode(turn.detail, type=Detail))
            for turn in begun.earlier
        ]
    except msgspec.DecodeError as problem:
        raise HoldlightError(f"The journal holds a damaged chat turn: {problem}.") from problem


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
        unaudited=turn.unaudited,
        audit=turn.audit,
        calls=tuple(calls),
        claims=turn.claims,
        mismatches=tuple(plain(line, LONGEST_LINE) for line in turn.mismatches[:MOST_MISMATCHES]),
    )
    ended = StoredTurn(
        turn.request,
        answer=turn.answer,
        verdict=turn.verdict.value,
        cost=turn.cost,
        detail=msgspec.json.encode(detail).decode(),
    )
    await door.ask(EndTurn(id, ended))
