"""`holdlight doctor`."""

from argparse import Namespace

from app import __version__
from app.cli.asking import ask
from app.cli.bug_report import print_bug_report
from app.cli.output import print_json
from app.cli.styled import Styled, print_table
from app.errors import HoldlightError
from app.service.replies import Check, Health
from app.service.requests import Doctor

STYLES = {Health.OK: "green", Health.OFF: "dim", Health.WARNING: "yellow", Health.PROBLEM: "bold red"}


def doctor(arguments: Namespace) -> int:
    if arguments.report:
        return print_bug_report(arguments)
    try:
        checks = ask(arguments, Doctor()).checks
    except HoldlightError as problem:
        checks = (Check.of_start_up(problem),)
    problems = len([check for check in checks if check.level is Health.PROBLEM])
    if arguments.json:
        print_json({"version": __version__, "demo": arguments.demo, "problems": problems, "checks": checks})
    else:
        print_table(("", "Check", "Finding"), map(_row, checks))
        print(
            f"Holdlight {__version__}{' (demo)' if arguments.demo else ''}. Problems: {problems or 'none'}."
        )
    return int(problems > 0)


def _row(check: Check) -> list[str | Styled]:
    finding = Styled(
        check.detail,
        (f"\n{check.firing}", "dim") if check.firing else "",
        (f"\nFix: {check.fix}", "cyan") if check.fix else "",
    )
    return [Styled((check.level.glyph, STYLES[check.level])), check.name, finding]
