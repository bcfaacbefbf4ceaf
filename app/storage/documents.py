"""The TOML files that people edit. A mistake leaves the last good value in force and the file untouched."""

import os
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from app.errors import BadInput
from app.lighting.rig import Rig
from app.storage.database import StorageError
from app.storage.journal import Journal
from app.storage.settings import Settings

T = TypeVar("T", Rig, Settings)
MAX_BYTES = 1024 * 1024
HEADING = "Holdlight reads this file again whenever it is saved, and keeps your comments."


def read_document(path: Path, kind: type[T]) -> T:
    """A file that does not exist gives the defaults."""
    return _parse(path, _read(path), kind)


class Document(Generic[T]):
    def __init__(self, path: Path, kind: type[T], journal: Journal, strict: bool) -> None:
        """Unless `strict`, a file with a mistake gives way to the journal's copy of its last good text."""
        self.path, self._journal = path, journal
        self._kind: type[T] = kind
        self.problem = ""
        self._text = ""
        last_good = journal.recall(path.name, str, "")
        try:
            self._text = _read(path)
            self.value: T = _parse(path, self._text, kind)
        except BadInput as problem:
            if strict or not last_good:
                raise
            self.value, self._text = _parse(path, last_good, kind), last_good
            self.problem = f"{problem} The last good version stays in force."
        else:
            if self._text != last_good:
                self._keep_copy()

    def reload(self) -> bool:
        """Takes in what was saved since. Returns whether the value or the problem changed."""
        before = self.value, self.problem
        try:
            text = _read(self.path)
            # Editors empty or remove a file while they save it, so an empty one changes nothing.
            if text and text != self._text:
                self.value, self._text = _parse(self.path, text, self._kind), text
                self._keep_copy()
            self.problem = ""
        except BadInput as problem:
            self.problem = f"{problem} The last good version stays in force."
        return before != (self.value, self.problem)

    def edit(self, change: Callable[[T], T]) -> None:
        self.reload()
        if self.problem:
            raise BadInput(f"Nothing was saved. {self.problem}")
        try:
            value = _convert(msgspec.to_builtins(change(self.value)), self._kind)
        except ValueError as problem:
            raise BadInput(f"Nothing was saved. {problem}") from problem
        written = _parse(self.path, self._text, self._kind)
        if value == written:
            self.value = value
            return

        from app.storage.toml_edit import edited  # tomlkit is slow to load

        text = edited(self._text or f"# {HEADING}\n", written, value)
        if _parse(self.path, text, self._kind) != value:
            raise StorageError(f"Nothing was saved: the change does not fit how {self.path} is laid out.")
        _write(self.path, text)
        self.value, self._text = value, text
        self._keep_copy()

    def _keep_copy(self) -> None:
        with self._journal.best_effort():
            self._journal.remember(self.path.name, self._text)


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path} is larger than the limit of 1 MiB.")
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeError as problem:
        raise BadInput(f"{path} is not UTF-8 text. Save it again as UTF-8.") from problem
    except OSError as problem:
        raise BadInput(f"Cannot read {path}: {problem.strerror}.") from problem


def _parse(path: Path, text: str, kind: type[T]) -> T:
    try:
        table = msgspec.to_builtins(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as problem:
        raise BadInput(f"{path}: {problem}.") from problem
    if str(table.get("version", 1)) != "1":
        raise BadInput(f"{path}: version is {table['version']!r}, and this Holdlight reads version 1.")
    try:
        return _convert(table, kind)
    except ValueError as problem:
        raise BadInput(f"{path}: {problem}") from problem


def _convert(table: dict[str, Any], kind: type[T]) -> T:
    try:
        return msgspec.convert(table, kind, strict=False)
    except msgspec.ValidationError as problem:
        raise ValueError(_explain(problem, table, kind)) from problem


def _explain(problem: msgspec.ValidationError, table: dict[str, Any], kind: type[T]) -> str:
    """msgspec writes [...] for a key of the owner's own, so find the one that gives this error alone."""
    message, _, place = str(problem).partition(" - at `$")
    place = place.rstrip("`")
    node = table
    for step in re.findall(r"\[\.\.\.\]|\w+", place[: place.rfind("]") + 1] if "[...]" in place else ""):
        if not isinstance(node, dict):
            break
        if step == "[...]":
            step = _culprit(node, lambda: _error(table, kind) == str(problem))
            place = place.replace("[...]", f".{step}", 1)
        node = node.get(step, {})
    message = message.replace("Object contains unknown field", "Unknown key").rstrip(".")
    return f"{message} (in {place[1:]})." if place else f"{message}."


def _culprit(node: dict[str, Any], still_fails: Callable[[], bool]) -> str:
    """Takes entries out until the error goes, and puts the last one back."""
    for key in list(node):
        entry = node.pop(key)
        if not still_fails():
            node[key] = entry
            return key
    return "?"


def _error(table: dict[str, Any], kind: type[T]) -> str:
    try:
        msgspec.convert(table, kind, strict=False)
    except msgspec.ValidationError as problem:
        return str(problem)
    return ""


def _write(path: Path, text: str) -> None:
    path = path.resolve()  # a link into a dotfiles folder stays a link
    scratch = path.with_name(f".{path.name}.new")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch.open("w", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave it empty
        scratch.replace(path)
    except OSError as problem:
        raise StorageError(f"Cannot save {path}: {problem.strerror}. It is as it was.") from problem
