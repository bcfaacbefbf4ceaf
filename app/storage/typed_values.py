"""Reads values as people type them, such as "yes" or "30%". A mistake is named with its place and fix."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

import msgspec
from msgspec import inspect

from app.errors import unknown
from app.lighting.rig import folded

Place = tuple[str, ...]

YES = {"true", "yes", "y", "on", "1", "enabled"}
NO = {"false", "no", "n", "off", "0", "disabled"}
NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+|[0-9]+,[0-9]{1,2})")  # 1,000 could be either
PERCENTAGES = {"brightness", "warmth"}
UNITS = {
    "brightness": r"%$",
    "warmth": r"%$",
    "leds": r"leds?$",
    "refresh_seconds": r"(s|secs?|seconds?)$",
    "off_after_idle_minutes": r"(m|mins?|minutes?)$",
    "daily_budget_usd": r"^\$|\$$|usd$",
    "input": r"^\$",
    "output": r"^\$",
}
SPELT_EXACTLY = {"serial", "address", "white"}  # TOML reads 0x70 as 112, and the spelling is lost


def read_table(table: dict[str, Any], kind: type) -> Any:
    schema = inspect.type_info(kind)
    return _Reader(schema).read(table, schema, ())


class _Reader:
    def __init__(self, schema: inspect.Type) -> None:
        self._schema = schema

    def read(self, value: Any, wanted: inspect.Type, place: Place) -> Any:
        match wanted := _bare(wanted):
            case inspect.StructType():
                return self._struct(_table(value, place), wanted, place)
            case inspect.DictType():
                entries = _table(value, place).items()
                return {key: self.read(each, wanted.value_type, (*place, key)) for key, each in entries}
            case inspect.VarTupleType():
                items = enumerate(value if isinstance(value, list | tuple) else [value], 1)
                return [self.read(each, wanted.item_type, (*place, str(number))) for number, each in items]
            case inspect.BoolType():
                return _switch(value, place)
            case inspect.IntType() | inspect.FloatType():
                return _number(value, wanted, place)
            case inspect.LiteralType():
                return _one_of(value, [str(each) for each in wanted.values], place)
            case inspect.StrType():
                return _text(value, wanted, place)
            case inspect.DateType():
                return _day(value, place)
        return value

    def _struct(self, table: dict[str, Any], wanted: inspect.StructType, place: Place) -> dict[str, Any]:
        fields = {field.name: field for field in wanted.fields}
        for key, value in table.items():
            if key not in fields:
                what = "section" if isinstance(value, dict) else "key"
                raise _mistake(place, self._stray(what, key, list(fields)))
        for key, field in fields.items():
            if field.required and key not in table:
                raise _mistake(place, f"{key} is missing.")
        read = {key: self.read(value, fields[key].type, (*place, key)) for key, value in table.items()}
        try:
            msgspec.convert(read, wanted.cls)  # the schema's own checks
        except msgspec.ValidationError as problem:
            raise _mistake(place, f"{str(problem).rstrip('.')}.") from problem
        return read

    def _stray(self, what: str, key: str, valid: list[str]) -> str:
        if homes := [".".join(home) for home in _homes(key, self._schema, ()) if home]:
            return f"{key!r} does not go here. It belongs under [{'] or ['.join(homes)}]."
        if key == "version":
            return "'version' belongs at the top, above every section."
        return str(unknown(what, key, valid))


def _homes(key: str, node: inspect.Type, place: Place) -> Iterator[Place]:
    """The sections that have this key."""
    node = _bare(node)
    if isinstance(node, inspect.DictType):
        yield from _homes(key, node.value_type, (*place, "…"))
    elif isinstance(node, inspect.StructType):
        for field in node.fields:
            if field.name == key:
                yield place
            yield from _homes(key, field.type, (*place, field.name))


def _bare(wanted: inspect.Type) -> inspect.Type:
    """Without its title, and without the None that TOML cannot spell."""
    if isinstance(wanted, inspect.Metadata):
        return _bare(wanted.type)
    if isinstance(wanted, inspect.UnionType):
        return _bare(wanted.types[0])
    return wanted


def _table(value: Any, place: Place) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    if isinstance(value, list) and value and isinstance(value[0], dict):
        raise _mistake(place, "its heading takes single brackets.")
    raise _mistake(place, f"{_shown(value)} stands where a section or a {{ table }} of keys belongs.")


def _switch(value: Any, place: Place) -> bool:
    word = folded(str(value))
    if word not in YES | NO:
        raise _mistake(place, f"{_shown(value)} is neither true nor false.")
    return word in YES


def _number(value: Any, wanted: inspect.IntType | inspect.FloatType, place: Place) -> float:
    key, whole = place[-1], isinstance(wanted, inspect.IntType)
    needed = "a whole number" if whole else "a number"
    if wanted.ge is not None and wanted.le is not None:
        needed += f" from {wanted.ge:g} to {wanted.le:g}"
    if isinstance(value, float):
        value = Decimal(str(value))
    text = f"{value:f}" if isinstance(value, Decimal) and abs(value.adjusted()) < 20 else str(value)
    text = folded(text).replace("−", "-")
    if key in UNITS:
        text = re.sub(UNITS[key], "", text).strip()
    if NUMBER.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        too_low = wanted.ge is not None and number < wanted.ge
        too_high = wanted.le is not None and number > wanted.le
        fraction = key in PERCENTAGES and (0 < number < 1 or re.fullmatch(r"1[.,]0+", text))  # 1.0 may be all
        if not too_low and not too_high and not fraction and (not whole or number == int(number)):
            return int(number) if whole else float(number)
        if fraction:
            needed += f". For {number:.0%}, write {number * 100:.0f}"
    raise _mistake(place, f"{_shown(value)} is not {needed}.")


def _one_of(value: Any, choices: list[str], place: Place) -> str:
    word = folded(str(value))
    if word not in choices:
        raise _mistake(place, str(unknown("value", str(value), choices)))
    return word


def _text(value: Any, wanted: inspect.StrType, place: Place) -> str:
    if isinstance(value, bool | list | dict):
        raise _mistake(place, f"{_shown(value)} stands where text in quotes belongs.")
    if not isinstance(value, str) and place[-1] in SPELT_EXACTLY:
        raise _mistake(place, "put it in quotes, or it is read as a number.")
    text = value.isoformat() if isinstance(value, date | time) else str(value)
    if wanted.max_length is not None and len(text) > wanted.max_length:
        raise _mistake(place, f"it has {len(text)} characters, and may have {wanted.max_length}.")
    if wanted.pattern and not re.search(wanted.pattern, text):
        raise _mistake(place, f"{_shown(value)} must be one line, with no control characters.")
    return text


def _day(value: Any, place: Place) -> date:
    try:
        return datetime.fromisoformat(str(value).strip().replace("/", "-")).date()
    except ValueError:
        raise _mistake(place, f"{_shown(value)} is not a date such as 2027-01-31.") from None


def _shown(value: Any) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    if isinstance(value, bool):
        return str(value).lower()
    return repr(value[:80]) if isinstance(value, str) else str(value)[:80]


def _mistake(place: Place, cause: str) -> ValueError:
    return ValueError(f"{'.'.join(place)}: {cause}" if place else cause)
