"""Keeps the lighting from before Holdlight, as revision 0."""

import time

from app.lighting.device import Device
from app.lighting.rig import zone_id
from app.lighting.scene import Choice, Scene, Source, as_found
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
                earlier = journal.revision(0) or Revision(0, time.time(), "OpenRGB", None, Scene())
                found = {
                    zone_id(key, z.key): Choice(found=as_found(device, z)) for z in device.zones if z.slots
                }
                scene = Scene(source=Source("before"), zones=earlier.scene.zones | found)
                journal.put(Revision(0, earlier.at, earlier.author, None, scene))
            journal.remember("seen_before", self._seen | {key})
        self._seen.add(key)  # even if it could not be saved: the next readback is our own doing
