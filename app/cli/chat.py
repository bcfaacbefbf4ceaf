"""`holdlight chat` and `holdlight mcp`."""

import asyncio
from argparse import Namespace
from importlib.util import find_spec

from app.agent.assistant import Assistant
from app.agent.showing import needs_receipt, signature
from app.agent.text import plain
from app.agent.verify.turn import Turn, Verdict
from app.cli.asking import ask, door
from app.cli.caller import LeftToClient, this_thread
from app.cli.output import print_json, say
from app.cli.styled import Styled, print_lines
from app.cli.table import swatches
from app.desktop.signals import end_at_once_on_quit_signal
from app.errors import BadInput, HoldlightError
from app.money import DOLLAR, Spend
from app.service.patience import GaveUp
from app.service.report_json import report_json
from app.service.requests import Asks, R, Spending
from app.service.writer import CommandDoor


def chat(arguments: Namespace) -> int:
    text = " ".join(arguments.text)
    if this_thread.client:
        turn = _in_the_app(arguments, text)
    else:
        turn = asyncio.run(_until_done(door(arguments), text, arguments.to_model))
    try:
        spend = ask(arguments, Spending()).spend
    except HoldlightError as problem:  # the turn has happened, so it must still be reported
        spend = None
        say(f"Today's spend is unknown. {problem}")
    if arguments.json:
        print_json(_as_json(turn, spend))
    else:
        _print(turn, spend)
    for note in (*turn.notes, *turn.report.notes):
        say(note)
    if turn.verdict.good:
        return 0
    return 3 if turn.report.protocol is None else 1


def mcp(arguments: Namespace) -> int:
    if find_spec("mcp") is None:
        raise BadInput(
            'This needs the optional extra: install Holdlight again as ".[mcp]" (see docs/installing.md).'
        )
    from app.agent.mcp_server import serve

    with end_at_once_on_quit_signal():  # unwinding would wait for the thread that reads stdin
        asyncio.run(serve(door(arguments)))
    return 0


class _ClientsDoor:
    """It blocks, on a thread that has nothing else to do."""

    def __init__(self, arguments: Namespace) -> None:
        self._arguments = arguments

    async def ask(self, request: Asks[R]) -> R:
        return ask(self._arguments, request)


def _in_the_app(arguments: Namespace, text: str) -> Turn:
    """A model's turn is left to the client, which has its own key and its own Ctrl+C."""
    assistant = Assistant(_ClientsDoor(arguments))
    if arguments.to_model or not (turn := asyncio.run(assistant.turn_if_understood(text))):
        raise LeftToClient
    return turn


async def _until_done(way_in: CommandDoor, text: str, to_model: bool) -> Turn:
    """Ctrl+C is the Stop button."""
    assistant = Assistant(way_in)
    turn = asyncio.create_task(assistant.turn(text, to_model=to_model))
    try:
        return await asyncio.shield(turn)
    except asyncio.CancelledError:
        assistant.stop()
        way_in.hurry()
    try:
        return await turn
    except GaveUp as problem:
        say(str(problem))
        raise KeyboardInterrupt from problem


def _as_json(turn: Turn, spend: Spend | None) -> dict[str, object]:
    return {
        "reply": turn.reply,
        "words": turn.words,
        "objection": turn.objection,
        "suggestions": turn.suggestions,
        "verdict": turn.verdict,
        "report": report_json(turn.report),
        "built_in": turn.built_in,
        "receipt": turn.receipt,
        "audit": turn.audit,
        "unaudited": "" if turn.audit.startswith("Auditor") else turn.words,
        "claims": turn.claims,
        "calls": [
            {"name": call.name, "arguments": call.arguments, "result": call.result.text}
            for call in turn.calls
        ],
        "notes": turn.notes,
        "cost_usd": turn.cost / DOLLAR,
        "spent_today_usd": spend and spend.spent / DOLLAR,
        "daily_budget_usd": spend and spend.cap / DOLLAR,
    }


def _print(turn: Turn, spend: Spend | None) -> None:
    receipt, verdict = turn.receipt, turn.verdict
    lines = []
    for speaker, words in (("model", turn.words), ("auditor", turn.objection)):
        if words:  # on one line, so that none of it can pass for a verdict
            lines.append(Styled((f"The {speaker} says: ", "dim"), (f"“{' '.join(words.split())}”", "italic")))
    if needs_receipt(turn):
        headline = plain(f"{verdict.glyph} {verdict.word} · {receipt.headline}")
        lines.append(Styled((headline, "green" if verdict.good else "bold yellow")))
    lines.append(Styled(plain(turn.reply, 4000)))
    lines += [Styled(("  Try: ", "dim"), plain(sentence)) for sentence in turn.suggestions]
    if receipt.after:
        lines.append(Styled(swatches(receipt.before), " → ", swatches(receipt.after)))
    lines += [Styled(plain(problem)) for problem in receipt.problems]
    if needs_receipt(turn):
        footer = (signature(turn), str(spend or ""), "demo" if turn.report.demo else "")
        lines.append(Styled((" · ".join(filter(None, footer)), "dim")))
    if verdict is Verdict.DISPUTED and turn.can_undo:
        lines.append(Styled("The change stands. `holdlight chat undo` takes it back."))
    print_lines(*lines)
