"""What all lanes share."""

from msgspec.structs import replace

from app.engine.before import LightingBefore
from app.engine.clock import Clock
from app.engine.flash import FlashLedger
from app.engine.records import Records
from app.hardware.reconciler import Patience
from app.lighting.choice import Found
from app.lighting.rig import DeviceFacts, Rig
from app.lighting.target import Look
from app.news import News
from app.storage.documents import Document
from app.storage.journal import Journal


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
        self.watched = False  # somebody is looking, so changes are read sooner
        self.patience = Patience()
        self.flash = FlashLedger(journal.database, clock)
        self.records = Records(journal, clock)
        self.before = LightingBefore(journal)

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
