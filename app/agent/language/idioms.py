"""Puts the many ways to say a thing into the few that the grammar knows."""

from itertools import pairwise

from app.agent.language.reading import Row
from app.agent.language.vocabulary import Word, listed

JOINS = ("and", "with", "comma", "then")
SUBJECTS = ("zone", "key", "rest", "lights")
TIMES = ("at", "from", "to", "between", "on", "for", "when", "time", "day", "runs", "name", "idle", "minutes")
MOTION = ("motion", "motion_noun", "effect_noun")
OBJECTS = ("zone", "lights", "hue", "motion_noun", "effect_noun", "gradient", "size")
PAINTING = {"zone", "lights", "colour", "and", "to", "only", "hue"}
UP, DOWN = Word("way", "any up"), Word("way", "any down")
BACK = Word("last", "back")
TWO_MOODS = (["look", "and"], ["quality", "and"])
TONE, TONED_DOWN = Word("hue", "tone"), Word("step", "brightness down vague")
PHRASAL = {
    (Word("quality", "warmth up"), UP): Word("step", "warmth up vague"),
    (Word("quality", "warmth down unsure"), DOWN): Word("step", "warmth down vague"),
    (Word("quality", "speed down"), DOWN): Word("step", "speed down"),
    (Word("level", "speed"), UP): Word("step", "speed up"),
    (TONE, DOWN): TONED_DOWN,
    (Word("verb", "shut"), DOWN): Word("disable"),
    (Word("unwanted"), Word("on")): Word("off"),
    (Word("unwanted"), Word("turn_on")): Word("off"),
    (Word("verb", "dial"), BACK): DOWN,
    (Word("verb", "dial"), DOWN): DOWN,
}
HALF, MATCH, LIGHTS = Word("extreme", "half"), Word("match"), Word("lights", "lights")


def tidied(row: Row) -> Row:
    """Without words that add nothing, or the commas that they leave behind."""
    words: list[Word] = []
    for word in _with_particles(row):
        if words and _adds_nothing(words[-1], word):
            words.pop()
        if word.kind in JOINS and (not words or words[-1].kind in JOINS):
            if words and word.kind == "then":
                words[-1] = word
            continue
        joined = bool(words) and words[-1].kind in JOINS
        called = len(words) == 2 and words[0].kind in SUBJECTS and words[1].kind == "comma"  # "RAM, red"
        timed = (
            joined
            and words[-1].kind == "comma"
            and all(each.kind in TIMES for each in words[:-1])
            and len(words) > 2
        )
        if timed or (joined and word.kind in ("except", "which")) or (called and word.kind not in SUBJECTS):
            words.pop()
        if word.kind != "which":
            words.append(word)
    while words and words[-1].kind in (*JOINS, "last"):
        words.pop()
    as_well = len(words) > 2 and words[-1].kind == "too" and words[-2].kind in ("colour", "off", "on")
    return tuple(words[:-1] if as_well else words)


def _with_particles(row: Row) -> list[Word]:
    """Without courtesies, and with the two halves of "warm the colours up" as one word."""
    words: list[Word] = []
    for word in row:
        if word.kind in ("filler", "ask", "can", "done", "mend"):
            continue
        if words[-1:] == [BACK] and word.kind in ("way", "off", "at") and words[0] != BACK:
            words.pop()  # "turn it back up", but not "back off"
        if word.kind == "look" and [each.kind for each in words[-2:]] in TWO_MOODS and _is_a_mood(words[-2]):
            words.pop()  # "calm and cosy" is one wish
        at = len(words) - 1
        while at > 0 and _is_an_object(words[at - 1], words[at]):
            at -= 1
        if words and (whole := PHRASAL.get((words[at], word))):
            words[at] = whole
        else:
            words.append(word)
    return words


def _is_a_mood(word: Word) -> bool:
    return word == Word("quality", "warmth up") or word.value in listed("looks_that_describe_a_colour")


def _is_an_object(before: Word, word: Word) -> bool:
    """A colour is one only in "dial the red back" and "tone the red down"."""
    if word.kind == "colour":
        return before in (Word("verb", "dial"), TONE)
    return word.kind in OBJECTS and word != TONE


def _adds_nothing(word: Word, following: Word) -> bool:
    """The first word of "for the RAM" or "cool ocean"."""
    if word.kind == "quality":
        return following.kind == "look" and word.value in ("warmth down unsure", "warmth up")
    if word.kind == "last":
        return following.kind in JOINS
    if word.kind in JOINS:
        return following in (Word("save_it"), Word("only", "else"))
    if word == Word("on"):
        return following.kind in ("key", "rest")
    return word == Word("for") and following.kind in (*SUBJECTS, "appliance")


def in_plain_words(clause: Row) -> Row:
    kinds = [word.kind for word in clause]
    if "match" in kinds:
        return _bare_match(clause)
    if kinds in (["colour", "it_is"], ["look", "it_is"], ["scene", "it_is"]):  # "pink it is"
        return clause[:1]
    if clause.count(HALF) == 2 == kinds.count("colour"):  # "half pink, half blue"
        return tuple(word for word in clause if word != HALF)
    if clause[0] == Word("is", "do") and "colour" in kinds and set(kinds[1:]) <= PAINTING:
        return Word("verb"), *clause[1:]  # "do the RAM in red"
    if shift := _more_or_less(clause):
        return shift
    if "side" in kinds:
        return _from_side_to_side(clause)
    match kinds:
        case ["it_is", "to", "quality", *_] | ["zone" | "lights", "is", "to", "quality"]:  # "its to bright"
            return tuple(Word("too") if word.kind == "to" else word for word in clause)
        case ["verb", "zone" | "lights", "too", "colour" | "light_colour"]:
            return *clause[:2], Word("to"), clause[-1]  # "set the RAM too blue"
        case ["verb", "level"] | ["verb", "level", "size"] if clause[0].value == "crank":
            return *clause, UP
        case ["verb", "zone" | "lights", "zone", "hue"] | ["verb", "zone" | "lights", "to", "zone", "hue"]:
            return clause[1], MATCH, clause[-2]  # "give the mouse the RAM's colour"
        case ["verb", "zone", "verb", "zone", "hue"] | ["zone", "verb", "zone", "hue"]:
            return clause[-4], MATCH, clause[-2]  # "let the mouse take the RAM's colour"
        case ["verb", "zone", "hue", "zone" | "lights"] | ["verb", "zone", "hue", "on", "zone" | "lights"]:
            return clause if clause[-1] == LIGHTS else (clause[-1], MATCH, clause[1])
        case ["unwanted", "lights"] | ["unwanted", "zone", "lights"] if clause[-1] == LIGHTS:
            return Word("off"), *clause[1:]  # "I don't need the mouse light"
        case ["same", "zone", "to", "zone"] | ["same", "on", "zone", "to", "zone"]:
            return clause[-3], MATCH, clause[-1]  # "the same colour on the mouse as the RAM"
    return clause


def _more_or_less(clause: Row) -> Row:
    """As in "turn down the blue" and "take some red out". Empty for any other clause."""
    sizes = [word for word in clause if word.kind == "size"]
    match [word for word in clause if word.kind != "size"]:
        case [Word("way", way), Word("colour") as colour]:
            more = "up" in way
        case [Word("verb", "change"), Word("way", way), Word("colour") as colour]:
            more = "up" in way
        case [Word("verb", "change"), Word("colour") as colour, Word("way", way)]:
            more = "up" in way
        case [Word("verb", "loose" | "dial"), Word("colour") as colour, Word("out")]:
            more = False
        case [first, Word("colour") as colour] if first == TONED_DOWN:
            more = False
        case _:
            return ()
    return *sizes, Word("more" if more else "less"), colour


def _from_side_to_side(clause: Row) -> Row:
    """As in "blue on the left and red on the right"."""
    sides = [word.value for word in clause if word.kind == "side"]
    follow_colours = all(before.kind == "colour" for before, word in pairwise(clause) if word.kind == "side")
    if len(set(sides)) != 2 or len(sides) != 2 or not follow_colours or clause[0].kind == "side":
        return clause
    return *(word for word in clause if word.kind != "side"), Word("across", sides[1])


def _bare_match(clause: Row) -> Row:
    """Without the last word of "whatever the GPU is", or the "colour" of "sync the RAM's colour with"."""
    clause = clause[:-1] if clause[-1].kind in ("is", "has") else clause
    return tuple(
        word
        for before, word in zip((None, *clause), clause, strict=False)
        if not (before and before.kind == "zone" and (word.kind == "hue" or word == LIGHTS))
    )
