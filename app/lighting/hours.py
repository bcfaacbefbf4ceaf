"""Times of day and days of the week as people write them, and when a stretch of them is in force."""

import re
import sys
from collections.abc import Collection, Sequence
from datetime import datetime, time, timedelta

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
EVERY_DAY, WEEKDAYS, WEEKEND = tuple(range(7)), tuple(range(5)), (5, 6)
SETS_OF_DAYS = {"weekday": WEEKDAYS, "workday": WEEKDAYS, "weekend": WEEKEND, "daily": EVERY_DAY}
NAMED_TIMES = {"midnight": "00:00", "noon": "12:00", "midday": "12:00"}
CLOCK_TIME = re.compile(
    r"(?P<hour>[0-9]{1,2})(?:[:.h](?P<minute>[0-5][0-9])(?::[0-5][0-9](?:\.[0-9]+)?)?)?\s*(?:(?P<half>[ap])\.?m\.?)?"
)


def clock_time(key: str, text: str) -> str:
    """As HH:MM. It is interned, because msgspec leaves out a default only if it is the very same object."""
    typed = text.strip().lower()
    if match := CLOCK_TIME.fullmatch(NAMED_TIMES.get(typed, typed)):
        hour, minute = int(match["hour"]), int(match["minute"] or 0)
        if match["half"] and 1 <= hour <= 12:
            return sys.intern(f"{hour % 12 + (12 if match['half'] == 'p' else 0):02}:{minute:02}")
        if not match["half"] and (hour, minute) <= (24, 0):
            return sys.intern(f"{hour % 24:02}:{minute:02}")
    raise ValueError(f"{key}: {text[:20]!r} is no time of day. Give one such as 22:00")


def days_named(texts: Sequence[str]) -> tuple[int, ...]:
    """Monday is 0. Each text is days, runs such as "mon-fri", or words such as "weekends"."""
    days: set[int] = set()
    for text in texts:
        text = re.sub(r"\s*[-–]\s*|\s+to\s+", "-", re.sub(r"every ?day", "daily", text.lower()))
        for word in re.split(r"[\s,;&]+", text):
            if word.removesuffix("s") in SETS_OF_DAYS:
                days.update(SETS_OF_DAYS[word.removesuffix("s")])
            elif word not in ("", "and"):
                first, dash, last = word.partition("-")
                start, end = _day(first), _day(last if dash else first)
                days.update((start + step) % 7 for step in range((end - start) % 7 + 1))
    return tuple(sorted(days))


def describe_days(days: tuple[int, ...]) -> str:
    sets = {EVERY_DAY: "every day", WEEKDAYS: "on weekdays", WEEKEND: "at weekends"}
    return sets.get(days) or f"on {', '.join(DAYS[day][:3].capitalize() for day in days)}"


def began(start: str, end: str, now: datetime, days: Collection[int] = EVERY_DAY) -> datetime | None:
    """When the stretch that holds `now` began. One that passes midnight belongs to the day it began on."""
    for day in (now.date(), now.date() - timedelta(days=1)):
        first = datetime.combine(day, time.fromisoformat(start))
        last = datetime.combine(day + timedelta(days=end <= start), time.fromisoformat(end))
        # As instants, so that the hour that summer time repeats does not begin or end it twice.
        if day.weekday() in days and first.timestamp() <= now.timestamp() < last.timestamp():
            return first
    return None


def _day(word: str) -> int:
    stem = word.rstrip(".").removesuffix("s") if len(word) > 3 else word
    for number, name in enumerate(DAYS):
        if len(stem) >= 2 and name.startswith(stem):
            return number
    raise ValueError(f'days: {word[:20]!r} is no day. Give days such as "mon", "mon-fri" or "weekends"')
