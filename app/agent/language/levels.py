"""The wish in a clause about brightness, warmth, saturation or speed."""

from typing import NamedTuple

from app.agent.language.grammar import Phrases, values
from app.agent.language.subject import Subject
from app.agent.language.vocabulary import Unclear, Word
from app.agent.language.wishes import Scope, SetLevel, SetSpeed, Size, StepLevel, StepSpeed, Wish
from app.lighting.levels import PERCENT, Level

SPEED = "speed"
FRACTIONS = {"quarter": 25, "half": 50, "three quarters": 75}
DIMMEST = 5  # "as dim as it goes" is not off
# The phrases that give a direction, and whether it is that of their word.
DIRECTIONS = {
    "step": True,
    "step_by": True,
    "way": True,
    "way_by": True,
    "quality": True,
    "not_enough": True,
    "step_back": False,
    "too": False,
}
COMPLAINTS = ("too", "too_much", "too_colour", "not_enough", "complaint")
COOLER = Word("step", "warmth down")  # beside most other words, that is the device
NOT_ONLY_LIGHT = 'That could be about more than light. Say "brightness", or name the lights.'


class Direction(NamedTuple):
    level: str  # empty for "up", which leaves it to the other words
    up: bool
    vague: bool = False  # it could be said of a machine as well


def size_of(phrases: Phrases) -> Size:
    return Size[(phrases.value("size") or "usual").upper()]


def level_wish(phrases: Phrases, subject: Subject) -> Wish | None:
    noun = phrases.value("level")
    step_by = [row for name in ("step_by", "way_by") for row in phrases.left.get(name, ())]
    amounts = [values(row, "number")[0] for row in (*step_by, *phrases.left.pop("by_number", ()))]
    if "step_by" in phrases and not amounts[0].endswith("%"):  # "fan 2 brighter"
        raise Unclear
    as_bright = phrases.left.get("quality") == [(Word("quality", "brightness up"),)]  # "half as bright"
    if as_bright and "number" in phrases:  # "40% bright"
        noun = noun or Level.BRIGHTNESS
        phrases.drop("quality")
    direction = _direction(phrases, subject, noun)
    if times := phrases.value("times"):
        if amounts or (direction and not as_bright and direction.up != (float(times) > 1)):
            raise Unclear
        return _scaled(float(times), subject, {noun, direction and direction.level} - {None, ""})
    named = {noun, direction and direction.level} - {None, "", "any"}
    level = named.pop() if named else Level.BRIGHTNESS
    if named or len(amounts) > 1:
        raise Unclear
    number = _number(phrases, subject, has_noun=noun not in (None, "any"), direction=direction)
    if number and number[0] in "+-" and (level != Level.WARMTH or direction):
        if direction or amounts:
            raise Unclear
        direction, amounts, number = Direction("", number[0] == "+", vague=True), [number[1:]], None
    extreme = phrases.value("extreme")
    if extreme in FRACTIONS.keys() - {"half"} and not (noun or subject.said):
        raise Unclear
    if not (direction or number or extreme):
        if noun or amounts:
            raise Unclear
        return None
    assert level
    if noun in (None, "any") and not (subject.said or (direction.level if direction else not noun)):
        raise Unclear  # "turn up", "full power"
    if level == SPEED:
        subject.must_be_whole("Speed")
    if subject.machinery and noun in (None, "any", SPEED) and (not direction or direction.vague):
        raise Unclear(NOT_ONLY_LIGHT)
    if (subject.pc or subject.room) and level in (Level.WARMTH, SPEED):
        raise Unclear(NOT_ONLY_LIGHT)
    if number or extreme:
        if amounts or (number and extreme) or (direction and level == Level.WARMTH and not noun):
            raise Unclear
        value = int(number.rstrip("%")) if number else _extreme(extreme, level, direction)
        return _absolute(level, value, subject)
    assert direction
    amount = int(amounts[0].rstrip("%")) if amounts else None
    if amount is not None and not 0 < amount <= PERCENT.most:
        raise Unclear("A step runs from 1 to 100.")
    if level == SPEED:
        return StepSpeed(direction.up, size_of(phrases), amount)
    return StepLevel(Level(level), direction.up, subject.target, size_of(phrases), amount)


def _scaled(times: float, subject: Subject, named: set[str | None]) -> Wish:
    """It has to be of light, which "double the RAM" is not."""
    if named != {Level.BRIGHTNESS} and (named or not subject.lights):
        raise Unclear
    return StepLevel(Level.BRIGHTNESS, times > 1, subject.target, times=times)


def _direction(phrases: Phrases, subject: Subject, noun: str | None) -> Direction | None:
    """All of a clause's words for a direction have to agree, as in "dim it down"."""
    found = []
    steps = phrases.left.get("step", ())
    if len(steps) > 1 or (steps and COOLER in steps[0] and ("way" in phrases or "way_by" in phrases)):
        raise Unclear
    to_a_level = "to_number" in phrases or "extreme" in phrases
    of_a_device = subject.target.scope is Scope.THESE and not (subject.lights or noun or to_a_level)
    for name, as_said in DIRECTIONS.items():
        for row in phrases.left.pop(name, ()):
            word = next(word for word in row if word.kind in ("step", "way", "quality"))
            level, way, *marks = word.value.split(" ")
            if "unsure" in marks and (name == "quality" or (word.kind == "way" and of_a_device)):
                raise Unclear
            vague = level in ("any", SPEED) or "vague" in marks or (name in COMPLAINTS and level == "warmth")
            found.append(Direction("" if level == "any" else level, (way == "up") == as_said, vague))
    if complaint := phrases.value("complaint"):
        level, way = complaint.split()
        found.append(Direction(level, way == "up"))
    if found:
        phrases.drop("more")  # "lower them a little more"
    elif noun or subject.lights or subject.hue:
        level = Level.SATURATION if subject.hue and not noun else ""
        for name, up in (("more", True), ("less", False), ("too_much", False)):
            if phrases.drop(name):
                found.append(Direction(level, up))
    if not found:
        return None
    levels = {each.level for each in found} - {""}
    if len({each.up for each in found}) > 1 or len(levels) > 1:
        raise Unclear
    if subject.hue and not (levels or noun or subject.lights):
        raise Unclear
    thermal = levels == {Level.WARMTH} and any(each.vague for each in found)
    return Direction("".join(levels), found[0].up, thermal or all(each.vague for each in found))


def _number(phrases: Phrases, subject: Subject, *, has_noun: bool, direction: Direction | None) -> str | None:
    """The value to go to. With no unit, "to 7" could be out of ten, and "at 11" a time."""
    found = {name: value for name in ("number", "to_number", "at_number") if (value := phrases.value(name))}
    if not found:
        return None
    name, number = found.popitem()
    if found:
        raise Unclear
    if name == "number" and direction:
        raise Unclear(f'Say "to {number}" or "by {number}".')
    if not number.endswith("%"):
        if name == "at_number" and (direction or not has_noun) and abs(int(number)) <= 24:
            raise Unclear("Give a time with am or pm, or a level with %.")
        of_the_lights = direction or (subject.said and (subject.whole or subject.lights or name != "number"))
        if not (has_noun or (of_the_lights and abs(int(number)) > 11)):
            raise Unclear(f"Say what {number} is, as in brightness 50%.")
    return number


def _extreme(extreme: str | None, level: str, direction: Direction | None) -> int:
    span = PERCENT if level == SPEED else Level(level).span
    if extreme in FRACTIONS and level in (Level.BRIGHTNESS, SPEED):
        return FRACTIONS[extreme]
    if extreme == "normal" and level in (Level.WARMTH, Level.SATURATION):
        return (span.least + span.most) // 2
    if direction and extreme == "all the way":
        extreme = "most" if direction.up else "least"
    if extreme not in ("most", "least") or (direction and direction.up != (extreme == "most")):
        raise Unclear
    if extreme == "most":
        return span.most
    return DIMMEST if level == Level.BRIGHTNESS else span.least


def _absolute(level: str, value: int, subject: Subject) -> Wish:
    span = PERCENT if level == SPEED else Level(level).span
    if value != span.nearest(value):
        raise Unclear(f"{level.capitalize()} runs from {span}.")
    return SetSpeed(value) if level == SPEED else SetLevel(Level(level), value, subject.target)
