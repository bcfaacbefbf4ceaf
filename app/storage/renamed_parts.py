"""A part's choices are stored under its name, so they are moved when it gets another."""

from collections.abc import Callable

import msgspec

from app.lighting.parts import renamed
from app.lighting.refs import Ref
from app.lighting.rig import Part, Rig
from app.lighting.scene import Scene
from app.storage.journal import Journal
from app.storage.saved_scenes import REMOVED, SavedScenes

KNOWN = "parts"


def follow_renamed_parts(journal: Journal, rig: Rig) -> bool:
    """In every revision and saved scene. Returns whether any part had been renamed."""
    now = {ref: parts for ref in rig.refs() if (parts := rig.facts(ref).parts)}
    before = dict(journal.recall(KNOWN, list[tuple[Ref, tuple[Part, ...]]], []))
    if now == before:
        return False
    ids = {
        Ref(ref.device, ref.zone, old).id: Ref(ref.device, ref.zone, new).id
        for ref, parts in now.items()
        for old, new in renamed(before.get(ref, ()), parts).items()
    }
    with journal.database.transaction():
        journal.remember(KNOWN, list(now.items()))
        if ids:
            rewrite_scenes(journal, lambda scene: scene.with_ids(ids))
    return bool(ids)


def rewrite_scenes(journal: Journal, change: Callable[[Scene], Scene]) -> None:
    """Every revision, saved scene and removed scene."""
    for table in ("revisions", "scenes"):
        for row, stored in journal.database.run(f"SELECT rowid, scene FROM {table}"):
            scene = journal.decode(stored, Scene)
            if (moved := change(scene)) != scene:
                journal.database.run(
                    f"UPDATE {table} SET scene = ? WHERE rowid = ?", msgspec.json.encode(moved), row
                )
    if removed := SavedScenes(journal).removed():
        journal.remember(
            REMOVED, [msgspec.structs.replace(each, scene=change(each.scene)) for each in removed]
        )
