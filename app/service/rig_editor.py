"""Records what the owner says about their hardware, and reconciles whatever that changes."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from msgspec.structs import asdict, replace

from app.errors import BadInput
from app.lighting.identity import answered
from app.lighting.report import Report
from app.lighting.rig import DeviceFacts, Rig, device_of
from app.lighting.select import only_one, select
from app.service.lane import Order
from app.service.lights import Lights
from app.service.requests import EditDevices, EditZones

SEEN_FACTS = {"name", "leds", "order", "white", "gamma"}  # only the owner's eyes can settle these


class RigEditor:
    def __init__(self, lights: Lights) -> None:
        self._lights = lights

    def edit_zones(self, request: EditZones, ids: list[str], report: Report) -> None:
        given = _given(request)
        if request.name or request.parts:
            only_one(", ".join(request.zones), ids, "zone")
        for zone in report.only(ids).zones:
            layout = zone.layout
            if request.leds is not None:
                if not zone.state.has_readback:
                    raise BadInput(f"The limits of {layout.title} cannot be checked: {zone.reason}.")
                if request.leds != layout.size and not layout.leds_min <= request.leds <= layout.leds_max:
                    span = f"{layout.leds_min} to {layout.leds_max}" if layout.resizable else layout.size
                    raise BadInput(f"{layout.title} takes {span} LEDs, not {request.leds}.")
            size = request.leds or layout.facts.leds or layout.size
            parts = layout.facts.parts if request.parts is None and request.leds else request.parts
            if (total := sum(part.leds for part in parts or ())) > size:
                raise BadInput(f"The parts add up to {total} LEDs, but {layout.title} would have {size}.")

        def change(rig: Rig) -> Rig:
            devices = dict(rig.devices)
            for key, zone_key in map(rig.locate, ids):
                device = devices[key]
                if device.ignore and request.ignore is False:  # only this zone comes back
                    alone = {
                        other: replace(device.zone(other), ignore=True) for other in device.openrgb.zones
                    }
                    device = replace(device, ignore=False, zones=alone)
                facts = device.zone(zone_key)
                zones = device.zones | {
                    zone_key: replace(facts, confirmed=_stamped(facts.confirmed, given), **given)
                }
                devices[key] = replace(device, zones=zones)
            return replace(rig, devices=devices)

        self._edit(change)
        if request.leds is not None:
            self._lights.order(Order(), {device_of(id) for id in ids})

    def edit_devices(self, request: EditDevices, keys: list[str]) -> None:
        given = _given(request)
        if request.name:
            only_one(", ".join(request.zones), [f"{key}/" for key in keys], "device")

        def edited(facts: DeviceFacts) -> DeviceFacts:
            return replace(facts, confirmed=_stamped(facts.confirmed, given), **given)

        self._edit(
            lambda rig: replace(rig, devices=rig.devices | {key: edited(rig.devices[key]) for key in keys})
        )

    def forget(self, ids: Sequence[str]) -> list[str]:
        """Returns those of these zones that were absent, and so forgotten."""
        gone = [id for id in ids if self._lights.find(id)[1] is None]
        if not gone:
            raise BadInput("OpenRGB still lists that, so it cannot be forgotten. Ignore it instead.")

        def change(rig: Rig) -> Rig:
            devices = dict(rig.devices)
            for key, zone_key in map(rig.locate, gone):
                facts = devices[key]
                identity = replace(
                    facts.openrgb, zones=tuple(z for z in facts.openrgb.zones if z != zone_key)
                )
                zones = {name: zone for name, zone in facts.zones.items() if name != zone_key}
                devices[key] = replace(facts, openrgb=identity, zones=zones)
                if not identity.zones:
                    del devices[key]
            return replace(rig, devices=devices)

        self._edit(change)
        self._lights.set_kept(theirs=self._lights.look.theirs.difference(gone))
        return gone

    def answer(self, number: int, known: str) -> None:
        questions = list(self._lights.questions.items())
        if not 1 <= number <= len(questions):
            raise BadInput(f"There is no question {number} about a device; {len(questions)} are open.")
        handle, question = questions[number - 1]
        key = None
        if known:
            named = {device_of(id) for id in select(self._lights.rig.value, [known])}
            keys = [key for key in question.candidates if key in named]
            if len(keys) != 1:
                choices = ", ".join(f"{key}/" for key in question.candidates)
                raise BadInput(f"{question.id} can be one of: {choices}")
            key = keys[0]
        rig, key = answered(self._lights.rig.value, question, key)
        self._lights.rig.edit(lambda _: rig)
        self._lights.recognise({handle: key})
        self._lights.order(Order(), [key])

    def reload(self) -> None:
        """Takes in an edit made by hand."""
        with self._lights.retargeting():
            if self._lights.rig.reload():
                self._lights.recognise()

    def _edit(self, change: Callable[[Rig], Rig]) -> None:
        with self._lights.retargeting():
            self._lights.rig.edit(change)
            self._lights.recognise()


def _given(request: EditZones | EditDevices) -> dict[str, Any]:
    return {name: value for name, value in asdict(request).items() if value is not None and name != "zones"}


def _stamped(confirmed: dict[str, date], given: dict[str, Any]) -> dict[str, date]:
    stamps = confirmed | {name: date.today() for name in given if name in SEEN_FACTS}
    return {name: day for name, day in stamps.items() if given.get(name) != ""}
