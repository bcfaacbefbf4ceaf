"""Keeps the lighting from before Holdlight, as revision 0."""

import time

from msgspec.structs import replace

from app.lighting.captured import zones_as_found
from app.lighting.device import Device
from app.lighting.scene import Scene, Source
from app.storage.journal import Journal, Revision


class LightingBefore:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._seen = journal.recall("seen_before", set[str], set())

    def keep(self, key: str, device: Device) -> None:
        """Call ahead of each write. Only a device's first readback is kept, and not if it is all black."""
        if key in self._seen:
            return
        journal = self._journal
        with journal.best_effort(), journal.database.transaction():
            if not device.is_blank:
                earlier = journal.revision(0) or Revision(
                    number=0,
                    at=time.time(),
                    author="OpenRGB",
                    undo_to=None,
                    scene=Scene(source=Source("before")),
                )
                found = zones_as_found(key, device)
                journal.put(replace(earlier, scene=replace(earlier.scene, zones=earlier.scene.zones | found)))
            journal.remember("seen_before", self._seen | {key})
        self._seen.add(key)  # even if it could not be saved: the next readback is our own doing
