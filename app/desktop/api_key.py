"""The API key: from the environment or the system keyring, and never in a file. These calls may block."""

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

from app.desktop.places import find_places
from app.errors import BadInput, HoldlightError
from app.redaction import KEY_VARIABLE, remember_key

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

ENTRY = ("holdlight", "anthropic-api-key")
LONGEST = 500


def key_is_set() -> bool:
    """Answers at once: it asks no keyring."""
    return bool(os.environ.get(KEY_VARIABLE, "").strip()) or _marker().exists()


def find_key() -> str:
    """The key, or nothing."""
    if key := os.environ.get(KEY_VARIABLE, "").strip():
        return checked(key)
    if not _marker().exists():
        return ""
    try:
        key = _keyring().get_password(*ENTRY) or ""
    except Exception as problem:  # each backend raises errors of its own
        raise HoldlightError(f"The system keyring did not give up the API key: {problem}") from problem
    remember_key(key)
    return key


def checked(key: str) -> str:
    key = key.strip()
    if not key or len(key) > LONGEST or not all("!" <= letter <= "~" for letter in key):
        raise BadInput("That is no API key: a key is one word of plain letters, digits and dashes.")
    remember_key(key)
    return key


def store_key(key: str) -> None:
    try:
        _keyring().set_password(*ENTRY, key)
        _marker().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _marker().touch()
    except Exception as problem:  # noqa: BLE001
        reason = str(problem).replace(key, "[key]")
        raise HoldlightError(f"The system keyring did not take the key: {reason}") from None


def forget_key() -> str:
    """Says what is now true of the stored key."""
    try:
        ring = _keyring()
        if stored := ring.get_password(*ENTRY) is not None:
            ring.delete_password(*ENTRY)
    except Exception as problem:  # noqa: BLE001
        return f"If an API key is in a system keyring under {ENTRY[0]!r}, it is still there: {problem}"
    with contextlib.suppress(OSError):  # a marker with no key behind it is harmless
        _marker().unlink()
    return (
        "The API key is gone from the system keyring." if stored else "The system keyring holds no API key."
    )


def _marker() -> Path:
    """An empty file. Without it the keyring is left alone, as asking can raise a prompt to unlock it."""
    return find_places().data / "key-is-in-keyring"


def _keyring() -> "KeyringBackend":
    import keyring

    chosen = keyring.get_keyring()
    # The backends below priority 1 are those that keep nothing, or keep it in a plain file.
    backends: list[KeyringBackend] = getattr(chosen, "backends", [chosen])
    for backend in backends:
        if backend.priority >= 1:
            return backend
    raise HoldlightError("no secure keyring is running.")
