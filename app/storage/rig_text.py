"""Moves devices' tables between the texts of rig.toml files, with their comments."""

import re
from collections.abc import Mapping

from app.errors import BadInput
from app.lighting.rig import Rig
from app.storage.toml_read import parse

# A heading, and the comments directly above it.
HEADING = re.compile(
    r"""^(?P<lead>(?:[ \t]*\#.*\n)*[ \t]*\[\[?\s*devices\s*\.\s*)(?P<key>[\w-]+|"[^"\n]*"|'[^'\n]*')""",
    re.MULTILINE,
)


def spliced(imported: str, keys: Mapping[str, str], ours: str, kept: set[str]) -> str:
    """The imported text under new keys, then our tables of the `kept` devices.

    It is only a start for `rewritten`, so a layout that this cannot follow costs comments and no facts.
    """
    text = "".join(_tables(imported, keys, with_top=True))
    for table in _tables(ours, {key: key for key in kept}, with_top=False):
        text = f"{text.rstrip()}\n\n{table}" if text else table
    try:
        parse("The spliced rig", text, Rig)
    except BadInput:
        return imported
    return text


def _tables(text: str, keys: Mapping[str, str], with_top: bool) -> list[str]:
    headings = list(HEADING.finditer(text))
    starts = [heading.start() for heading in headings] + [len(text)]
    tables = [text[: starts[0]]] if with_top else []
    for heading, end in zip(headings, starts[1:], strict=True):
        old = heading["key"].strip("\"'")
        if old in keys:
            spelt = heading["key"] if keys[old] == old else _spelt(keys[old])
            tables.append(heading["lead"] + spelt + text[heading.end() : end])
    return tables


def _spelt(key: str) -> str:
    import tomlkit

    return tomlkit.key(key).as_string()
