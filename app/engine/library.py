"""The named scenes: the owner's, and the built-in ones that those do not hide."""

from functools import cache

import msgspec
from msgspec.structs import replace

from app.bundled import resource
from app.errors import unknown
from app.lighting.named_scenes import Listing
from app.lighting.rig import folded
from app.lighting.scene import Chosen, Feed, Scene, checked_name
from app.news import News
from app.storage.failures import StorageError
from app.storage.journal import Journal
from app.storage.saved_scenes import SavedScenes, way_back


@cache
def _built_in() -> dict[str, Scene]:
    return msgspec.toml.decode(resource("scenes.toml").read_bytes(), type=dict[str, Scene])


class Library:
    def __init__(self, journal: Journal, news: News) -> None:
        self._journal, self._saved, self._news = journal, SavedScenes(journal), news
        self._listing: Listing | None = None

    def listing(self) -> Listing:
        """Wallpaper comes first, and then the owner's scenes."""
        if self._listing is None:
            # 0.1 saved a wallpaper's colours, not the wish to follow it, and left `chosen` out.
            saved = {name: each if each.chosen else each.frozen() for name, each in self._saved.all().items()}
            taken = set(map(folded, saved))
            built_in = {name: scene for name, scene in _built_in().items() if folded(name) not in taken}
            first = {name: scene for name, scene in built_in.items() if scene.follows is Feed.WALLPAPER}
            removed = dict.fromkeys(each.name for each in reversed(self._saved.removed()))
            self._listing = Listing(first | saved | built_in, saved=tuple(saved), recoverable=tuple(removed))
        return self._listing

    def known(self) -> Listing:
        """For what must go on when the journal cannot be read. Every report then says why."""
        try:
            return self.listing()
        except StorageError as problem:
            self._journal.problem = str(problem)
            return Listing()

    def reload(self) -> None:
        self._listing = None
        self._news.changed()

    def save(self, typed: str, scene: Scene) -> str:
        """These four return what is now true, for the owner."""
        name, before = checked_name("scene", typed), self.listing()
        self._saved.save(name, replace(scene, chosen=Chosen(name), meanwhile=None))
        self.reload()
        if (old := before.replaced_by(name, scene)) is None:
            return f"Saved the scene as {name}."
        if old in before.saved:
            return f"Saved the scene as {name}. It replaced {old}. {way_back(old)}"
        return (
            f"Saved the scene as {name}. It replaces the built-in {old}, which comes back if you delete it."
        )

    def rename(self, old: str, new: str) -> str:
        """`old` is as the listing spells it, and `new` has been checked."""
        self._saved.rename(old, new)
        self.reload()
        return f"{old} is now called {new}."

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
