"""The one rule that gives any turn its verdict, and the reply that goes under it."""

from collections.abc import Sequence

from msgspec import Struct

from app.agent.tools.definitions import Claim
from app.agent.tools.toolbox import Toolbox
from app.agent.tools.trace import Trace
from app.agent.verify.account import account
from app.agent.verify.claims import facts_against
from app.agent.verify.phrasing import in_force
from app.agent.verify.receipt import receipt
from app.agent.verify.turn import Turn, Verdict
from app.lighting.remedies import remedy_for
from app.lighting.report import State
from app.service import requests

MOST_FACTS = 4
SAY_NO_CHANGE = {"unchanged", "in_sync", "on"}


class Ending(Struct, frozen=True):
    """How the model, or the built-in plan, came to its end."""

    by_model: bool
    claims: Sequence[Claim] = ()
    stopped_by: str = ""  # why it did not get there, if it did not
    expected: Sequence[Claim] = ()  # what the request plainly means, which a model's success must bear out


def facts_of(trace: Trace, ending: Ending) -> list[str]:
    if trace.report.protocol is None:
        return []
    facts = facts_against(ending.claims, trace, complete=ending.by_model)
    success = (
        _did_something(trace) and ending.claims and all(claim.kind != "failed" for claim in ending.claims)
    )
    return facts or (facts_against(ending.expected, trace, complete=False) if success else [])


def verdict_of(trace: Trace, ending: Ending, facts: Sequence[str]) -> Verdict:
    """By readback. An audit can only turn a good verdict into `disputed`."""
    kinds = {claim.kind for claim in ending.claims}
    if trace.report.protocol is None:
        return Verdict.FAILED
    if facts:
        return Verdict.CONTRADICTED if ending.by_model else Verdict.FAILED
    owned_up = not ending.by_model or bool(kinds - SAY_NO_CHANGE or (kinds and trace.altered))
    if trace.changed and (ending.stopped_by or not owned_up):
        return Verdict.INCOMPLETE
    if trace.failures or trace.overtaken or trace.stands_still:
        return Verdict.FAILED
    if ending.stopped_by:
        return Verdict.REFUSED
    if trace.errors and not (ending.by_model and trace.done):  # a model may get it right at the next try
        return Verdict.FAILED
    if ("failed" in kinds and trace.done) or (trace.did(requests.Apply) and not trace.owed):
        return Verdict.FAILED
    return Verdict.VERIFIED if _did_something(trace) else Verdict.NO_CHANGE


def _did_something(trace: Trace) -> bool:
    return bool(trace.changed or trace.did(requests.Restore, requests.Identify))


def concluded(request: str, box: Toolbox, ending: Ending) -> Turn:
    """As of the toolbox's latest read."""
    trace = box.trace
    facts = facts_of(trace, ending)
    verdict = verdict_of(trace, ending, facts)
    return Turn(
        request=request,
        verdict=verdict,
        reply=" ".join(dict.fromkeys(filter(None, _reply(trace, ending, verdict, facts[:MOST_FACTS])))),
        receipt=receipt(trace),
        report=trace.report,
        built_in=not ending.by_model,
        calls=tuple(box.calls),
        claims=tuple(ending.claims),
        reversal=box.reversal,
        undid=tuple(trace.undid),
    )


def remedy(trace: Trace) -> str:
    """What to try, for a change that did not hold."""
    report = trace.report
    if report.protocol is None:
        return f"{report.no_connection} {report.remedy}"
    return " ".join(dict.fromkeys(filter(None, map(remedy_for, trace.failures))))


def _reply(trace: Trace, ending: Ending, verdict: Verdict, facts: Sequence[str]) -> list[str]:
    told = account(trace)
    match verdict:
        case Verdict.VERIFIED:
            resent = f"Sent again: {receipt(trace).headline}." if trace.did(requests.Restore) else ""
            return [resent, *told]
        case Verdict.NO_CHANGE:
            already = trace.done and not ending.by_model  # a model may have set something else than was asked
            return ["Nothing changed: it was already so." if already else "Nothing changed.", *told]
        case Verdict.REFUSED:
            return [ending.stopped_by, "Nothing changed."]
        case Verdict.INCOMPLETE:
            return [ending.stopped_by or "The model did not say what it had done.", *told, remedy(trace)]
        case Verdict.CONTRADICTED:
            opening = "Readback contradicts the model, so its words are withheld."
            return [opening, *facts, *(told if trace.changed else ["Nothing changed."])]
    # The service's refusal may repeat what it was given.
    errors = ["A call by the model was refused." if ending.by_model else error for error in trace.errors]
    if not trace.acted and trace.report.protocol:
        return ["Nothing changed.", *errors, *facts]
    obstacle = in_force(trace.report) if not trace.failures and trace.report.protocol else ""
    return [_failure(trace), *errors, *([] if trace.failures else facts), *told, obstacle, remedy(trace)]


def _failure(trace: Trace) -> str:
    left = {zone.ref: zone.state for zone in trace.left.zones}
    held_at_first = trace.owed and all(left.get(ref) is State.IN_SYNC for ref in trace.owed)
    if trace.report.protocol is None:
        return "That was done, but it can no longer be confirmed." if held_at_first else "That did not work."
    if held_at_first and (trace.failures or trace.overtaken):
        return "That was done, but something else has changed the lights since."
    if trace.only_unconfirmable:
        return "That was sent, but it cannot be confirmed."
    confirmed = set(trace.altered) - {zone.ref for zone in trace.failures}
    return "That worked only in part." if confirmed or trace.deeds else "That did not work."
