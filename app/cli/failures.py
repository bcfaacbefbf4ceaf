"""How a command that fails ends: with a message, an exit status, and for a bug a line in the log."""

from collections.abc import Callable

from app.cli.output import fail, print_json_refusal, say
from app.errors import HoldlightError

INTERRUPTED = 130


def reported(command: Callable[[], int | None], *, as_json: bool, demo: bool) -> int | None:
    try:
        return command()
    except HoldlightError as problem:
        error, status = str(problem), problem.exit_status
    except KeyboardInterrupt:
        say("Interrupted. `holdlight status` shows what is true now.")
        return INTERRUPTED
    except BrokenPipeError:
        raise
    except Exception as problem:  # noqa: BLE001 - it is logged
        error, status = _logged(problem, demo), 1
    fail(error)
    if as_json:
        print_json_refusal(error)
    return status


def _logged(problem: Exception, demo: bool) -> str:
    import logging

    from app.cli.log_setup import TOLD, start_logging
    from app.desktop.log_file import unexpected
    from app.desktop.places import find_places

    log = find_places(demo).log
    start_logging(log)  # a thin client has not yet
    logging.getLogger(TOLD).error("The command failed", exc_info=problem)
    return unexpected(problem, log)
