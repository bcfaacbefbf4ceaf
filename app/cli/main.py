"""The `holdlight` command."""

import gc
import os
import sys
from contextlib import nullcontext
from functools import partial

from app.cli.failures import reported
from app.cli.output import say
from app.cli.thin_client import SERVER_VARIABLE, is_quick, run_in_the_app


def main() -> int:
    _prepare_streams()
    try:
        return _run_quickly(sys.argv[1:]) if is_quick(sys.argv[1:]) else _run_here()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit would flush again
        return 1
    except OSError as problem:
        say(f"Cannot print: {problem.strerror}.")
        return 1


def _prepare_streams() -> None:
    if sys.stdout is None:
        sys.stdout = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    if sys.platform == "win32":
        # In a pipe or a file, the ANSI code page would turn every state's glyph into "?".
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)  # type: ignore[union-attr]
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]


def _run_quickly(words: list[str]) -> int:
    # Looking for garbage among the imports, and again at the exit, is a sixth of such a process's time.
    gc.disable()
    try:
        status = reported(partial(run_in_the_app, words), as_json="--json" in words, demo="--demo" in words)
        return _run_here() if status is None else status
    finally:
        gc.freeze()


def _run_here() -> int:
    from app.cli.parser import build_parser

    arguments = build_parser().parse_args()
    arguments.server = arguments.server or os.environ.get(SERVER_VARIABLE, "")

    # Imported here, so that --help and --version do not wait for them.
    from app.cli.commands import run_command
    from app.cli.log_setup import start_logging
    from app.cli.relay import relayed_output
    from app.desktop.places import find_places

    with relayed_output() if arguments.run.startswith("resident:") else nullcontext():
        start_logging(find_places(arguments.demo).log)
        as_json = getattr(arguments, "json", False)
        return reported(partial(run_command, arguments), as_json=as_json, demo=arguments.demo) or 0
