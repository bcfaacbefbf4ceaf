"""Keeps API keys out of what is written down or shown."""

import os
import re

KEY_VARIABLE = "ANTHROPIC_API_KEY"
ENDPOINT_KEY_VARIABLE = "HOLDLIGHT_ENDPOINT_KEY"
KEY_PATTERN = re.compile(r"sk-ant-[\w-]+")
SHORTEST_KEY = 8  # hiding less would only garble the text

_known: set[str] = set()


def remember_key(key: str) -> None:
    """A gateway's key, from the keyring or the window, need not look like Anthropic's."""
    _known.add(key)


def without_keys(text: str) -> str:
    keys = [os.environ.get(KEY_VARIABLE, ""), os.environ.get(ENDPOINT_KEY_VARIABLE, ""), *_known]
    words = {word for key in keys for word in key.split() if len(word) >= SHORTEST_KEY}
    escaped = {repr(word)[1:-1] for word in words}
    for word in sorted(words | escaped, key=len, reverse=True):
        text = text.replace(word, "[key]")
    return KEY_PATTERN.sub("[key]", text)
