"""Gathers the lanes' readback into zone reports, judging again only the devices that changed."""

import time

from msgspec.structs import replace

from app.engine.channel import quirks_for
from app.engine.engine import Engine
from app.engine.lane import Lane
from app.lighting.judge import Progress, judge, judge_absent, layouts_of
from app.lighting.report import Layout, State, ZoneReport
from app.lighting.rig import DeviceFacts, Rig
from app.lighting.traits import Traits

UNTIL_MIDNIGHT = "held back until midnight to spare its flash memory"
UNCOUNTED = "held back, as writes to its flash memory cannot be counted"


class ZoneReporter:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._layouts: dict[str, tuple[object, list[Layout]]] = {}
        self._judged: dict[str, tuple[object, list[ZoneReport]]] = {}
        self._labelled: tuple[Rig, dict[str, str]] | None = None
        self.last_read: float | None = None  # set while the readback is stale

    def zones(self) -> tuple[ZoneReport, ...]:
        engine, roster = self._engine, self._engine.roster
        self.last_read = None if roster.listed or not self._judged else self.last_read or time.time()
        asked = {key: question for question in roster.questions.values() for key in question.candidates}
        zones: list[ZoneReport] = []
        for key, label in self._labels().items():
            facts, lane = engine.facts(key), engine.lanes.get(key)
            if lane:
                judged, doubt = self._judge(lane, facts, label), lane.unknown or lane.failure
                zones += _unknown(judged, doubt) if doubt else judged
                continue
            if not roster.listed and key in self._judged:
                zones += _unknown(self._judged[key][1], "no readback from OpenRGB")
                continue
            absent = [judge_absent(layout, engine.look) for layout in self._lay_out(key, facts, label, None)]
            if not roster.listed:
                absent = _unknown(absent, "no readback from OpenRGB")
            elif key in asked:
                absent = _unknown(absent, f"is {asked[key].id} the same device?")
            zones += absent
        return tuple(zones)

    def _labels(self) -> dict[str, str]:
        rig = self._engine.rig.value
        if not self._labelled or self._labelled[0] is not rig:
            self._labelled = rig, rig.labels()
        return self._labelled[1]

    def _judge(self, lane: Lane, facts: DeviceFacts, label: str) -> list[ZoneReport]:
        target, look, debt = lane.target(), self._engine.look, lane.debt
        layouts = self._lay_out(lane.key, facts, label, lane)
        held = ""
        if target.wears_flash and debt.uncounted:
            held = UNCOUNTED
        elif target.wears_flash and self._engine.flash.holds(lane.key):
            held = UNTIL_MIDNIGHT
        progress = Progress(
            applying=lane.applying,
            held=held,
            unsent=bool(debt.resend),
            slept=debt.slept,
            lost=lane.may_have_lost_a_write,
            refused=lane.refused,
            sent=(bool(target.movements) and debt.written) or self._engine.records.was_sent(lane.key, target),
        )
        inputs = (lane.device, layouts, target, look, progress)
        if lane.key not in self._judged or self._judged[lane.key][0] != inputs:
            self._judged[lane.key] = (
                inputs,
                judge(layouts, device=lane.device, target=target, look=look, progress=progress),
            )
        return self._judged[lane.key][1]

    def _lay_out(self, key: str, facts: DeviceFacts, label: str, lane: Lane | None) -> list[Layout]:
        stage = self._engine.stage
        inputs = (stage, label, lane and lane.device.zones)
        if key not in self._layouts or self._layouts[key][0] != inputs:
            layouts = layouts_of(
                key,
                stage,
                label=label,
                device=lane.device if lane else None,
                traits=lane.target().traits if lane else Traits(),
                quirks=lane.channel.quirks if lane else quirks_for(facts.openrgb.name),
            )
            self._layouts[key] = inputs, layouts
        return self._layouts[key][1]


def _unknown(zones: list[ZoneReport], reason: str) -> list[ZoneReport]:
    return [
        zone
        if zone.layout.ignored or zone.theirs
        else replace(zone, state=State.UNKNOWN, reason=reason, why=None)
        for zone in zones
    ]
