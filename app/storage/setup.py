"""All that the owner has set up, taken together: for export, and to be replaced by an import."""

import time
from datetime import datetime
from itertools import count
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from app.lighting.identity import PastDevices, former_key
from app.lighting.importing import blended, under_keys
from app.lighting.rig import Identity, Rig
from app.lighting.scene import Scene
from app.storage.bundle import Bundle, Sizes, write_bundle
from app.storage.documents import Document, rewritten
from app.storage.import_plan import Plan, plan_import, plan_return
from app.storage.journal import Journal, Revision
from app.storage.past_devices import recall_past, remember_past
from app.storage.renamed_parts import follow_renamed_parts, rewrite_scenes
from app.storage.rig_text import spliced
from app.storage.saved_scenes import SavedScenes
from app.storage.settings import Settings
from app.storage.together import together
from app.storage.toml_read import parse

KEPT_PREFIX = "before-import-"


class TakenIn(Struct, frozen=True):
    kept: Path  # a bundle of what was replaced
    notes: tuple[str, ...]


class Setup:
    def __init__(self, journal: Journal, rig: Document[Rig], settings: Document[Settings]) -> None:
        self._journal, self._rig, self._settings = journal, rig, settings
        self._saved, self._folder = SavedScenes(journal), journal.database.path.parent

    def bundle(self, sizes: Sizes) -> Bundle:
        latest = self._journal.latest()
        return Bundle(
            settings=self._settings.text,
            rig=rewritten(self._rig.path, self._rig.text, self._rig.value),  # with any unsaved devices
            sizes=sizes,
            scenes=self._saved.all(),
            declared=replace(latest.scene, meanwhile=None) if latest else None,
        )

    def take_in(self, bundle: Bundle, source: Path, sizes: Sizes, author: str) -> TakenIn:
        """All or nothing. `sizes` are the present ones."""
        self._rig.require_sound()
        self._settings.require_sound()
        here, past = self.bundle(sizes), recall_past(self._journal)
        if source.name.startswith(KEPT_PREFIX) and source.parent.resolve() == self._folder.resolve():
            plan = plan_return(bundle, here, past)
            if plan.declared is None and (before := self._journal.revision(0)):
                plan = replace(plan, declared=before.scene)
        else:
            plan = plan_import(bundle, here, past)
        kept = self._unused_name()
        write_bundle(kept, here)
        try:
            self._commit(plan, author)
        except Exception:
            kept.unlink()
            raise
        self._rig.take(plan.rig)
        self._settings.take(plan.settings)
        return TakenIn(kept, plan.notes)

    def place(self, imported: str, found: Identity) -> str:
        """The owner says which device an imported one is. Returns its key: the one that it had here."""
        self._rig.require_sound()
        past, rig = recall_past(self._journal), self._rig.value
        ours = former_key(rig, found, past)
        if ours is None:
            remember_past(self._journal, replace(past, unplaced=past.unplaced - {imported}))
            return imported
        keys = {key: key for key in rig.devices} | {imported: ours}
        devices = {keys[key]: facts for key, facts in rig.devices.items()}
        devices[ours] = blended(rig.devices[imported], past.devices[ours])
        text = rewritten(self._rig.path, spliced(self._rig.text, keys, "", kept=set()), Rig(devices=devices))

        def under_our_key(scene: Scene) -> Scene:
            ids = {id: under_keys(id, keys) for id in scene.zones}
            return scene.with_ids({old: new for old, new in ids.items() if old != new})

        others = {key: facts for key, facts in past.devices.items() if key != imported}
        with together(self._journal, {self._rig.path: text}):
            rewrite_scenes(self._journal, under_our_key)
            remember_past(self._journal, PastDevices(devices=others, unplaced=past.unplaced - {imported}))
        self._rig.take(text)
        return ours

    def _commit(self, plan: Plan, author: str) -> None:
        journal, texts = self._journal, {self._rig.path: plan.rig, self._settings.path: plan.settings}
        with together(journal, texts):
            # First, so that only our own scenes follow the parts that the import names otherwise.
            follow_renamed_parts(journal, parse(self._rig.path, plan.rig, Rig))
            for name in plan.dropped_scenes:
                self._saved.delete(name)
            for name, scene in plan.scenes.items():
                self._saved.save(name, scene)
            if plan.declared:
                self._declare(plan.declared, author)
            remember_past(journal, plan.past)
            for path, text in texts.items():
                journal.remember(path.name, text)  # as the last good version

    def _declare(self, scene: Scene, author: str) -> None:
        latest = self._journal.latest()
        if latest is None or not scene.same_look(latest.scene):
            last = latest.number if latest else 0
            self._journal.put(
                Revision(number=last + 1, at=time.time(), author=author, undo_to=last, scene=scene)
            )

    def _unused_name(self) -> Path:
        stem = f"{KEPT_PREFIX}{datetime.now():%Y-%m-%d-%H%M%S}"
        names = (self._folder / (f"{stem}.json" if n == 1 else f"{stem}-{n}.json") for n in count(1))
        return next(name for name in names if not name.exists())
