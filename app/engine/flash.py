"""Counts writes that wear a device's flash memory, per device and calendar day."""

from datetime import date

from app.engine import policy
from app.engine.clock import Clock
from app.engine.policy import Allowance
from app.storage.database import Database


class FlashLedger:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database, self._clock = database, clock
        self._day: date | None = None
        self._held: set[str] = set()

    def admit(self, device: str, writes: int, to_follow: int, allowance: Allowance) -> bool:
        """Counts writes before they are sent, if those to follow fit too."""
        with self._database.transaction():
            total, automatic = self.counts(device)
            if writes + to_follow > policy.room(allowance, total, automatic):
                return False
            if allowance is Allowance.SMALL:
                automatic += writes
            self._save(device, total + writes, automatic)
        return True

    def hold(self, device: str, held: bool) -> None:
        """Records whether a write is waiting for tomorrow."""
        counts = self.counts(device)
        (self._held.add if held else self._held.discard)(device)
        self._save(device, *counts)

    def counts(self, device: str) -> tuple[int, int]:
        """Today's writes: all of them, and the automatic ones."""
        query = "SELECT writes, automatic FROM flash WHERE day = ? AND device = ?"
        total, automatic = next(iter(self._database.run(query, self._today(), device)), (0, 0))
        return total, automatic

    def reset(self) -> None:
        """For the demo, whose hardware is new at every start."""
        self._database.run("DELETE FROM flash")
        self._held.clear()

    def holds(self, device: str) -> bool:
        """Whether a write is waiting for tomorrow. A new day can only end that."""
        if self._day is None or device in self._held:
            self._today()
        return device in self._held

    def held_on(self, day: date) -> set[str]:
        rows = self._database.run("SELECT device FROM flash WHERE day = ? AND held", day.isoformat())
        return {device for (device,) in rows}

    def _save(self, device: str, total: int, automatic: int) -> None:
        row = (self._today(), device, total, automatic, device in self._held)
        self._database.run("REPLACE INTO flash VALUES (?, ?, ?, ?, ?)", *row)

    def _today(self) -> str:
        today = self._clock.now().date()
        if today != self._day:
            self._day, self._held = today, self.held_on(today)
        return today.isoformat()
