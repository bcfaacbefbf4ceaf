"""Runs a thin client's command line in the running app, on the thread that serves that client."""

import json
from functools import partial

from app.cli.caller import Client, LeftToClient, this_thread
from app.cli.commands import run_command
from app.cli.failures import reported
from app.cli.parser import build_parser
from app.cli.thin_client import is_quick
from app.service.socket_server import AskForCaller

NOT_TAKEN_UP = None


def run_for_client(line: bytes, ask: AskForCaller, *, demo: bool) -> bytes:
    words, folder, at_terminal, server = json.loads(line)
    client = this_thread.client = Client(folder, at_terminal, ask, printed=[])
    try:
        status = _run(words, server, demo)
    except LeftToClient:
        status = NOT_TAKEN_UP
    finally:
        this_thread.client = None
    return json.dumps((status, [] if status is NOT_TAKEN_UP else client.printed)).encode()


def _run(words: list[str], server: str, demo: bool) -> int | None:
    try:
        arguments = build_parser().parse_args(words)
    except SystemExit:  # help, or a mistake: the client's own grammar says it
        return NOT_TAKEN_UP
    if arguments.demo != demo or not is_quick(words):
        return NOT_TAKEN_UP
    arguments.server = arguments.server or server
    return reported(partial(run_command, arguments), as_json=arguments.json, demo=demo)
