"""Declares scenes: each different one is a numbered revision, saved before anything is written."""

import time
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from app.engine.engine import OWNER, Engine
from app.engine.policy import Cause
from app.errors import BadInput, unknown
from app.lighting.change import Change, changed
from app.lighting.choice import AsFound, Effect
from app.lighting.modes import named
from app.lighting.refs import Ref
from app.lighting.scene import Scene, Source
from app.storage.journal import Revision

PRUNE_EVERY = 100
UNDONE_KEY = "undone"


class Undone(Struct, frozen=True):
    """What Redo can bring back. Any later revision makes it void."""

    as_of: int = 0
    revisions: tuple[int, ...] = ()  # the next to come back is last


class SceneKeeper:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._journal = engine, engine.journal
        self.current: Revision | None = None
        self._undone = Undone()
        self.reload()

    @property
    def scene(self) -> Scene:
        return self.current.scene if self.current else Scene()

    @property
    def redoable(self) -> tuple[int, ...]:
        return self._undone.revisions if self.current and self.current.number == self._undone.as_of else ()

    def reload(self) -> None:
        """For when the journal's revisions have been rewritten."""
        self.current = self._journal.latest()
        self._undone = self._journal.recall(UNDONE_KEY, Undone, Undone())
        self._engine.set_look(scene=self.scene)

    def declare(
        self,
        scene: Scene,
        author: str,
        keys: Sequence[str] | None = None,
        cause: Cause = Cause.REQUEST,
        returning_to: Revision | None = None,
        redoable: tuple[int, ...] = (),
    ) -> None:
        """Reconciles the devices with these keys, or all, and any other that the scene changes."""
        self._journal.database.follow_file()  # a backup in its place may have used the next number
        if returning_to or not scene.same_look(self.scene):
            last = self.current.number if self.current else 0
            undo_to = returning_to.undo_to if returning_to else last
            revision = Revision(number=last + 1, at=time.time(), author=author, undo_to=undo_to, scene=scene)
            self._journal.put(revision)
            self.current, self._undone = revision, Undone(revision.number, redoable)
            if redoable:
                with self._journal.best_effort():
                    self._journal.remember(UNDONE_KEY, self._undone)
            if revision.number % PRUNE_EVERY == 0:
                self._journal.prune()
        if keys is None:
            self._engine.set_look(scene=self.scene, preview=None)
        else:
            with self._engine.retargeting(cause):
                self._engine.set_look(scene=self.scene, preview=None)
        self._engine.enqueue(cause, keys)

    def after(self, start: Scene, change: Change, refs: Sequence[Ref], source: Source) -> Scene:
        """The scene that a change leads to, checked against the rig."""
        if isinstance(change.shows, Effect):
            change = replace(
                change, shows=replace(change.shows, name=self._effect_name(change.shows.name, refs))
            )
        scene = changed(start, change, refs=refs, stage=self._engine.stage, source=source)
        if scene.palette or not (scene.power or refs):
            return scene
        if change.power and not change.zones and (not start.power or not scene.zones):
            return self._lit_again(scene)
        shown = [scene.choice(ref) for ref in refs] if refs else scene.zones.values()
        as_it_was = change == Change() and any(isinstance(choice.shows, AsFound) for choice in shown)
        if not as_it_was and not any(choice.stands_alone for choice in shown):
            raise BadInput("No colours are declared yet. Give some, as in: holdlight apply orange blue")
        return scene

    def drop_choices(self, ids: Sequence[str]) -> None:
        """Of forgotten zones, so that a later device with the same id does not inherit them."""
        kept = {id: choice for id, choice in self.scene.zones.items() if id not in ids}
        self.declare(replace(self.scene, zones=kept), OWNER, keys=())

    def revision(self, number: int) -> Revision:
        if revision := self._journal.revision(number):
            return revision
        if number == 0:
            raise BadInput("The lighting from before Holdlight is not known: OpenRGB reported none.")
        latest = f"The latest is {self.current.number}." if self.current else "Nothing is declared yet."
        raise BadInput(f"The history holds no revision {number}. {latest}")

    def undo(self, author: str) -> None:
        number = self.current.undo_to if self.current else None
        earlier = None if number is None else self._journal.revision(number)
        if self.current is None or earlier is None:
            raise BadInput("There is nothing earlier to go back to.")
        redoable = (*self.redoable, self.current.number)
        self.declare(earlier.scene, f"{author} (undo)", returning_to=earlier, redoable=redoable)

    def redo(self, author: str) -> None:
        undone = self._journal.revision(self.redoable[-1]) if self.redoable else None
        if undone is None:
            raise BadInput("There is nothing to redo. Redo brings back what Undo has just taken away.")
        self.declare(undone.scene, f"{author} (redo)", returning_to=undone, redoable=self.redoable[:-1])

    def _lit_again(self, scene: Scene) -> Scene:
        """On, with no palette: the lighting from before Holdlight where it is known, and else white."""
        before = self._journal.revision(0)
        return replace(
            scene, palette=("#ffffff",), zones=(before.scene.zones if before else {}) | scene.zones
        )

    def _effect_name(self, typed: str, refs: Sequence[Ref]) -> str:
        for ref in refs:
            if ref.part:
                raise BadInput("An effect runs on a whole zone, not on a part of one.")
            lane, zone = self._engine.roster.find(ref)
            if lane and zone:
                offered = (*zone.modes, *lane.device.modes)
                if (mode := named(offered, typed)) is None:
                    raise unknown(f"effect for {lane.device.name}:", typed, (mode.name for mode in offered))
                typed = mode.name
        return typed
