"""Hands a command line to the running app, and prints what comes back.

Hotkeys and status bars wait for this, so it imports as little as it can: not even the grammar.
"""

import json
import os
import sys
from collections.abc import Sequence

from app.cli import output, styled
from app.desktop.places import find_places
from app.service.local_socket import COMMAND_LINE, MAX_REQUEST, Call
from app.service.patience import Wait

SERVER_VARIABLE = "HOLDLIGHT_SERVER"
# They only ask the service and print. The others have work of their own, or must run when the app is stuck.
QUICK_COMMANDS = {
    *("apply", "status", "undo", "redo", "history", "pause", "resume", "snooze", "scene", "rules"),
    *("zone", "device", "headers", "answer", "export", "import", "chat"),
}
PRINTERS = {
    each.__name__: each
    for each in (output.say, output.fail, output.print_text, styled.print_pieces, styled.print_cells)
}


def is_quick(words: Sequence[str]) -> bool:
    bare = (word for before, word in zip(["", *words], words, strict=False) if before != "--server")
    command = next((word for word in bare if not word.startswith("-")), None)
    return command in QUICK_COMMANDS and not {"-h", "--help"}.intersection(words)


def run_in_the_app(words: Sequence[str]) -> int | None:
    """The exit status, or None if no app has taken it up."""
    try:
        line = (words, os.getcwd(), sys.stdout.isatty(), os.environ.get(SERVER_VARIABLE, ""))  # noqa: PTH109
    except FileNotFoundError:  # the working folder is gone
        return None
    data = COMMAND_LINE + json.dumps(line).encode()
    if len(data) > MAX_REQUEST:
        return None
    answer = Call(find_places("--demo" in words), data).answer(Wait(output.say))
    if answer is None or not answer.startswith(COMMAND_LINE):
        return None
    status, printed = json.loads(answer.removeprefix(COMMAND_LINE))
    for function, arguments in printed:
        PRINTERS[function](*arguments)
    return None if status is None else int(status)
