"""Divides a row of words into clauses, and takes the simplest reading."""

from collections.abc import Iterator

from app.agent.language import wishes as wish
from app.agent.language.idioms import JOINS, SUBJECTS, tidied
from app.agent.language.joining import joined
from app.agent.language.known import Known
from app.agent.language.meaning import Clause, clause_of
from app.agent.language.reading import TOO_LONG, Row
from app.agent.language.timing import with_hours
from app.agent.language.vocabulary import Unclear, Word
from app.agent.language.wishes import Wish

# These bound the time that any sentence takes.
MOST_ATTEMPTS, MOST_READINGS, MOST_WORDS_IN_CLAUSE = 200, 16, 16
# The reading of least cost stands. So a list is not cut in two, and the owner's scene beats a look.
CLAUSE, UNMARKED_CUT = 100, 50
COSTS: dict[type, int] = {wish.Look: 1, wish.UseEffect: 2}
# "The strip on the cooler", and "dim the blue RAM".
DESCRIPTIONS = (("zone", "on", "filler", "zone"), ("quality", "filler", "colour", "zone"))
Reading = tuple[int, tuple[Clause, ...]]


class TooHard(Exception):
    """Not Unclear, as it ends the whole search."""


def wishes_of(rows: list[Row], known: Known) -> tuple[Wish, ...]:
    divider = _Divider(known)
    try:
        readings = [reading for row in rows for reading in divider.readings(row)]
    except TooHard:
        raise Unclear(TOO_LONG) from None
    if not readings:
        raise Unclear(divider.reason)
    meanings = {joined(clauses) for _, clauses in _cheapest(readings)}
    if len(meanings) > 1:
        raise Unclear("That can be read in two ways.")
    return meanings.pop()


def _cheapest(readings: list[Reading]) -> list[Reading]:
    least = min((cost for cost, _ in readings), default=0)
    return [reading for reading in dict.fromkeys(readings) if reading[0] == least]


class _Divider:
    def __init__(self, known: Known) -> None:
        self.reason = ""  # the first that any attempt gave
        self._known = known
        self._clauses: dict[Row, Clause | None] = {}
        self._readings: dict[Row, list[Reading]] = {}

    def readings(self, row: Row) -> list[Reading]:
        kinds = {word.kind for word in row}
        if "stop" in kinds:
            self.reason = self.reason or "I follow only plain requests: no denial, condition, past or future."
            return []
        if _wants_a_thing(row) or _only_reacts(row) or _describes(row):
            return []
        readings = self._divided(_with_exceptions(with_hours(tidied(row))))
        if "mend" in kinds:  # "too bright, fix it", but not "red RAM, fix it"
            readings = [reading for reading in readings if all(clause.complaint for clause in reading[1])]
        asks = "ask" in kinds or ("can" in kinds and Word("verb", "loose") not in row)
        queries = Word("then", "?") in row and Word("filler", "please") not in row
        if not asks and (queries or bool(kinds & {"done", "can"})):  # "red?", "the lights turned red"
            return [
                (cost, clauses)
                for cost, clauses in readings
                if isinstance(clauses[0].wishes[0], wish.Question)
            ]
        return readings

    def _divided(self, row: Row) -> list[Reading]:
        if row in self._readings:
            return self._readings[row]
        found: list[Reading] = []
        if whole := self._clause(row):
            found.append((_cost(whole), (whole,)))
        for end, following in () if whole else _cuts(row):
            if not (first := self._clause(row[:end])):
                continue
            for cost, others in self._divided(row[following:]):
                if end < following and row[end].kind != "except":
                    found.append((cost + _cost(first), (first, *others)))
                elif others[0].names_its_own and (end < following or first.names_its_own):
                    found.append((cost + _cost(first) + UNMARKED_CUT, (first, *others)))
        self._readings[row] = _cheapest(found)
        if len(self._readings[row]) > MOST_READINGS:
            raise TooHard
        return self._readings[row]

    def _clause(self, row: Row) -> Clause | None:
        if not 0 < len(row) <= MOST_WORDS_IN_CLAUSE or any(word.kind == "then" for word in row):
            return None
        if row not in self._clauses:
            if len(self._clauses) >= MOST_ATTEMPTS:
                raise TooHard
            try:
                self._clauses[row] = clause_of(row, self._known)
            except Unclear as problem:
                self._clauses[row] = None
                self.reason = self.reason or str(problem)
        return self._clauses[row]


def _only_reacts(row: Row) -> bool:
    """As in "ugh, blue" and "nice red"."""
    kinds = {word.kind for word in row}
    asks = kinds & {"verb", "ask", "to"} or Word("filler", "please") in row
    return Word("filler", "reaction") in row and bool(kinds & {"colour", "look"}) and not asks


def _describes(row: Row) -> bool:
    """Words that pick a part out, or say how it is, would otherwise be read as wishes."""
    kinds = tuple(word.kind for word in row)
    says_so = kinds[:2] == ("filler", "zone") and row[2:3] == (Word("match", "says"),)
    asks = {"verb", "ask", "can"} & set(kinds) or Word("mood_noun") in row  # "something that looks like"
    compares = not asks and any(word.value == "compares" for word in row)
    return says_so or compares or any(kinds[at : at + 4] in DESCRIPTIONS for at in range(len(kinds)))


def _wants_a_thing(row: Row) -> bool:
    """As in "I want a white case", which is shopping."""
    kinds = {word.kind for word in row}
    if Word("filler", "a") not in row or Word("ask", "want") not in row or "verb" in kinds:
        return False
    after = row[row.index(Word("filler", "a")) + 1 :]
    thing = next((at for at, word in enumerate(after) if word.kind not in ("colour", "look", "and")), 0)
    is_hardware = thing > 0 and (after[thing].kind in ("zone", "appliance") or after[thing].value == "pc")
    return is_hardware and Word("lights", "lights") not in after


def _cost(clause: Clause) -> int:
    shown = (each.shows if isinstance(each, wish.AddRule) else each for each in clause.wishes)
    return CLAUSE + sum(COSTS.get(type(each), 0) for each in shown)


def _with_exceptions(row: Row) -> Row:
    """The RAM is spared by "keep the RAM as it is", but not by "leave the RAM off"."""
    words = list(row)
    for at in reversed(range(len(row))):
        end = at + 1
        while end < len(words) and words[end].kind == "zone":
            listing = [word.kind for word in words[end + 1 : end + 3]] == ["and", "zone"]
            end += 2 if listing else 1
        following = words[end].kind if end < len(words) else ""
        if end == at + 1:
            continue
        if words[at].kind == "verb" and following == "alone":
            words[at] = Word("except")
        if words[at].kind != "except":
            continue
        if at and words[at - 1].kind in ("and", "comma"):
            del words[at - 1]
        elif at:
            continue
        elif following in ("alone", *JOINS):  # it belongs to the clause that follows
            end += following == "alone"
            del words[end : end + (end < len(words) and words[end].kind in JOINS)]
        elif words[at].value == "leave":
            words[at] = Word("verb")
    return tuple(words)


def _cuts(row: Row) -> Iterator[tuple[int, int]]:
    """Where a clause might end, and the next start. "RAM white fans purple" has no word between."""
    for at in range(1, min(len(row), MOST_WORDS_IN_CLAUSE + 1)):
        if row[at].kind in (*JOINS, "except"):
            yield at, at + 1
        elif row[at - 1].kind not in JOINS and (row[at].kind in SUBJECTS or row[at - 1].kind in SUBJECTS):
            yield at, at
