"""Gathers the lanes' readback into zone reports, judging again only the devices that changed."""

import time

import msgspec
from msgspec.structs import replace

from app.bundled import resource
from app.lighting.judge import judge, judge_absent, layouts_of
from app.lighting.quirks import Quirk
from app.lighting.report import Layout, State, ZoneReport
from app.lighting.rig import DeviceFacts
from app.service.lane import Lane
from app.service.lights import Lights


class Reporter:
    def __init__(self, lights: Lights) -> None:
        self._lights = lights
        quirks = msgspec.toml.decode(resource("quirks.toml").read_bytes(), type=dict[str, list[Quirk]])
        self._quirks = quirks["quirks"]
        self._layouts: dict[str, tuple[object, list[Layout]]] = {}
        self._judged: dict[str, tuple[object, list[ZoneReport]]] = {}
        self.last_read: float | None = None  # set while the readback is stale

    def zones(self) -> tuple[ZoneReport, ...]:
        lights = self._lights
        self.last_read = None if lights.listed or not self._judged else self.last_read or time.time()
        asked = {key: question for question in lights.questions.values() for key in question.candidates}
        zones: list[ZoneReport] = []
        for key, label in lights.rig.value.labels().items():
            facts, lane = lights.facts(key), lights.lanes.get(key)
            if lane:
                judged = self._judge(lane, facts, label)
                zones += _unknown(judged, lane.unknown) if lane.unknown else judged
                continue
            if not lights.listed and key in self._judged:
                zones += _unknown(self._judged[key][1], "no readback from OpenRGB")
                continue
            absent = [judge_absent(layout, lights.look) for layout in self._lay_out(key, facts, label, None)]
            if not lights.listed:
                absent = _unknown(absent, "no readback from OpenRGB")
            elif key in asked:
                absent = _unknown(absent, f"is {asked[key].id} the same device?")
            zones += absent
        return tuple(zones)

    def _judge(self, lane: Lane, facts: DeviceFacts, label: str) -> list[ZoneReport]:
        target, look = lane.target(), self._lights.look
        layouts = self._lay_out(lane.key, facts, label, lane)
        excuse = None
        if lane.applying:
            excuse = State.APPLYING, "a write is under way"
        elif target.wears_flash and lane.key in self._lights.flash.held():
            excuse = State.DEFERRED, "held back until midnight to spare its flash memory"
        unsent = bool(excuse and excuse[0] is State.DEFERRED and lane.reconciler.owed)
        inputs = (lane.device, layouts, target, look, excuse, unsent, lane.refused)
        if lane.key not in self._judged or self._judged[lane.key][0] != inputs:
            reports = judge(layouts, lane.device, target, look, excuse)
            if unsent and excuse:  # readback matches, but the hardware may have forgotten
                reports = [
                    replace(z, state=excuse[0], reason=excuse[1]) if z.state is State.IN_SYNC else z
                    for z in reports
                ]
            self._judged[lane.key] = inputs, [_refused(zone) for zone in reports] if lane.refused else reports
        return self._judged[lane.key][1]

    def _lay_out(self, key: str, facts: DeviceFacts, label: str, lane: Lane | None) -> list[Layout]:
        inputs = (facts, label, lane and lane.device.zones)
        if key not in self._layouts or self._layouts[key][0] != inputs:
            self._layouts[key] = (
                inputs,
                layouts_of(key, facts, label, lane.device if lane else None, self._quirks),
            )
        return self._layouts[key][1]


def _unknown(zones: list[ZoneReport], reason: str) -> list[ZoneReport]:
    return [
        zone if zone.layout.ignored or zone.theirs else replace(zone, state=State.UNKNOWN, reason=reason)
        for zone in zones
    ]


def _refused(zone: ZoneReport) -> ZoneReport:
    if zone.state is not State.DRIFTED:
        return zone
    return replace(zone, reason=f"the write did not hold: {zone.reason}", refused=True)
