"""`holdlight doctor`."""

from argparse import Namespace
from datetime import datetime

from rich.text import Text

from app import __version__
from app.cli.asking import ask
from app.cli.output import print_json
from app.cli.table import print_table
from app.errors import HoldlightError
from app.service.requests import Check, Doctor

LOOKS = {"ok": ("✔", "green"), "off": ("–", "dim"), "warning": ("!", "yellow"), "problem": ("✖", "bold red")}


def doctor(arguments: Namespace) -> int:
    try:
        checks = ask(arguments, Doctor()).checks
    except HoldlightError as problem:
        fix = "Mend what the message names, then run doctor again."
        checks = (Check("Files", "Start-up", "problem", str(problem), fix),)
    problems = sum(check.level == "problem" for check in checks)
    if arguments.json:
        print_json({"version": __version__, "demo": arguments.demo, "problems": problems, "checks": checks})
    else:
        print_table(("", "Check", "Finding"), map(_row, checks))
        print(f"Holdlight {__version__}{' (demo)' * arguments.demo}. Problems: {problems or 'none'}.")
    return int(problems > 0)


def _row(check: Check) -> list[str | Text]:
    finding = Text(check.detail)
    if check.last_fired:
        finding.append(
            f"\nLast fired {datetime.fromtimestamp(check.last_fired):%Y-%m-%d %H:%M}: {check.outcome}"
        )
    elif check.topic == "Automations":
        finding.append("; never fired", "dim")
    if check.fix:
        finding.append(f"\nFix: {check.fix}", "cyan")
    return [Text(*LOOKS[check.level]), check.name, finding]
