"""What is written in figures: numbers, times, lengths of time, colours in a notation, ranges of keys."""

import re
from collections.abc import Callable

from app.agent.language.vocabulary import Unclear, Word, word_lists
from app.colour.typed import parse_colour
from app.errors import BadInput

ENDS = r"(?![\w:]|[.,][0-9])"
# Hex needs a digit or an ff, as "facade" is hex too.
NOTATION = (
    r"(?:#|0x)[0-9a-f]+|(?=[a-f]*(?:[0-9]|ff))[0-9a-f]{6}|[a-f](?=[0-9a-f]?0)[0-9a-f]{2}(?<!f10)"
    r"|(?:rgba?|hs[lvb]a?) ?\([^()]*\)|[0-9]{4,5} ?(?:k|kelvin)"
    r"|[0-9]{1,3}%?(?:(?:, ?| )[0-9]{1,3}%?){2,3}"
)
CLOCK = (
    r"(?P<hour>[0-9]{1,2})(?:[:.](?P<minute>[0-5][0-9]))? ?(?:o'?clock )?"
    r"(?:(?P<am>a\.?m\b|in the morning)|(?P<pm>p\.?m\b|in the (?:evening|afternoon))"
    r"|(?P<night>(?:at|every|each) night))"
)


def literal_at(text: str, start: int) -> tuple[Word, int] | None:
    """The word that starts here, and where it ends."""
    for pattern, read in READERS:
        if match := pattern.match(text, start):
            return read(match), match.end()
    return None


def in_figures(pieces: tuple[str, ...]) -> tuple[int, int] | None:
    """The number that these words start with, and how many of them it takes."""
    values = word_lists()["numbers"]
    if pieces[0] not in values:
        return None
    first, second = values[pieces[0]], values.get("".join(pieces[1:2]), 0)
    if second == 100:
        return first * second, 2
    return (first + second, 2) if first >= 20 and 0 < second < 10 else (first, 1)


def _colour(match: re.Match[str]) -> Word:
    try:
        return Word("colour", parse_colour(match[0]))
    except BadInput as problem:
        raise Unclear(str(problem)) from problem


def _twelve_hours(match: re.Match[str]) -> Word:
    hour = int(match["hour"])
    if not 1 <= hour <= 12:
        raise Unclear(f"{match[0]!r} is no time of day.")
    late = match["pm"] or (match["night"] and 6 <= hour < 12)
    return Word("time", f"{hour % 12 + (12 if late else 0):02}:{match['minute'] or '00'}")


def _twenty_four_hours(match: re.Match[str]) -> Word:
    hour = int(match[1])
    sure = hour > 12 or match[1].startswith("0")
    return Word("time", f"{hour % 24:02}:{match[2]}{'' if sure else '?'}")


def _minutes(match: re.Match[str]) -> Word:
    return Word("minutes", str(float(match[1]) * {"s": 1 / 60, "m": 1, "h": 60}[match[2][0].lower()]))


def _key_range(match: re.Match[str]) -> Word:
    return Word("key_range", f"{match[1]}-{match[2]}".lower())


def _number(match: re.Match[str]) -> Word:
    return Word("number", match[1] + ("%" if match[2] else ""))


_READERS: dict[str, Callable[[re.Match[str]], Word]] = {
    NOTATION: _colour,
    CLOCK: _twelve_hours,
    r"([01]?[0-9]|2[0-4]):([0-5][0-9])": _twenty_four_hours,
    r"([0-9]{1,4}(?:\.[0-9]+)?) ?(min(?:ute)?s?|m|hours?|hrs?|h|sec(?:ond)?s?)": _minutes,
    r"(f[0-9]{1,2}) ?(?:-|to|through) ?(f[0-9]{1,2})(?: keys)?": _key_range,
    r"keys ([0-9a-z])-([0-9a-z])": _key_range,
    r"((?:(?<![\w.])[+-])?[0-9]{1,3})( ?(?:%|per ?cent|pct))?": _number,
}
READERS = [(re.compile(f"(?:{pattern}){ENDS}", re.I | re.A), read) for pattern, read in _READERS.items()]
