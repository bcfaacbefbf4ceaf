"""Mends typos. A word that English has is never one: "bed" is not "red"."""

import gzip
import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from string import ascii_lowercase

from app.agent.language.vocabulary import listed

SHORT, LONGEST = 3, 16  # letters
DRAWN_OUT = re.compile(r"(.)\1{2,}")
KEY_ROWS = "qwertyuiop asdfghjkl zxcvbnm"


def meant_by(typed: str, is_known: Callable[[str], bool]) -> list[tuple[str, ...]]:
    """The known words that are one slip away, or else two of them that have run together."""
    if not (SHORT <= len(typed) <= LONGEST and typed.isascii() and typed.isalpha()):
        return []
    near: list[tuple[str, ...]] = [(word,) for word in sorted(_one_slip_from(typed)) if is_known(word)]
    drawn_out = {(DRAWN_OUT.sub(kept, typed),) for kept in (r"\1", r"\1\1")}  # "reddd"
    near = near or sorted(words for words in drawn_out if is_known(words[0]))
    halves = ((typed[:cut], typed[cut:]) for cut in range(2, len(typed) - 1))
    near = near or [pair for pair in halves if all(map(is_known, pair))]
    return near if near and not _is_a_word(typed) else []


def _one_slip_from(typed: str) -> set[str]:
    """Nearly any three letters are close to some word, so those may only have slipped in likely ways."""
    short = len(typed) == SHORT
    words = set()
    for at, letter in enumerate(typed):
        before, after = typed[:at], typed[at + 1 :]
        words.add(before + after[:1] + letter + after[1:])
        if not short or after.startswith(letter):
            words.add(before + after)
        for other in ascii_lowercase:
            words.add(before + letter + other + after)
            if (
                not short
                or letter + other in KEY_ROWS
                or other + letter in KEY_ROWS
                or letter + other == "gh"
            ):
                words.add(before + other + after)
            if not short:
                words.add(other + typed)
    return words


def _is_a_word(typed: str) -> bool:
    spellings = [typed, f"{typed[:-1]}'{typed[-1]}"] if typed[-1] in "std" else [typed]  # it may be "he's"
    return typed in listed("not_typos") or any(f'"{each}"'.encode() in _english() for each in spellings)


@cache
def _english() -> bytes:
    """pyspellchecker's words, as JSON. Searching the bytes takes a tenth of the memory of loading it."""
    return gzip.decompress((files("spellchecker") / "resources" / "en.json.gz").read_bytes())
