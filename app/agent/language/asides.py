"""Finds the request in a sentence that also gives a reason or chats: "I'm about to stream, go purple"."""

import re

from app.agent.language.known import Known
from app.agent.language.reading import Row, rows_of
from app.agent.language.vocabulary import Phrase, Word, aside_words, common, listed, names_of, phrase_of
from app.colour.names import led_colour

MOST_WORDS = 14
BREAK = re.compile(
    r"((?:[,;.!?]+|\s[-\u2013\u2014]+)\s+(?:so\s+)?|\s+so\s+(?=can|could|please|make|turn|set|dim|give|go|put|switch)"
    r"|\s+(?=(?:because|cause|cuz|coz|since|like (?:the|an?)|so (?:that|i|we|my|it)|for)\b))",
    re.IGNORECASE,
)
NAMES_OF_LIGHTS = {"zone", "key", "scene"}
ONLY_OF_LIGHT = {*NAMES_OF_LIGHTS, "colour", "light_colour", "look", "source", "motion", "complaint"}


def rows_without_asides(text: str, known: Known) -> list[Row]:
    """Empty if there is no aside, or if what is left may be about something that an aside named."""
    pieces = BREAK.split(text)
    request, kinds = "", set[str]()
    for part, mark in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        if kind := _kind_of_aside(phrase_of(part), known, is_first=not (request or kinds)):
            kinds.add(kind)
        else:
            request += part + mark
    rows = rows_of(request, known) if kinds else []
    return rows if kinds == {"whole"} else list(filter(_stands_alone, rows))


def _stands_alone(row: Row) -> bool:
    """Not the "turn it down" that follows "I'm playing a record", nor the "red" after "I'm buying a hat"."""
    words = [word for word in row if word.kind not in ("comma", "then") and word != Word("filler")]
    if len(words) == 1 and words[0].kind != "step":
        return False
    return any(
        word.kind in ONLY_OF_LIGHT
        or word in (Word("lights", "lights"), Word("lights", "all"))
        or (word.value.startswith(("brightness", "saturation")) and not word.value.endswith("vague"))
        for word in words
    )


def _kind_of_aside(pieces: Phrase, known: Known, *, is_first: bool) -> str | None:
    """It opens as one does, and has no word that could alter, deny, put off or condition a request."""
    while pieces and pieces[0] in listed("before_an_aside"):
        pieces = pieces[1:]
    while pieces and pieces[-1] in (".", "!", "please", "thanks"):
        pieces = pieces[:-1]
    if not 0 < len(pieces) <= MOST_WORDS:
        return None
    length, openers = aside_words().starting(pieces)
    rest = pieces[length:]
    if not rest and (Word("whole") in openers or (is_first and Word("first") in openers)):
        return "whole"
    if Word("dislike") in openers:  # of what shows now
        rest = tuple(piece for piece in rest if not (led_colour(piece) or piece in ("colour", "colours")))
    elif Word("opener") not in openers:
        return None
    return "open" if all(_is_harmless(rest[at:], known) for at in range(len(rest))) else None


def _is_harmless(pieces: Phrase, known: Known) -> bool:
    """Of the word with which these start."""
    first, names = pieces[0], names_of(known)
    if not first.isalpha() or first in listed("not_in_asides") or led_colour(first):
        return False
    kinds = {word.kind for word in common().starting(pieces)[1]}
    named = [*names.whole.starting(pieces)[1], *(() if kinds else names.loose.starting(pieces)[1])]
    if any(word.kind in ("zone", "appliance") for word in named):
        return False
    return not kinds & listed("kinds_not_in_asides")
