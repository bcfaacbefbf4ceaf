"""What the form starts from. A rule with a mistake keeps all of it that can be read."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from app.lighting import hours
from app.lighting.rules import MIDNIGHT, NamedRule


class Draft(NamedTuple):
    name: str = ""
    scene: str | None = ""  # empty is lights off; None is for the owner to say
    timed: bool = True
    start: str = "23:00"
    end: str = "07:00"
    weekdays: tuple[int, ...] = hours.EVERY_DAY
    program: str = ""
    enabled: bool = True
    problem: str = ""


def draft_of(named: NamedRule, tables: Mapping[str, Any]) -> Draft:
    """`tables` are the rules as settings.toml has them."""
    table = msgspec.to_builtins(named.rule) if named.rule else tables.get(named.name)
    if not isinstance(table, dict):
        table = {}
    draft = Draft(
        name=named.name,
        scene=str(table.get("scene", "")) or ("" if table.get("off") is True else None),
        timed=bool(table.get("start") or table.get("end")),
        weekdays=_weekdays(table.get("days", ())),
        program=str(table.get("program", "")),
        enabled=table.get("enabled") is not False,
        problem=named.problem,
    )
    return draft._replace(start=_time(table, "start"), end=_time(table, "end")) if draft.timed else draft


def _time(table: dict[str, Any], key: str) -> str:
    try:
        return hours.clock_time(key, str(table.get(key, "")))
    except ValueError:  # the draft's problem names it
        return MIDNIGHT


def _weekdays(days: object) -> tuple[int, ...]:
    texts = days if isinstance(days, list | tuple) else [days]
    try:
        return hours.days_named([str(text) for text in texts]) or hours.EVERY_DAY
    except ValueError:  # with no day ticked, Save asks for one
        return ()
