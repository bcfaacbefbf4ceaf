"""Commands that move the whole set-up to and from one file."""

import os
from argparse import Namespace

from app.cli.asking import ask, edit_status, show
from app.cli.caller import as_typed
from app.cli.lighting import AUTHOR
from app.cli.output import print_json, say
from app.errors import BadInput
from app.service.requests import Export, Import


def export(arguments: Namespace) -> int:
    reply = ask(arguments, Export(_absolute(arguments.file)))
    say(reply.message)
    if arguments.json:
        print_json({"file": os.fsdecode(reply.file)})
    return 0


def import_(arguments: Namespace) -> int:
    reply = ask(arguments, Import(_absolute(arguments.file), AUTHOR))
    show(arguments, reply.outcome, more={"replaced": os.fsdecode(reply.replaced)})
    report = reply.outcome.report
    if report.protocol is None:
        say("The import is kept, but it is not on the lights yet.")
    if report.protocol is None or report.questions:
        return report.exit_status or 1
    return edit_status(reply.outcome)


def _absolute(file: str) -> bytes:
    if not file:
        raise BadInput("An empty word names no file. Is a shell variable unset?")
    if file == "-":
        raise BadInput("Give a file's name: an export does not go through a pipe.")
    return os.fsencode(as_typed(file))
