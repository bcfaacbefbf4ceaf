"""The wish in a clause that says when: a rule, night hours, or going dark when idle."""

from datetime import time

from app.agent.language.grammar import Phrases, values
from app.agent.language.levels import level_wish
from app.agent.language.reading import Row
from app.agent.language.subject import Subject
from app.agent.language.vocabulary import Unclear, Word
from app.agent.language.wishes import (
    AddRule,
    DimAtNight,
    Look,
    NightHours,
    OffWhenIdle,
    Paint,
    SetLevel,
    StepLevel,
    Wish,
)
from app.lighting.levels import PERCENT, Level

WEEK, HALF_A_DAY = 7, 12
SPANS = ("to", "until", "and")
HALVES = {"am": 12, "pm": 4}  # the first hour that is after noon: "every night at 1" is not
DAYTIME = time(6), time(17)
WORK_BEGINS, WORK_ENDS, WEEKDAYS = range(7, 11), range(4, 7), set("01234")


def with_hours(row: Row) -> Row:
    """A bare number is an hour in "from midnight to 7" and "every evening at 8"."""
    half = next((word.value[-2:] for word in row if word.kind == "day" and word.value[-2:] in HALVES), "")
    row = _with_a_days_hours(row)
    kinds = ["", *(word.kind for word in row), "", ""]
    words = list(row)
    for at, word in enumerate(row):
        before, _, after, later = kinds[at : at + 4]
        if word.kind == "number" and word.value.isdigit() and 1 <= int(word.value) <= 12:
            ends_a_span = before in SPANS and at > 1 and words[at - 2].kind == "time"
            starts_a_span = later == "time" and after in (SPANS if before == "between" else ("to", "until"))
            if ends_a_span or starts_a_span or (half and before in ("at", "from")):
                word = words[at] = Word("time", f"{int(word.value):02}:00?")
        if half and word.kind == "time" and word.value.endswith("?") and before in ("at", "from"):
            hour = int(word.value[:2]) % HALF_A_DAY
            words[at] = Word("time", f"{hour + HALF_A_DAY * (hour >= HALVES[half]):02}{word.value[2:5]}")
    return tuple(words)


def _with_a_days_hours(row: Row) -> Row:
    """As in "weekdays 8-18". A working day is the one span whose morning and evening go without saying."""
    days = "".join(word.value.split()[0] for word in row if word.kind == "day")
    is_dark = any(word.kind in ("off", "out") for word in row)  # which may well be for the night
    for at in range(len(row) - 2 if days else 0):
        first, link, last = row[at : at + 3]
        if link.kind in SPANS and (begins := _clock_face(first)) and (ends := _clock_face(last)):
            start, end = begins.hour, ends.hour
            if start in WORK_BEGINS and end in WORK_ENDS and set(days) <= WEEKDAYS and not is_dark:
                end += HALF_A_DAY
            if start < end and end > HALF_A_DAY:
                times = [Word("time", f"{each:%H:%M}") for each in (begins, ends.replace(hour=end))]
                return *row[:at], times[0], link, times[1], *row[at + 3 :]
    return row


def _clock_face(word: Word) -> time | None:
    """What a bare number, or a time with no am or pm, says."""
    if word.kind == "number" and word.value.isdigit() and 0 < int(word.value) < 24:
        return time(int(word.value))
    return time.fromisoformat(word.value[:-1]) if word.kind == "time" and word.value.endswith("?") else None


def is_timed(phrases: Phrases) -> bool:
    return any(name in phrases for name in ("hours", "days", "program", "launched", "idle", "at_night"))


def timed_wishes(phrases: Phrases, subject: Subject, shows: Paint | Look | None) -> list[Wish]:
    subject.must_be_whole("A rule")
    scene = phrases.value("scene") or phrases.value("doubtful_scene")
    if not (scene or shows) and "off" not in phrases and (night := _night(phrases, subject)):
        return [night]
    if scene or shows:
        phrases.drop("scene_noun", "mood_noun", "on", "turn_on")
    timer = (Word("idle", "timer"),) in phrases.left.get("idle", ()) and "minutes" in phrases
    if subject.pc or bool(scene) + bool(shows) + (phrases.drop("off") or timer) != 1:
        raise Unclear("A rule can show a scene or colours or turn the lights off, and nothing else.")
    phrases.drop("rule_noun")
    if phrases.drop("idle"):
        minutes = phrases.value("minutes")
        if scene or shows or not minutes or not float(minutes):
            raise Unclear("Say after how many idle minutes the lights should go off.")
        phrases.drop("for")
        return [OffWhenIdle(float(minutes))]
    launched = phrases.take("launched")
    if launched and launched[0].value != "launch":
        raise Unclear
    program = "".join(values(launched or phrases.take("program"), "name"))
    start, end = _hours(phrases.take("hours"))
    named_days = phrases.take("days")
    days, is_part_of_the_day = _days(named_days), any(word.value[-2:] in HALVES for word in named_days)
    if not (start or days or program) or (is_part_of_the_day and not start):
        raise Unclear
    return [AddRule(scene, start, end, days, program, shows)]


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
    if (end.hour - start.hour) % HALF_A_DAY == 0 and "?" in "".join(typed):
        raise Unclear("Say am or pm.")
    if (end.hour - start.hour) % 24 > HALF_A_DAY:  # the shorter span is meant: "from 9am to 5"
        start, end = (
            at.replace(hour=(at.hour + HALF_A_DAY) % 24) if each.endswith("?") else at
            for at, each in zip(times, typed, strict=True)
        )
    if start == end:
        raise Unclear("A rule cannot end when it starts.")
    return start, end


def _days(row: Row) -> tuple[int, ...]:
    days: list[int] = []
    if len(typed := values(row, "day")) == 1 and typed[0].endswith("once"):
        raise Unclear('A rule comes back every week. For that, say "on Mondays".')
    for before, word in zip((None, *row), row, strict=False):
        if word.kind != "day":
            continue
        named = [int(digit) for digit in word.value.split()[0]]
        if days and before and before.kind == "to":
            days += [(days[-1] + step) % WEEK for step in range((named[0] - days[-1]) % WEEK)]
        days += named
    return () if len(set(days)) == WEEK else tuple(sorted(set(days)))
