"""Finds the request in a sentence that also gives a reason or chats: "I'm about to stream, go purple"."""

import re
from typing import NamedTuple

from app.agent.language.idioms import MOTION
from app.agent.language.known import Known
from app.agent.language.reading import Row, rows_of, skimmed
from app.agent.language.sentence import wishes_of
from app.agent.language.subject import is_machinery
from app.agent.language.vocabulary import Phrase, Unclear, Word, aside_words, listed, phrase_of
from app.colour.names import led_colour

MOST_WORDS, MOST_PARTS = 16, 8
BREAK = re.compile(
    r"((?:[,;.!?]+|\s-+)\s+(?:so\s+)?"
    r"|\s+so\s+(?=can|could|please|make|turn|set|dim|give|go|put|switch|kill|let|you|just)"
    r"|\s+(?=(?:because|cause|cuz|coz|bc|since|like (?:the|an?)|for"
    r"|so (?:that|i|im|i'm|we|my|it|its|it's|they|the)"
    r"|to (?:match|go with|suit|fit|celebrate|help|save|set the)|(?:can|could) (?:you|u))\b))",
    re.IGNORECASE,
)
NAMES_OF_LIGHTS = {"zone", "key", "scene"}
ONLY_OF_LIGHT = {*NAMES_OF_LIGHTS, "colour", "light_colour", "look", "source", "motion", "complaint"}
COMMANDING = {*NAMES_OF_LIGHTS, "verb", "ask", "step", "level", "off", "turn_on", "halt", "command", "save"}
COMMANDING |= {"delete", "remove", "rename", "match", "more", "less", "too", "complaint", "night_hours"}
PLEASE = Word("filler", "please")
PLACING = ("on", "from", "at", "by", "filler")  # "in" is a filler
UNDO, STILL, GO_DARK = Word("command", "undo"), Word("motion", "none"), Word("off", "lights")
IT, LIGHTS = Word("lights", "it"), Word("lights", "lights")


class Aside(NamedTuple):
    """What is passed over, and what the request has to be like for that to be safe."""

    stock: bool = False  # a set phrase, which goes with any request
    about: Row = ()  # the lights or the scene that it names, which "it" then stands for
    foreign: bool = False  # it is about some other thing, which "it" would stand for
    needs_colour: bool = False  # it speaks of a colour, so the request has to name its own


def rows_without_asides(text: str, known: Known) -> list[Row]:
    """Empty if there is no aside, or if what is left may be about something that an aside named."""
    pieces = BREAK.split(text, MOST_PARTS)
    request, asides, follows_a_remark = "", list[Aside](), False
    for part, mark in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        if aside := _aside(_trimmed(phrase_of(part)), known, leads=not request):
            asides.append(aside)
            follows_a_remark |= not (request or aside.stock)
        else:
            request += part + mark
    rows = rows_of(request, known) if asides else []
    if follows_a_remark:
        rows = [row for row in rows if _commands(row, phrase_of(request))]
    for aside in asides:
        rows = [fitted for row in rows if (fitted := _beside(aside, row))]
    return rows if all(aside.stock for aside in asides) else list(filter(_stands_alone, rows))


def _commands(row: Row, pieces: Phrase) -> bool:
    """A fragment may only go on with the remark: "we got a kitten, black and white"."""
    if not row or pieces[0] == "no":  # "it is just a box, no lights"
        return False
    is_a_verb = row[0].kind in ("quality", "way") and len(row) > 1 and row[1].kind != "colour"
    return is_a_verb or any(word.kind in COMMANDING or word in (LIGHTS, PLEASE, STILL) for word in row)


def _beside(aside: Aside, row: Row) -> Row:
    """The request as it reads beside the aside, or nothing if that leaves it in doubt."""
    kinds = {word.kind for word in row}
    if (aside.foreign and IT in row) or (aside.needs_colour and not kinds & {"colour", "look", "scene"}):
        return ()
    only_a_name = [word.kind for word in aside.about] == ["scene"] and "scene_noun" not in kinds
    if only_a_name and "save" in kinds:  # "Sunset is a dull name, call it Dusk"
        return ()
    if only_a_name and IT in row and kinds & {"delete", "remove"}:
        return _in_place_of_it((*aside.about, Word("scene_noun")), row)
    if not aside.about or only_a_name:  # "I'm done with work" need not be about the scene
        return row
    if "motion" in kinds and all(word.kind in MOTION for word in aside.about):
        return row
    if IT not in row or Word("lights", "all") in row:  # "the RAM is fine, all red" may spare it
        return row if kinds & NAMES_OF_LIGHTS or aside.about == (LIGHTS,) else ()
    noisy = LIGHTS not in aside.about and any(is_machinery(word.value) for word in aside.about)
    if (noisy and kinds & {"off", "on", "turn_on"}) or (kinds & NAMES_OF_LIGHTS and "match" not in kinds):
        return ()  # "the fans are loud, turn them off"
    return _in_place_of_it(aside.about, row)


def _in_place_of_it(named: Row, row: Row) -> Row:
    return tuple(each for word in row for each in (named if word == IT else (word,)))


def _stands_alone(row: Row) -> bool:
    """Not the "turn it down" that follows "I'm playing a record", nor the "red" after "I'm buying a hat"."""
    words = [
        word
        for word in row
        if word.kind not in ("comma", "then") and (word.kind != "filler" or word.value == "please")
    ]
    if len(words) == 1 and words[0].kind != "step" and words[0] not in (UNDO, STILL, GO_DARK):
        return False
    return any(
        word.kind in ONLY_OF_LIGHT
        or word in (LIGHTS, Word("lights", "all"), UNDO, GO_DARK)
        or word.kind in ("save", "night_hours")
        or (word.value.startswith(("brightness", "saturation")) and not word.value.endswith("vague"))
        for word in words
    )


def _trimmed(pieces: Phrase) -> Phrase:
    while pieces and pieces[0] in listed("before_an_aside"):
        pieces = pieces[1:]
    while pieces and pieces[-1] in (",", ".", "!", "?", "please", "pls", "thanks"):
        pieces = pieces[:-1]
    return pieces


def _aside(pieces: Phrase, known: Known, *, leads: bool) -> Aside | None:
    """It is a statement or a purpose, with no word that could alter, deny, put off or condition a request."""
    if not 0 < len(pieces) <= MOST_WORDS or pieces[-1] == "to":  # "I refuse to"
        return None
    length, found = aside_words().starting(pieces)
    openers, rest = {word.kind for word in found}, pieces[length:]
    if not rest and ("whole" in openers or (leads and "first" in openers)):
        return Aside(stock=True)
    if leads and "denial" in openers and led_colour("".join(rest)):  # "not blue, go red"
        return Aside(stock=True, needs_colour=True)
    if kind := next((kind for kind in ("dislike", "likeness", "opener") if kind in openers), ""):
        return _if_harmless(kind, rest, known, leads=leads)
    kind = _kind_of_statement(pieces, leads=leads)
    may_take_it_back = not (leads or listed("reasons") & set(pieces))
    if not kind or may_take_it_back or _is_understood(pieces, known):
        return None
    return _if_harmless(kind, pieces, known, leads=leads)


def _if_harmless(kind: str, pieces: Phrase, known: Known, *, leads: bool) -> Aside | None:
    if not all(piece.isalpha() and piece not in listed("not_in_asides") for piece in pieces):
        return None
    words = skimmed(" ".join(pieces), known)
    names_a_colour = kind != "dislike" and any(map(led_colour, pieces))
    if _alters(words) or (names_a_colour and not leads):
        return None
    if kind == "likeness":  # "green, to match the logo"
        return Aside(needs_colour=True)
    if (about := _subject(words)) is None:
        return None
    if kind == "thing" and not about:  # "the pulsing is annoying"
        about = tuple(word for word in words if word.kind in MOTION)
    return Aside(about=about, foreign=kind == "thing" and not about, needs_colour=names_a_colour)


def _kind_of_statement(pieces: Phrase, *, leads: bool) -> str:
    """Of what it speaks, or nothing if it may be a command, a place or a time."""
    if pieces[0] in listed("speakers"):
        return "opener"
    if pieces[0] not in listed("not_first_in_asides") and listed("stating_verbs") & set(pieces[1:]):
        return "thing"
    occasion = len(pieces) in (2, 3) and pieces[-1] in listed("occasions")
    return "opener" if leads and occasion and pieces[0] not in listed("not_first_in_asides") else ""


def _is_understood(pieces: Phrase, known: Known) -> bool:
    """A complaint is part of the request."""
    try:
        return bool(wishes_of(rows_of(" ".join(pieces), known), known))
    except Unclear:
        return False


def _alters(words: Row) -> bool:
    """A level is harmless as the reason, as in "it is too bright to sleep"."""
    is_reason = any(word.kind in ("too", "is", "it_is", "complaint") for word in words)
    unsafe = listed("kinds_not_in_asides") - (listed("kinds_in_reasons") if is_reason else set())
    return any(word.kind in unsafe for word in words)


def _subject(words: Row) -> Row | None:
    """The one thing of Holdlight's that is named, if any. None if that is in doubt: "the street lights"."""
    named = list(dict.fromkeys(word for word in words if word.kind in ("zone", "appliance", "key")))
    if any(word.kind == "scene" for word in words):
        named += [word for word in words if word.kind in ("scene", "scene_noun")]
    if sum(word.kind != "scene_noun" for word in named) > 1:
        return None
    if LIGHTS not in words:
        return tuple(named)
    at = words.index(LIGHTS)
    is_qualified = at > 0 and words[at - 1].kind == "stranger"
    is_elsewhere = not named and any(word.kind in PLACING for word in words[at + 1 : at + 2])
    return None if is_qualified or is_elsewhere else (*named, LIGHTS)
