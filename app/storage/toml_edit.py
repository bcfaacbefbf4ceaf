"""Rewrites only the values that changed in a TOML file, so that its comments and spellings stay."""

import re
from collections.abc import MutableMapping
from datetime import date
from typing import Any

import msgspec
import tomlkit
from msgspec import Struct
from tomlkit.items import Table

from app.lighting.rig import Rig, folded
from app.storage.settings import Settings

INLINE = {"confirmed", "place"}
HEADER = re.compile(r"^((?:[ \t]*#.*\n)*)([ \t]*\[[^[\]\n]+\][ \t]*(?:#.*)?)$", re.MULTILINE)


def edited(text: str, old: Rig | Settings, new: Rig | Settings) -> str:
    # tomlkit takes the comments above a header to belong to the table before it, and would move or
    # drop them with that. So they are lifted out, and put back above the same header.
    comments = {header: above for above, header in HEADER.findall(text)}
    document = tomlkit.parse(HEADER.sub(r"\2", text))
    document.setdefault("version", new.version)
    _merge(document, old, new)
    return HEADER.sub(lambda found: _above(found, comments) + found[0], document.as_string())


def _above(found: re.Match[str], comments: dict[str, str]) -> str:
    crowded = found.start() > 0 and not found.string.endswith("\n\n", 0, found.start())
    return comments.get(found[2], "\n" if crowded else "")


def _merge(table: MutableMapping[str, Any], old: Any, new: Any) -> None:
    """A value that returns to its default is written out, as removing it would take its comment along."""
    before, after = (
        msgspec.structs.asdict(side) if isinstance(side, Struct) else side for side in (old, new)
    )
    spelling = {folded(key): key for key in table}
    for key in before | after:
        if before.get(key) == (value := after.get(key)):
            continue
        typed = key if key in table or key not in before else spelling.get(folded(key), key)
        if value is None:
            table.pop(typed, None)
        elif (
            isinstance(value, Struct | dict) and typed in table and isinstance(before.get(key), Struct | dict)
        ):
            _merge(table[typed], before[key], value)
        else:
            table[typed] = _item(msgspec.to_builtins(value, builtin_types=(date,)), key in INLINE)


def _item(value: Any, inline: bool) -> Any:
    if isinstance(value, tuple):
        array = tomlkit.array()
        array.extend(_item(each, inline=True) for each in value)
        return array
    if not isinstance(value, dict):
        return value
    items = {key: _item(inner, inline or key in INLINE) for key, inner in value.items()}
    only_tables = bool(items) and all(isinstance(item, Table) for item in items.values())
    table = tomlkit.inline_table() if inline else tomlkit.table(is_super_table=only_tables)
    table.update(items)
    return table
