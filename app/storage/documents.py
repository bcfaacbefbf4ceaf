"""The TOML files that people edit. A mistake leaves the last good value in force and the file untouched."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic

import msgspec

from app.errors import BadInput
from app.lighting.rig import Rig
from app.storage.failures import StorageError
from app.storage.journal import Journal
from app.storage.saving import StillSaving, read_finished, wait_until_finished
from app.storage.text_files import read_text, write_text
from app.storage.together import take_back
from app.storage.toml_read import T, as_meant, parse

HEADING = "Holdlight reads this file again whenever it is saved, and keeps your comments."


def read_document(path: Path, kind: type[T]) -> T:
    """A file that does not exist gives the defaults."""
    return parse(path, read_text(path) or "", kind)


def rewritten(path: Path, text: str, value: T) -> str:
    """The text with this value in it, and its comments."""
    written = parse(path, text, type(value))
    if written == value:
        return text

    from app.storage.toml_edit import edited  # tomlkit is slow to load

    text = edited(text or f"# {HEADING}\n", written, value)
    if parse(path, text, type(value)) != value:
        raise StorageError(f"Nothing was saved: the change does not fit how {path} is laid out.")
    return text


class Document(Generic[T]):
    def __init__(self, path: Path, kind: type[T], journal: Journal, strict: bool) -> None:
        """Unless `strict`, a file with a mistake gives way to the journal's copy of its last good text."""
        self.path, self._journal = path, journal
        self._kind: type[T] = kind
        self.problem = ""
        self.being_saved = False  # no event marks the end of that, so reload again until it is over
        # Any line that a rig has lost may be the one that keeps a device from being written to.
        self._every_key_counts = kind is Rig
        last_good = journal.recall(path.name, str, None)
        try:
            take_back(journal, path)
            self.text = wait_until_finished(path, last_good or "", self._every_key_counts) or ""
            self.value: T = parse(path, self.text, kind)
        except BadInput as problem:
            if strict or last_good is None:
                raise
            self.value, self.text = parse(path, last_good, kind), last_good
            self._note(problem)
        else:
            if self.text != last_good:
                self._keep_copy()

    def reload(self) -> bool:
        """Takes in what was saved since. Returns whether the value or the problem changed."""
        before = self.value, self.problem
        try:
            text = self._read()
            # Editors empty or remove a file while they save it, so an empty one changes nothing.
            if text and text != self.text:
                self.take(text)
            self.problem, self.being_saved = "", False
        except BadInput as problem:
            self._note(problem)
        return before != (self.value, self.problem)

    def take(self, text: str) -> None:
        """The file now holds this text."""
        self.value, self.text = parse(self.path, text, self._kind), text
        self._keep_copy()

    def require_sound(self) -> None:
        """Takes in what was saved since, and raises if the file must not be overwritten."""
        self.reload()
        if self.problem:
            raise BadInput(f"Nothing was saved. {self.problem}")

    def edit(self, change: Callable[[T], T]) -> None:
        self.require_sound()
        found = self._read() or ""
        try:
            value = as_meant(msgspec.to_builtins(change(self.value)), self._kind)
        except ValueError as problem:
            raise BadInput(f"Nothing was saved. {problem}") from problem
        text = rewritten(self.path, self.text, value)
        if text != found:
            if found not in ("", self.text) or (self._read() or "") != found:  # a save began meanwhile
                raise BadInput(f"Nothing was saved. {StillSaving(self.path)}")
            write_text(self.path, text)
            self.take(text)
        self.value = value

    def _read(self) -> str | None:
        return read_finished(self.path, self.text, self._every_key_counts)

    def _note(self, problem: BadInput) -> None:
        self.problem = f"{problem} The last good version stays in force."
        self.being_saved = isinstance(problem, StillSaving)

    def _keep_copy(self) -> None:
        with self._journal.best_effort():
            self._journal.remember(self.path.name, self.text)
