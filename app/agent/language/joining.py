"""Makes one list of wishes of a sentence's clauses."""

from itertools import combinations

from msgspec.structs import replace

from app.agent.language import wishes as wish
from app.agent.language.meaning import Clause
from app.agent.language.vocabulary import Unclear
from app.agent.language.wishes import ALL, Aimed, Scope, Target, Wish
from app.lighting.levels import Level
from app.lighting.styles import Motion

TIMED = wish.AddRule | wish.OffWhenIdle | wish.DimAtNight
STILL = wish.Move(Motion.NONE)
MOVING = (wish.Move, wish.StepSpeed, wish.SetSpeed)


def joined(clauses: tuple[Clause, ...]) -> tuple[Wish, ...]:
    aimed = _with_subjects(_without_echoes(clauses))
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


def _without_echoes(clauses: tuple[Clause, ...]) -> tuple[Clause, ...]:
    """In "too fast, turn it down", the second clause is not about brightness."""
    complaints = [each for clause in clauses if clause.complaint for each in clause.wishes]
    if all(_aspect(each) is Level.BRIGHTNESS for each in complaints):
        return clauses
    return tuple(clause for clause in clauses if clause.complaint or not clause.only_a_way)


def _paints_all(each: Wish) -> bool:
    return isinstance(each, wish.Paint | wish.Look) and each.target == ALL


def _with_subjects(clauses: tuple[Clause, ...]) -> list[tuple[Wish, bool]]:
    """In "RAM red and a bit dimmer", both are for the RAM."""
    wishes: list[tuple[Wish, bool]] = []
    earlier: set[Target] = set()
    for clause, following in zip(clauses, (*clauses[1:], None), strict=True):
        for each in clause.wishes:
            keys_before = any(isinstance(before, wish.PaintKeys) for before, _ in wishes)
            if isinstance(each, Aimed) and not clause.names_its_own and each.target == ALL:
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
        return isinstance(each, wish.Switch | wish.Do | wish.StepSpeed | wish.SetSpeed) or each == STILL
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
