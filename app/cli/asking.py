"""Puts a command's requests to the service, and prints the reply."""

import asyncio
from argparse import Namespace
from typing import cast

from app.cli.caller import this_thread
from app.cli.output import print_json, say
from app.desktop.places import find_places
from app.lighting.remedies import EMPTY_HEADERS, NO_DEVICES, list_headers
from app.lighting.report import Report, State
from app.service.envelopes import Envelope
from app.service.replies import Outcome
from app.service.report_json import report_json
from app.service.requests import Asks, R, Request
from app.service.writer import CommandDoor


def door(arguments: Namespace) -> CommandDoor:
    return CommandDoor(find_places(arguments.demo), arguments.server)


def ask(arguments: Namespace, request: Asks[R]) -> R:
    if client := this_thread.client:
        return cast(R, client.ask(Envelope(cast(Request, request), arguments.server)))
    return asyncio.run(door(arguments).ask(request))


def show(arguments: Namespace, reply: Outcome, more: dict[str, str] | None = None) -> None:
    """`more` are further keys for the JSON."""
    if arguments.json:
        print_json(report_json(reply.report, reply.addressed) | (more or {}))
    elif reply.report.protocol:
        from app.cli.table import print_report

        print_report(reply.scoped)
    for message in filter(None, (reply.message, *remarks(reply.report))):
        say(message)


def remarks(report: Report) -> list[str]:
    lines = list(report.notes)
    if report.no_devices and not report.waiting:
        lines.append(NO_DEVICES)
    if (lit := report.still_lit) and report.protocol:
        lines.append(f"Not turned off, or not known to be: {', '.join(zone.layout.title for zone in lit)}.")
    if empty := report.in_state(State.EMPTY):
        lines.append(f"{list_headers(empty)}\n{EMPTY_HEADERS}")
    if report.protocol is None and report.problem:
        lines.append(f"{report.no_connection} {report.remedy}")
    for number, question in enumerate(report.questions, 1):
        known = " or ".join(f"{key}/" for key in question.candidates)
        lines.append(
            f"Is {question.id} the same device as {known}? Nothing is written to it until you run "
            f"`holdlight answer {number} {question.candidates[0]}/` or `holdlight answer {number} new`."
        )
    return lines


def edit_status(reply: Outcome) -> int:
    """For commands that may rightly leave a zone unmanaged."""
    report = reply.scoped
    wrong = any(z.state.counts_against or (report.by_name and z.state.absent) for z in report.zones)
    return report.exit_status if wrong else 0
