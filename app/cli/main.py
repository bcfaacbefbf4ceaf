"""The `holdlight` command."""

import os
import sys
from argparse import Namespace
from importlib import import_module

from app.cli.output import print_json, say
from app.cli.parser import build_parser
from app.errors import HoldlightError

INTERRUPTED = 130


def main() -> int:
    windowless = sys.stderr is None and sys.platform == "win32"  # holdlightw
    _prepare_streams()
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    arguments = build_parser().parse_args()
    try:
        if not arguments.run.startswith("resident:"):
            return _run(arguments, windowless)
        from app.cli.relay import relayed_output

        with relayed_output():
            return _run(arguments, windowless)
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
        sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]


def _run(arguments: Namespace, windowless: bool) -> int:
    # Imported here, so that --help and --version do not wait for them.
    import logging

    from app.cli.log_setup import TOLD, start_logging
    from app.desktop.log_file import unexpected
    from app.desktop.places import find_places

    log = find_places(arguments.demo).log
    start_logging(log)
    # Each command's module is loaded only when it runs: Qt and the model SDK are slow to import.
    module, _, function = arguments.run.partition(":")
    try:
        return int(getattr(import_module(f"app.cli.{module}"), function)(arguments))
    except HoldlightError as problem:
        _report(str(problem), arguments, windowless)
        return problem.exit_status
    except KeyboardInterrupt:
        say("Interrupted. `holdlight status` shows what is true now.")
        return INTERRUPTED
    except BrokenPipeError:
        raise
    except Exception as problem:
        logging.getLogger(TOLD).exception("The command %s failed", function)
        _report(unexpected(problem, log), arguments, windowless)
        return 1


def _report(error: str, arguments: Namespace, windowless: bool) -> None:
    say(error)
    if windowless:
        from app.desktop.display import alert

        alert(error)
    if getattr(arguments, "json", False):
        print_json({"state": "unknown", "error": error, "zones": []})
