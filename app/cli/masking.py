"""Takes out of a bug report what would tell who sent it."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from app.desktop.about import owners_names
from app.redaction import without_keys

SHORTEST_SERIAL = 4  # drivers also report "0" or "1", which are in every other line


class Mask:
    def __init__(self, serials: Iterable[str]) -> None:
        homes = {str(home) for home in (Path.home(), Path.home().resolve()) if home.name}
        homes |= {repr(home)[1:-1] for home in homes}  # as an exception spells a Windows path
        telling = {serial for serial in serials if len(serial.strip("0 ")) >= SHORTEST_SERIAL}
        self._rules = [
            (rf"(?:{_any_of(homes)})(?![\w-])", "~"),
            (_any_of(serial for serial in telling if serial.casefold() != "none"), "[serial]"),
            (rf"(?<![^\W_])(?:{_any_of(owners_names())})(?![^\W_])", "[user]"),
        ]

    def over(self, value: Any) -> Any:
        """Text, or lists and dictionaries of it."""
        if isinstance(value, dict):
            return {without_keys(key): self.over(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [self.over(each) for each in value]
        if isinstance(value, str):
            value = without_keys(value)
            for pattern, cover in self._rules:
                value = re.sub(pattern, cover, value, flags=re.IGNORECASE)
        return value


def _any_of(texts: Iterable[str]) -> str:
    never = "(?!)"
    return "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or never
