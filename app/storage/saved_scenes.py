"""The scenes that the owner has named. One that is replaced or deleted can be brought back."""

import shlex
import time

import msgspec
from msgspec import Struct

from app.lighting.rig import folded
from app.lighting.scene import Scene
from app.storage.journal import Journal

REMOVED = "removed_scenes"
KEPT_REMOVED = 200


class Removed(Struct, frozen=True):
    at: float
    name: str
    scene: Scene


def way_back(name: str) -> str:
    return f"To bring that back: holdlight scene --recover {shlex.quote(name)}"


class SavedScenes:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._database = journal, journal.database

    def all(self) -> dict[str, Scene]:
        rows = self._database.run("SELECT name, scene FROM scenes ORDER BY key")
        return {name: self._journal.decode(scene, Scene) for name, scene in rows}

    def removed(self) -> list[Removed]:
        """Oldest first."""
        return self._journal.recall(REMOVED, list[Removed], [])

    def save(self, name: str, scene: Scene) -> None:
        with self._database.transaction():
            self._remove(name, unless=scene)
            self._database.run(
                "REPLACE INTO scenes VALUES (?, ?, ?)", folded(name), name, msgspec.json.encode(scene)
            )

    def rename(self, old: str, new: str) -> None:
        self._database.run("UPDATE scenes SET key = ?, name = ? WHERE key = ?", folded(new), new, folded(old))

    def delete(self, name: str) -> bool:
        with self._database.transaction():
            return self._remove(name)

    def recover(self, name: str) -> Removed | None:
        """Brings back the latest of that name. What it replaces is kept too, behind the others."""
        with self._database.transaction():
            earlier = self.removed()
            found = next((each for each in reversed(earlier) if folded(each.name) == folded(name)), None)
            if found:
                earlier.remove(found)
                self._journal.remember(REMOVED, (self._take(name) + earlier)[-KEPT_REMOVED:])
                row = (folded(name), found.name, msgspec.json.encode(found.scene))
                self._database.run("REPLACE INTO scenes VALUES (?, ?, ?)", *row)
        return found

    def _remove(self, name: str, unless: Scene | None = None) -> bool:
        taken = self._take(name)
        if lost := [each for each in taken if each.scene != unless]:
            self._journal.remember(REMOVED, (self.removed() + lost)[-KEPT_REMOVED:])
        return bool(taken)

    def _take(self, name: str) -> list[Removed]:
        rows = self._database.run("DELETE FROM scenes WHERE key = ? RETURNING name, scene", folded(name))
        return [Removed(time.time(), spelt, self._journal.decode(scene, Scene)) for spelt, scene in rows]
