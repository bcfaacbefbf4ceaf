"""Failures that the owner can act on. Each message names the cause and, where there is one, the fix."""

from collections.abc import Iterable


class HoldlightError(Exception):
    exit_status = 1


class BadInput(HoldlightError):
    """The request or a file was wrong, and nothing changed."""

    exit_status = 2


class Unreachable(HoldlightError):
    """OpenRGB did not answer."""

    exit_status = 3


def unknown(what: str, given: str, choices: Iterable[str]) -> BadInput:
    """The error for a name that matches nothing, with the nearest valid ones."""
    from difflib import get_close_matches

    by_folded = {choice.casefold(): choice for choice in choices}
    shown = given[:80]
    nearest = get_close_matches(shown.casefold(), by_folded, n=5, cutoff=0.6) or get_close_matches(
        shown.casefold(), by_folded, n=5, cutoff=0
    )
    hint = f"Nearest: {', '.join(by_folded[name] for name in nearest)}." if nearest else "There are none yet."
    return BadInput(f"Unknown {what} {shown!r}. {hint}")
