"""Rations writes that wear a device's flash memory, per device and calendar day."""

from datetime import date

from app.storage.database import Database

AUTOMATIC_PER_DAY = 24
ALL_PER_DAY = 200


class FlashLedger:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._day = ""
        self._held: set[str] = set()

    def admit(self, device: str, writes: int, to_follow: int, automatic: bool) -> bool:
        """Counts writes before they are sent, if those to follow fit too. Otherwise holds until tomorrow."""
        day = self._today()
        with self._database.transaction():
            total, rationed = self.counts(device)
            room = min(ALL_PER_DAY - total, AUTOMATIC_PER_DAY - rationed if automatic else ALL_PER_DAY)
            admitted = writes + to_follow <= room
            counted = writes * admitted
            row = (day, device, total + counted, rationed + counted * automatic, not admitted)
            self._database.run("REPLACE INTO flash VALUES (?, ?, ?, ?, ?)", *row)
        (self._held.discard if admitted else self._held.add)(device)
        return admitted

    def counts(self, device: str) -> tuple[int, int]:
        """Today's writes: all of them, and the automatic ones."""
        query = "SELECT writes, automatic FROM flash WHERE day = ? AND device = ?"
        total, rationed = next(iter(self._database.run(query, self._today(), device)), (0, 0))
        return total, rationed

    def reset(self) -> None:
        """For the demo, whose hardware is new at every start."""
        self._database.run("DELETE FROM flash")
        self._held.clear()

    def held(self) -> set[str]:
        self._today()
        return self._held

    def _today(self) -> str:
        day = date.today().isoformat()
        if day != self._day:
            rows = self._database.run("SELECT device FROM flash WHERE day = ? AND held", day)
            self._day, self._held = day, {device for (device,) in rows}
        return day
