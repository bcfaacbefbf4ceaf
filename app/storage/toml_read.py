"""Turns the text of settings.toml or rig.toml into its value."""

import re
import tomllib
from decimal import Decimal
from typing import Any, TypeVar

import msgspec

from app.errors import BadInput
from app.lighting.rig import Rig
from app.redaction import without_keys
from app.storage.settings import Settings

T = TypeVar("T", Rig, Settings)


def parse(name: object, text: str, kind: type[T]) -> T:
    """`name` is what a message calls the text."""
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as problem:
        raise BadInput(f"{name}: {problem}.{_advice(text, str(problem))}") from problem
    if str(table.get("version", 1)) not in ("1", "1.0"):
        raise BadInput(f"{name}: version is {table['version']!r}, and this Holdlight reads version 1.")
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError:
        pass  # the slower reading below takes what is plainly meant, or else says what is wrong
    try:
        return as_meant(tomllib.loads(text, parse_float=Decimal), kind)  # a name of 1.10 is not 1.1
    except ValueError as problem:
        raise BadInput(f"{name}: {without_keys(str(problem))}") from problem


def as_meant(table: dict[str, Any], kind: type[T]) -> T:
    """Raises ValueError with the place and the cause."""
    from app.storage.typed_values import read_table  # it inspects the schema, which is slow

    return msgspec.convert(read_table(table, kind), kind)


def _advice(text: str, problem: str) -> str:
    lines = text.rstrip("\n").split("\n")
    number = re.search(r"at line (\d+)", problem)
    line = lines[min(int(number[1]), len(lines)) - 1 if number else -1].strip()
    line = without_keys(line)  # the message goes to the window, into JSON and to other assistants
    shown = f" The line is {line[:80]!r}."
    if "twice" in problem or "overwrite" in problem:
        return f"{shown} Each section and key may stand only once."
    if re.search(r"[^\S \t]|[\u200b\ufeff]", line):
        return f"{shown} It has a special space or an invisible character. Type it again."
    if re.search("[“”„‘’]", line):  # noqa: RUF001
        return f'{shown} Use straight quotes, as in "text".'
    if "\\" in line:
        return f"{shown} Put a path with backslashes in single quotes."
    if bare := re.fullmatch(r"""([\w-]+)\s*[=:]\s*([^\s"'\[{=][^"']{0,79}?)(\s+#.*)?""", line):
        return f'{shown} Write it as {bare[1]} = "{bare[2]}".'
    return shown
