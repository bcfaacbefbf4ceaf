"""Declares scenes: each different one is a numbered revision, saved before anything is written."""

import time
from collections.abc import Sequence
from functools import cache

import msgspec
from msgspec.structs import replace

from app.bundled import resource
from app.engine.engine import Engine
from app.engine.policy import Cause
from app.errors import BadInput, unknown
from app.lighting.change import Change, changed
from app.lighting.modes import named
from app.lighting.rig import folded, zone_id
from app.lighting.scene import FOLLOW, Scene, Source
from app.storage.journal import Revision
from app.storage.saved_scenes import SavedScenes

MAX_NAME = 80
PRUNE_EVERY = 100


@cache
def built_in_scenes() -> dict[str, Scene]:
    return msgspec.toml.decode(resource("scenes.toml").read_bytes(), type=dict[str, Scene])


class SceneKeeper:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._journal = engine, engine.journal
        self.saved = SavedScenes(engine.journal)
        self.current = self._journal.latest()
        engine.set_look(scene=self.scene)

    @property
    def scene(self) -> Scene:
        return self.current.scene if self.current else Scene()

    def declare(
        self,
        scene: Scene,
        author: str,
        keys: Sequence[str] | None = None,
        cause: Cause = Cause.REQUEST,
        undoing_to: Revision | None = None,
    ) -> None:
        """Reconciles the devices with these keys, or all, and any other that the scene changes."""
        is_new = replace(scene, source=self.scene.source) != self.scene or bool(undoing_to)
        if is_new:
            number = self.current.number if self.current else 0
            revision = Revision(
                number + 1, time.time(), author, undoing_to.undo_to if undoing_to else number, scene
            )
            self._journal.put(revision)
            self.current = revision
            if revision.number % PRUNE_EVERY == 0:
                self._journal.prune()
        if keys is None:
            self._engine.set_look(scene=self.scene, preview=None)
        else:
            with self._engine.retargeting(cause):
                self._engine.set_look(scene=self.scene, preview=None)
        self._engine.enqueue(cause, keys)

    def after(self, start: Scene, change: Change, ids: Sequence[str], source: Source) -> Scene:
        """The scene that a change leads to, checked against the rig."""
        if change.effect:
            change = replace(change, effect=self._effect_name(change.effect, ids))
        scene = changed(start, change, ids, source)
        if scene.palette or not (scene.power or ids):
            return scene
        if change.power and not change.zones and (not start.power or not scene.zones):
            return self._lit_again(scene)
        shown = [scene.zones.get(id, FOLLOW) for id in ids] if ids else scene.zones.values()
        as_it_was = change == Change() and any(choice.found for choice in shown)
        if not as_it_was and not any(choice.colours or choice.effect or choice.off for choice in shown):
            raise BadInput("No colours are declared yet. Give some, as in: holdlight apply orange blue")
        return scene

    def _lit_again(self, scene: Scene) -> Scene:
        """On, with no palette: the lighting from before Holdlight where it is known, and else white."""
        before = self._journal.revision(0)
        return replace(
            scene, palette=("#ffffff",), zones=(before.scene.zones if before else {}) | scene.zones
        )

    def _effect_name(self, typed: str, ids: Sequence[str]) -> str:
        for id in ids:
            if id != zone_id(*self._engine.rig.value.locate(id)):
                raise BadInput("An effect runs on a whole zone, not on a part of one.")
            lane, zone = self._engine.roster.find(id)
            if lane and zone:
                offered = (*zone.modes, *lane.device.modes)
                if (mode := named(offered, typed)) is None:
                    raise unknown(f"effect for {lane.device.name}:", typed, (mode.name for mode in offered))
                typed = mode.name
        return typed

    def drop_choices(self, zones: Sequence[str]) -> None:
        """Of forgotten zones, so that a later device with the same id does not inherit them."""
        kept = {
            id: choice
            for id, choice in self.scene.zones.items()
            if not any(f"{id}/".startswith(f"{zone}/") for zone in zones)
        }
        self.declare(replace(self.scene, zones=kept), "you", keys=())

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
        if earlier is None:
            raise BadInput("There is nothing earlier to go back to.")
        self.declare(earlier.scene, f"{author} (undo)", undoing_to=earlier)

    def all_named(self) -> dict[str, Scene]:
        saved = self.saved.all()
        taken = set(map(folded, saved))
        return saved | {name: scene for name, scene in built_in_scenes().items() if folded(name) not in taken}

    def named(self, wanted: str) -> Scene:
        scenes = self.all_named()
        for name, scene in scenes.items():
            if folded(name) == folded(wanted):
                return replace(scene, source=Source("scene", name))
        raise unknown("scene", wanted, scenes)

    def save(self, name: str) -> None:
        if not name.strip() or len(name) > MAX_NAME or not name.isprintable():
            raise BadInput(f"A scene's name is one line of 1 to {MAX_NAME} characters.")
        if self.current is None:
            raise BadInput("Nothing is declared yet, so there is no scene to save.")
        self.saved.save(name.strip(), self.scene)

    def delete(self, name: str) -> None:
        if not self.saved.delete(name):
            raise unknown("saved scene", name, self.saved.all())
