"""Reads the rules of settings.toml, each by itself."""

from typing import Any

import msgspec

from app.lighting.rules import MOST_RULES, NamedRule, Rule
from app.lighting.scene import MAX_NAME, is_scene_name
from app.redaction import without_keys


def read_rules(tables: dict[str, Any]) -> tuple[NamedRule, ...]:
    rules = [_read(name, table) for name, table in list(tables.items())[:MOST_RULES]]
    if beyond := list(tables)[MOST_RULES:]:
        rules.append(bad_rule(beyond[0], f"only the first {MOST_RULES} rules are read."))
    return tuple(rules)


def as_table(rule: Rule) -> dict[str, Any]:
    """As TOML would give it back."""
    return msgspec.json.decode(msgspec.json.encode(rule), type=dict[str, Any])


def bad_rule(name: str, cause: str, rule: Rule | None = None) -> NamedRule:
    return NamedRule(name, rule, problem=f"The rule {name[:MAX_NAME]!r} is not used: {without_keys(cause)}")


def _read(name: str, table: object) -> NamedRule:
    from app.storage.typed_values import read_table  # it inspects the schema, which is slow

    if not is_scene_name(name):
        return bad_rule(name, f"a rule's name is one line of 1 to {MAX_NAME} characters.")
    if not isinstance(table, dict):
        return bad_rule(name, "each rule needs a heading of its own, such as [rules.Bedtime].")
    try:
        return NamedRule(name, msgspec.convert(read_table(table, Rule), Rule))
    except ValueError as problem:
        return bad_rule(name, str(problem))
