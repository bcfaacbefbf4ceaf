"""Puts the many ways to say a thing into the few that the grammar knows."""

from app.agent.language.reading import Row
from app.agent.language.vocabulary import Word

JOINS = ("and", "with", "comma", "then")
SUBJECTS = ("zone", "key", "rest", "lights")
TIMES = ("at", "from", "to", "between", "on", "for", "when", "time", "day", "runs", "name", "idle", "minutes")
OBJECTS = ("zone", "lights", "hue", "motion_noun", "effect_noun", "gradient", "size")
UP, DOWN = Word("way", "any up"), Word("way", "any down")
PHRASAL = {
    (Word("quality", "warmth up"), UP): Word("step", "warmth up vague"),
    (Word("quality", "warmth down unsure"), DOWN): Word("step", "warmth down vague"),
    (Word("quality", "speed down"), DOWN): Word("step", "speed down"),
    (Word("level", "speed"), UP): Word("step", "speed up"),
    (Word("hue", "tone"), DOWN): Word("step", "brightness down vague"),
    (Word("verb", "shut"), DOWN): Word("disable"),
    (Word("unwanted"), Word("on")): Word("off"),
    (Word("unwanted"), Word("turn_on")): Word("off"),
    (Word("verb", "dial"), Word("last", "back")): DOWN,
}
ONE = Word("number", "1")
HALF, MATCH, LIGHTS = Word("extreme", "half"), Word("match"), Word("lights", "lights")


def tidied(row: Row) -> Row:
    """Without words that add nothing, or the commas that they leave behind."""
    words: list[Word] = []
    for word in _with_particles(row):
        if words and _adds_nothing(words[-1], word):
            words.pop()
        if word == ONE and words and words[-1].kind in ("scene", "look"):  # "the sunset one"
            word = Word("scene_noun")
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
        if word.kind in ("filler", "ask", "can", "done"):
            continue
        at = len(words) - 1
        while at > 0 and words[at].kind in OBJECTS:
            at -= 1
        if words and (whole := PHRASAL.get((words[at], word))):
            words[at] = whole
        else:
            words.append(word)
    return words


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
    match kinds:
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


def _bare_match(clause: Row) -> Row:
    """Without the last word of "whatever the GPU is", or the "colour" of "sync the RAM's colour with"."""
    clause = clause[:-1] if clause[-1].kind == "is" else clause
    return tuple(
        word
        for before, word in zip((None, *clause), clause, strict=False)
        if not (before and before.kind == "zone" and (word.kind == "hue" or word == LIGHTS))
    )
