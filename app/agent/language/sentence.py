"""Divides a row of words into clauses, and makes one list of wishes of them."""

from collections.abc import Iterator
from itertools import combinations

from msgspec.structs import replace

from app.agent.language import wishes as wish
from app.agent.language.idioms import JOINS, SUBJECTS, tidied
from app.agent.language.known import Known
from app.agent.language.meaning import Clause, clause_of
from app.agent.language.reading import TOO_LONG, Row
from app.agent.language.timing import with_hours
from app.agent.language.vocabulary import Unclear, Word
from app.agent.language.wishes import ALL, Aimed, Scope, Target, Wish

# These bound the time that any sentence takes.
MOST_ATTEMPTS, MOST_READINGS, MOST_WORDS_IN_CLAUSE = 200, 16, 16
# The reading of least cost stands. So a list is not cut in two, and the owner's scene beats a look.
CLAUSE, UNMARKED_CUT = 100, 50
COSTS: dict[type, int] = {wish.Look: 1, wish.UseEffect: 2}
TIMED = wish.AddRule | wish.OffWhenIdle | wish.DimAtNight
MOVING = (wish.Move, wish.StepSpeed, wish.SetSpeed)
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
    meanings = {_joined(clauses) for _, clauses in _cheapest(readings)}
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
        if _wants_a_thing(row) or _only_reacts(row) or _places_a_part(row):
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
                elif _names_its_own(others[0]) and (end < following or _names_its_own(first)):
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
    return Word("filler", "reaction") in row and "colour" in kinds and not asks


def _places_a_part(row: Row) -> bool:
    """In "the strip on the cooler red", no strip is to be turned on."""
    kinds = [word.kind for word in row]
    return any(kinds[at : at + 4] == ["zone", "on", "filler", "zone"] for at in range(len(kinds)))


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


def _names_its_own(clause: Clause) -> bool:
    return clause.subject.own or isinstance(clause.wishes[0], wish.PaintKeys)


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


def _joined(clauses: tuple[Clause, ...]) -> tuple[Wish, ...]:
    aimed = _with_subjects(clauses)
    asked = [each for each, complaint in aimed if not complaint]
    wishes: list[Wish] = []
    for each, complaint in aimed:  # a complaint that is made twice counts once
        if not (complaint and any(_answers(wanted, each) for wanted in (*asked, *wishes))):
            wishes.append(each)
    wishes = _with_the_rest(list(dict.fromkeys(wishes)))
    if any(_clash(*pair) for pair in combinations(wishes, 2)):
        raise Unclear("Those wishes do not go together. Ask for one at a time.")
    # New colours for all, or for a keyboard, would wipe what was asked for just before.
    if all(isinstance(each, Aimed) for each in wishes):
        wishes.sort(key=lambda each: (isinstance(each, wish.PaintKeys), not _paints_all(each)))
    return tuple(wishes)


def _paints_all(each: Wish) -> bool:
    return isinstance(each, wish.Paint | wish.Look) and each.target == ALL


def _with_subjects(clauses: tuple[Clause, ...]) -> list[tuple[Wish, bool]]:
    """In "RAM red and a bit dimmer", both are for the RAM."""
    wishes: list[tuple[Wish, bool]] = []
    earlier: set[Target] = set()
    for clause, following in zip(clauses, (*clauses[1:], None), strict=True):
        for each in clause.wishes:
            keys_before = any(isinstance(before, wish.PaintKeys) for before, _ in wishes)
            if isinstance(each, Aimed) and not _names_its_own(clause) and each.target == ALL:
                spared = clause.subject.said and any(target.scope is Scope.EXCEPT for target in earlier)
                if len(earlier) > 1 or spared or keys_before or _may_share(clause, following, earlier):
                    raise Unclear("Say which lights each wish is for.")
                each = replace(each, target=next(iter(earlier), ALL))
                if isinstance(each, wish.Look) and each.target != ALL:
                    each = replace(each, motion=None, speed=None)
            elif isinstance(each, MOVING) and not clause.subject.own and earlier - {ALL}:
                raise Unclear("Motion is for the whole PC, not for some of its lights.")
            wishes.append((each, clause.complaint))
        earlier |= {each.target for each, _ in wishes if isinstance(each, Aimed)}
    return wishes


def _may_share(clause: Clause, following: Clause | None, earlier: set[Target]) -> bool:
    """Whether this is the "dim" of "dim and warm the fans"."""
    if not following or earlier or clause.subject.said or clause.complaint or _paints_all(clause.wishes[0]):
        return False
    return following.subject.target.scope in (Scope.THESE, Scope.EXCEPT)


def _answers(each: Wish, complaint: Wish) -> bool:
    """In "too bright, go to 30%", the complaint is only the reason."""
    if (
        isinstance(each, Aimed)
        and isinstance(complaint, Aimed)
        and complaint.target not in (ALL, each.target)
    ):
        return False
    if isinstance(each, wish.StepLevel) and isinstance(complaint, wish.StepLevel):
        return (each.level, each.up) == (complaint.level, complaint.up)
    if isinstance(complaint, wish.StepSpeed):  # no colour mends "too fast"
        return isinstance(each, (wish.Switch, wish.Do, *MOVING))
    return isinstance(each, wish.Switch | wish.Do) or _aspect(each) in ("colours", _aspect(complaint))


def _with_the_rest(wishes: list[Wish]) -> list[Wish]:
    targets = [each.target for each in wishes if isinstance(each, Aimed)]
    if Target(Scope.REST) not in targets:
        return wishes
    names = tuple(dict.fromkeys(name for target in targets for name in target.names))
    mixed = any(target.spared or target.scope in (Scope.ALL, Scope.EXCEPT) for target in targets)
    if not names or mixed or any(isinstance(each, wish.PaintKeys) for each in wishes):
        raise Unclear("Name the lights that the rest leaves out.")
    return [
        replace(each, target=Target(Scope.REST, names))
        if isinstance(each, Aimed) and each.target.scope is Scope.REST
        else each
        for each in wishes
    ]


def _clash(first: Wish, second: Wish) -> bool:
    """Whether one would take back the other, or a time or a question might cover both."""
    for apart in (TIMED, wish.Question):
        if isinstance(first, apart) != isinstance(second, apart):
            return True
    if any(isinstance(each, wish.NightHours) and each.start for each in (first, second)):
        return True
    if isinstance(first, wish.Question | wish.AddRule | wish.OffWhenIdle):
        return False
    if isinstance(first, wish.SaveScene) or isinstance(second, wish.SaveScene):
        return False
    targets = [each.target if isinstance(each, Aimed) else ALL for each in (first, second)]
    if targets[0] != targets[1]:
        return False
    if wish.Switch(False, targets[0]) in (first, second):
        return not any(isinstance(each, wish.PaintKeys | wish.Do) for each in (first, second))
    return _aspect(first) == _aspect(second)


def _aspect(each: Wish) -> object:
    """What a wish decides."""
    match each:
        case wish.Paint() | wish.Look() | wish.Match() | wish.UseEffect() | wish.UseScene():
            return "colours"
        case wish.SetLevel() | wish.StepLevel():
            return each.level
        case wish.Switch() | wish.Toggle():
            return "power"
        case wish.SetSpeed() | wish.StepSpeed():
            return "speed"
        case wish.Recolour():
            return each.old
        case wish.Tint():
            return each.colour
        case wish.PaintKeys():
            return each.keys
        case _:
            return type(each)
