"""The wish in a clause that says when: a rule, night hours, or going dark when idle."""

from datetime import time

from app.agent.language.grammar import Phrases, values
from app.agent.language.levels import level_wish
from app.agent.language.reading import Row
from app.agent.language.subject import Subject
from app.agent.language.vocabulary import Unclear
from app.agent.language.wishes import AddRule, DimAtNight, NightHours, OffWhenIdle, SetLevel, StepLevel, Wish
from app.lighting.levels import PERCENT, Level

WEEK = 7
DAYTIME = time(6), time(17)


def timed_wishes(phrases: Phrases, subject: Subject) -> list[Wish]:
    if not any(name in phrases for name in ("hours", "days", "program", "launched", "idle", "at_night")):
        return []
    subject.must_be_whole("A rule")
    scene = phrases.value("scene") or phrases.value("doubtful_scene")
    if not scene and "off" not in phrases and (night := _night(phrases, subject)):
        return [night]
    if scene:
        phrases.drop("scene_noun", "mood_noun", "on", "turn_on")
    if subject.pc or bool(scene) == phrases.drop("off"):
        raise Unclear("A rule can use a saved scene or turn the lights off, and nothing else.")
    phrases.drop("rule_noun")
    if phrases.drop("idle"):
        minutes = phrases.value("minutes")
        if scene or not minutes or not float(minutes):
            raise Unclear("Say after how many idle minutes the lights should go off.")
        phrases.drop("for")
        return [OffWhenIdle(float(minutes))]
    launched = phrases.take("launched")
    if launched and launched[0].value != "launch":
        raise Unclear
    program = "".join(values(launched or phrases.take("program"), "name"))
    start, end = _hours(phrases.take("hours"))
    days = _days(phrases.take("days"))
    if not (start or days or program):
        raise Unclear
    return [AddRule(scene, start, end, days, program)]


def _night(phrases: Phrases, subject: Subject) -> Wish | None:
    """Night hours only ever lower the brightness, and do so every day."""
    named, lowers = phrases.drop("night_hours"), _never_raises(phrases)
    if not (level := level_wish(phrases, subject)) and not named:
        return None
    start, end = _hours(phrases.take("hours"))
    by_day = start and not end and DAYTIME[0] <= start < DAYTIME[1]
    if not (phrases.drop("at_night") or start) or by_day or _days(phrases.take("days")):
        raise Unclear("Night hours start in the evening, and are the same every day.")
    phrases.drop("rule_noun")
    match level:
        case None:
            phrases.drop("on", "turn_on")
            return NightHours(True, start, end)
        case SetLevel(Level.BRIGHTNESS, value) if lowers and value < PERCENT.most:
            return DimAtNight(value, start, end)
        case StepLevel(Level.BRIGHTNESS, up=False, amount=None) if lowers:
            return DimAtNight(None, start, end)
    raise Unclear("At a time of day, the lights can dim, go off or take a saved scene.")


def _never_raises(phrases: Phrases) -> bool:
    """Nor is it a complaint, such as "too bright at night"."""
    words = (word for rows in phrases.left.values() for row in rows for word in row)
    return not any(word.kind == "complaint" or "up" in word.value.split() for word in words)


def _hours(row: Row) -> tuple[time | None, time | None]:
    """A time that ends in "?" could be morning or evening."""
    typed = values(row, "time")
    if typed and all(each.endswith("?") for each in typed):
        raise Unclear("Say am or pm.")
    times = [time.fromisoformat(each.rstrip("?")) for each in typed]
    if len(times) < 2:
        return times[0] if times else None, None
    start, end = times
    # "From 13:00 to 5:00" may well end in the afternoon, and "from 11:00 to 7am" start at night.
    if typed[0].endswith("?") or (typed[1].endswith("?") and end.hour + 12 > start.hour):
        raise Unclear("Say am or pm.")
    if start == end:
        raise Unclear("A rule cannot end when it starts.")
    return start, end


def _days(row: Row) -> tuple[int, ...]:
    days: list[int] = []
    if any(day.endswith("once") for day in values(row, "day")) and not values(row, "to"):
        raise Unclear('A rule comes back every week. For that, say "on Mondays".')
    for before, word in zip((None, *row), row, strict=False):
        if word.kind != "day":
            continue
        named = [int(digit) for digit in word.value.removesuffix(" once")]
        if days and before and before.kind == "to":
            days += [(days[-1] + step) % WEEK for step in range((named[0] - days[-1]) % WEEK)]
        days += named
    return () if len(set(days)) == WEEK else tuple(sorted(set(days)))
