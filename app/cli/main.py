"""The `holdlight` command."""

import gc
import os
import sys
from importlib import import_module

from app.cli.output import print_json, say
from app.cli.parser import build_parser
from app.errors import HoldlightError


def main() -> int:
    gc.set_threshold(10_000)  # imports make objects that stay, and sweeping them slows every start
    if windowless := sys.stderr is None:  # holdlightw on Windows
        sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    elif sys.platform == "win32":
        # In a pipe or a file, the ANSI code page would turn every state's glyph into "?".
        sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    arguments = build_parser().parse_args()
    # Each command's module is loaded only when it runs: Qt and the model SDK are slow to import.
    module, _, function = arguments.run.partition(":")
    try:
        return int(getattr(import_module(f"app.cli.{module}"), function)(arguments))
    except HoldlightError as problem:
        say(str(problem))
        if windowless:
            from app.desktop.display import alert

            alert(str(problem))
        if getattr(arguments, "json", False):
            print_json({"state": "unknown", "error": str(problem), "zones": []})
        return problem.exit_status
    except KeyboardInterrupt:
        say("Interrupted. `holdlight status` shows what is true now.")
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit would flush again
        return 1
