"""The named scenes: the owner's, and the built-in ones that those do not hide."""

from functools import cache

import msgspec
from msgspec.structs import replace

from app.bundled import resource
from app.errors import BadInput, unknown
from app.lighting.rig import folded
from app.lighting.scene import MAX_NAME, Scene, Source, is_scene_name
from app.lighting.styles import Across
from app.news import News
from app.service.replies import SceneList
from app.storage.journal import Journal
from app.storage.saved_scenes import SavedScenes, way_back


@cache
def _built_in() -> dict[str, Scene]:
    scenes = msgspec.toml.decode(resource("scenes.toml").read_bytes(), type=dict[str, Scene])
    return {name: replace(scene, across=scene.across or Across.RIGHT) for name, scene in scenes.items()}


class Library:
    def __init__(self, journal: Journal, news: News) -> None:
        self._saved, self._news = SavedScenes(journal), news
        self._listing: SceneList | None = None

    def listing(self) -> SceneList:
        if self._listing is None:
            saved = self._saved.all()
            taken = set(map(folded, saved))
            built_in = {name: scene for name, scene in _built_in().items() if folded(name) not in taken}
            removed = dict.fromkeys(each.name for each in reversed(self._saved.removed()))
            self._listing = SceneList(saved | built_in, saved=tuple(saved), recoverable=tuple(removed))
        return self._listing

    def reload(self) -> None:
        self._listing = None
        self._news.changed()

    def named(self, wanted: str) -> Scene:
        listing = self.listing()
        if (name := listing.spelling_of(wanted)) is None:
            raise unknown("scene", wanted, listing.scenes)
        return replace(listing.scenes[name], source=Source("scene", name))

    def save(self, typed: str, scene: Scene) -> str:
        """These three return what is now true, for the owner."""
        name = typed.strip()
        if not is_scene_name(typed):
            raise BadInput(f"A scene's name is one line of 1 to {MAX_NAME} characters.")
        before = self.listing()
        self._saved.save(name, scene)
        self.reload()
        if (old := before.replaced_by(name, scene)) is None:
            return f"Saved the scene as {name}."
        if old in before.saved:
            return f"Saved the scene as {name}. It replaced {old}. {way_back(old)}"
        return (
            f"Saved the scene as {name}. It replaces the built-in {old}, which comes back if you delete it."
        )

    def delete(self, name: str) -> str:
        if not self._saved.delete(name):
            raise unknown("saved scene", name, self.listing().saved)
        self.reload()
        return f"Deleted the scene {name}. {way_back(name)}"

    def recover(self, name: str) -> str:
        before = self.listing()
        if (recovered := self._saved.recover(name)) is None:
            raise unknown("replaced or deleted scene", name, before.recoverable)
        self.reload()
        if before.spelling_of(name) in before.saved:
            return f"{recovered.name} is back. What it replaced can be recovered in turn."
        return f"{recovered.name} is back."
