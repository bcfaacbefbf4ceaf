"""Text from outside: names, the owner's words and a model's."""

import json
from collections.abc import Iterable

from app.redaction import without_keys


def plain(text: str, limit: int = 2000) -> str:
    """Without control characters or anything shaped like an API key, and no longer than `limit`."""
    text = without_keys(text)
    kept = "".join(c if c.isprintable() or c == "\n" else " " for c in text[:limit]).strip()
    return f"{kept}…" if len(text) > limit else kept


def as_data(value: object) -> str:
    """One line of JSON in which no string can open or close a tag of the prompt."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.replace("<", "\\u003c").replace(">", "\\u003e")


def listed(names: Iterable[str], most: int = 5) -> str:
    unique = list(dict.fromkeys(names))
    return ", ".join(unique[:most]) + (f" and {len(unique) - most} more" if len(unique) > most else "")
