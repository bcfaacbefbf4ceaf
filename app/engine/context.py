"""What all lanes share."""

from collections.abc import Mapping

from msgspec.structs import replace

from app.engine.before import LightingBefore
from app.engine.clock import Clock
from app.engine.flash import FlashLedger
from app.engine.records import Records
from app.hardware.reconciler import Patience
from app.lighting.choice import Found
from app.lighting.device import Device
from app.lighting.guesses import Shape
from app.lighting.refs import Ref
from app.lighting.rig import DeviceFacts, Rig
from app.lighting.stage import Stage, shape_of
from app.lighting.target import Look
from app.news import News
from app.storage.documents import Document
from app.storage.journal import Journal

SHAPES = "shapes"


class Context:
    def __init__(
        self, journal: Journal, rig: Document[Rig], clock: Clock, news: News, resident: bool
    ) -> None:
        self.journal, self.rig, self.clock, self.changed = journal, rig, clock, news.changed
        self.resident = resident  # the process outlives the request
        self.look = Look(
            theirs=journal.recall("theirs", frozenset[str], frozenset()),
            put_back=journal.recall("put_back", dict[str, Found], {}),
        )
        self.paused = journal.recall("paused", bool, False)
        self.fades = False
        self.step = 0  # how far through its cycle the scene's motion is
        self.watched = False  # somebody is looking, so changes are read sooner
        self.patience = Patience()
        self.flash = FlashLedger(journal.database, clock)
        self.records = Records(journal, clock)
        self.before = LightingBefore(journal)
        self._stage = Stage(rig.value, journal.recall(SHAPES, dict[str, Shape], {}))

    @property
    def stage(self) -> Stage:
        if self._stage.rig is not self.rig.value and self._stage.rig != self.rig.value:
            self._stage = Stage(self.rig.value, self._stage.seen)
        self._stage.rig = self.rig.value
        return self._stage

    def note_shapes(self, devices: Mapping[str, Device]) -> None:
        """They are remembered, so that the picture does not shift when a device is away."""
        zones = {Ref(key, zone.key).id: zone for key, device in devices.items() for zone in device.zones}
        listed = {id: shape_of(zone) for id, zone in zones.items() if id not in self.look.put_back}
        if (seen := {**self._stage.seen, **listed}) != self._stage.seen:
            self._stage = Stage(self.rig.value, seen)
            with self.journal.best_effort():
                self.journal.remember(SHAPES, seen)

    @property
    def repeats_before_reply(self) -> bool:
        """Later, nobody would be there to send them, or nothing may be sent."""
        return self.paused or not self.resident

    def facts(self, key: str) -> DeviceFacts:
        return self.rig.value.devices[key]

    def set_look(self, **changes: object) -> None:
        self.look = replace(self.look, **changes)
        self.changed()

    def set_kept(self, **changes: object) -> None:
        """For the parts of the look that survive a restart."""
        for name, value in changes.items():
            self.journal.remember(name, value)
        self.set_look(**changes)
