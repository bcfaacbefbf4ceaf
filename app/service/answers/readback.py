"""What the answers about the lights have in common: finding zones, and ending on a fresh read."""

from collections.abc import Sequence

from app.engine.engine import Engine
from app.engine.reporter import Reporter
from app.errors import BadInput, Unreachable
from app.lighting.refs import Ref
from app.lighting.report import Report
from app.lighting.select import devices_of, select
from app.service.replies import Outcome


class Readback:
    def __init__(self, engine: Engine, reporter: Reporter) -> None:
        self._engine, self._reporter = engine, reporter

    @property
    def report(self) -> Report:
        return self._reporter.report

    async def find(self, names: Sequence[str] = ()) -> list[Ref]:
        """Waits for the devices to be listed first, as a name may be a new one's."""
        if self._engine.journal.recheck():
            self._engine.changed()
        await self._engine.roster.current()
        rig = self._engine.rig.value
        if names and not rig.devices:
            self.require_server()
        return select(rig, names) if names else []

    async def find_whole(self, names: Sequence[str]) -> list[Ref]:
        refs = await self.find(names)
        if part := next((ref for ref in refs if ref.part), None):
            raise BadInput(f"{part.part!r} is a part of the zone {part.zone_id}. Name the zone for this.")
        return refs

    def require_server(self) -> None:
        report = self.report
        if report.protocol is None:
            raise Unreachable(f"{report.no_connection} Nothing changed. {report.remedy}")

    async def read(self, refs: Sequence[Ref] = ()) -> Outcome:
        """Does not wait for writes under way. A single command has only just listed the devices."""
        if self._engine.resident:
            await self._engine.confirm(keys=())
        else:
            await self._engine.settled()
        return Outcome(self.report, tuple(refs) or None)

    async def confirmed(self, refs: Sequence[Ref] = ()) -> Outcome:
        """Once the writes are done. A single command waits for all, as its process is about to end."""
        await self._engine.confirm(devices_of(refs) if refs and self._engine.resident else None)
        return Outcome(self.report, tuple(refs) or None)
