"""Records what the owner says about their hardware, and reconciles whatever that changes."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any

from msgspec.structs import asdict, replace

from app.engine.engine import Engine
from app.engine.library import Library
from app.engine.policy import Cause
from app.engine.scenes import SceneKeeper
from app.errors import BadInput
from app.lighting.identity import answered
from app.lighting.parts import renamed
from app.lighting.refs import Ref
from app.lighting.report import ZoneReport
from app.lighting.rig import DeviceFacts, Rig
from app.lighting.select import devices_of, require_one, select
from app.service.requests import EditDevices, EditZones
from app.storage.past_devices import recall_past
from app.storage.renamed_parts import follow_renamed_parts
from app.storage.setup import Setup

SEEN_FACTS = {"name", "leds", "order", "white", "gamma"}  # only the owner's eyes can settle these
NOT_FACTS = {"zones", "keep_theirs", "place", "guess_place"}


class RigEditor:
    def __init__(self, engine: Engine, scenes: SceneKeeper, library: Library, setup: Setup) -> None:
        self._setup = setup
        self._engine, self._scenes, self._library = engine, scenes, library
        self._follow_renamed_parts()

    def edit_zones(self, request: EditZones, zones: Sequence[ZoneReport]) -> None:
        if request.name or request.parts:
            require_one(", ".join(request.zones), [zone.id for zone in zones], "zone")
        for zone in zones:
            _check_sizes(request, zone)
        given, refs = _given(request), [zone.ref for zone in zones]
        if request.leds is not None:
            given["uncounted"] = False
        if request.parts:
            old = zones[0].layout.facts.parts
            new_keys = renamed(old, request.parts)
            places = {new_keys.get(part.key, part.key): part.place for part in old}
            given["parts"] = tuple(
                replace(part, place=part.place or places.get(part.key)) for part in request.parts
            )
        self._edit(lambda rig: _placed(_with_zone_facts(rig, dict.fromkeys(refs, given)), request, refs))
        if request.leds is not None:
            self._engine.enqueue(Cause.REQUEST, devices_of(refs))

    def place(self, request: EditZones, refs: Sequence[Ref]) -> None:
        self._edit(lambda rig: _placed(rig, request, refs))

    def light_uncounted(self, zones: Sequence[ZoneReport]) -> None:
        """Gives empty headers more LEDs than an ordinary chain has."""
        facts = {zone.ref: {"leds": zone.layout.sizes.uncounted, "uncounted": True} for zone in zones}
        self._edit(lambda rig: _with_zone_facts(rig, facts))

    def edit_devices(self, request: EditDevices, keys: list[str]) -> None:
        given = _given(request)
        if request.name:
            require_one(", ".join(request.zones), [f"{key}/" for key in keys], "device")

        def edited(facts: DeviceFacts) -> DeviceFacts:
            return replace(facts, confirmed=_stamped(facts.confirmed, given), **given)

        self._edit(
            lambda rig: replace(rig, devices=rig.devices | {key: edited(rig.devices[key]) for key in keys})
        )

    def forget(self, refs: Sequence[Ref]) -> list[Ref]:
        """Returns those of these zones that were absent, and so forgotten."""
        gone = [ref for ref in refs if self._engine.roster.find(ref)[1] is None]
        if not gone:
            raise BadInput("OpenRGB still lists that, so it cannot be forgotten. Ignore it instead.")

        def change(rig: Rig) -> Rig:
            devices = dict(rig.devices)
            for key, zone_key in ((ref.device, ref.zone) for ref in gone):
                facts = devices[key]
                identity = replace(
                    facts.openrgb, zones=tuple(z for z in facts.openrgb.zones if z != zone_key)
                )
                zones = {name: zone for name, zone in facts.zones.items() if name != zone_key}
                devices[key] = replace(facts, openrgb=identity, zones=zones)
                if not identity.zones:
                    del devices[key]
            return replace(rig, devices=devices)

        engine = self._engine
        ids = [
            id
            for ref in gone
            for id in (ref.id, *engine.rig.value.parts_among(self._scenes.scene.zones, ref))
        ]
        self._edit(change)
        engine.set_kept(theirs=engine.look.theirs.difference(ids))
        self._scenes.drop_choices(ids)
        return gone

    def answer(self, number: int, known: str) -> None:
        questions = list(self._engine.roster.questions.items())
        if not 1 <= number <= len(questions):
            raise BadInput(f"There is no question {number} about a device; {len(questions)} are open.")
        handle, question = questions[number - 1]
        key = None
        if known:
            named = devices_of(select(self._engine.rig.value, [known]))
            keys = [key for key in question.candidates if key in named]
            if len(keys) != 1:
                choices = ", ".join(f"{key}/" for key in question.candidates)
                raise BadInput(f"{question.id} can be one of: {choices}")
            key = keys[0]
        if key and key in recall_past(self._engine.journal).unplaced:
            key = self._setup.place(key, question.found)
            self._scenes.reload()
            self._library.reload()
        rig, key = answered(self._engine.rig.value, question, key, recall_past(self._engine.journal))
        self._engine.rig.edit(lambda _: rig)
        self._engine.roster.recognise({handle: key})
        self._engine.enqueue(Cause.REQUEST, [key])

    def reload(self) -> None:
        """Takes in an edit made by hand."""
        with self._engine.retargeting(Cause.REQUEST):
            if self._engine.rig.reload():
                self._follow_renamed_parts()
                self._engine.roster.recognise()

    def take_in_import(self) -> None:
        """The rig and the scenes have been replaced together."""
        self._scenes.reload()
        self._library.reload()
        self._engine.roster.recognise()

    def _edit(self, change: Callable[[Rig], Rig]) -> None:
        with self._engine.retargeting(Cause.REQUEST):
            self._engine.rig.edit(change)
            self._follow_renamed_parts()
            self._engine.roster.recognise()

    def _follow_renamed_parts(self) -> None:
        journal = self._engine.journal
        with journal.best_effort():
            if follow_renamed_parts(journal, self._engine.rig.value):
                self._scenes.reload()
                self._library.reload()


def _check_sizes(request: EditZones, zone: ZoneReport) -> None:
    layout = zone.layout
    if request.leds is not None:
        if not zone.has_readback:
            raise BadInput(f"The limits of {layout.title} cannot be checked: {zone.reason}.")
        if request.leds != layout.size and (objection := layout.sizes.objection(request.leds)):
            raise BadInput(f"{request.leds} is no size for {layout.title}: it {objection}.")
    size = request.leds or layout.facts.leds or layout.size
    parts = layout.facts.parts if request.parts is None and request.leds else request.parts
    if (total := sum(part.leds for part in parts or ())) > size:
        raise BadInput(f"The parts add up to {total} LEDs, but {layout.title} would have {size}.")


def _with_zone_facts(rig: Rig, facts_by_zone: dict[Ref, dict[str, Any]]) -> Rig:
    devices = dict(rig.devices)
    for ref, given in facts_by_zone.items():
        key, zone_key = ref.device, ref.zone
        device = devices[key]
        if device.ignore and given.get("ignore") is False:  # only this zone comes back
            alone = {other: replace(device.zone(other), ignore=True) for other in device.openrgb.zones}
            device = replace(device, ignore=False, zones=alone)
        facts = device.zone(zone_key)
        confirmed = facts.confirmed if given.get("uncounted") else _stamped(facts.confirmed, given)
        devices[key] = replace(
            device, zones=device.zones | {zone_key: replace(facts, confirmed=confirmed, **given)}
        )
    return replace(rig, devices=devices)


def _placed(rig: Rig, request: EditZones, refs: Sequence[Ref]) -> Rig:
    """A zone takes its parts along to its new place."""
    for ref in refs if request.place or request.guess_place else ():
        parts = rig.facts(ref).parts
        given: dict[str, Any]
        if ref.part:
            given = {
                "parts": tuple(replace(p, place=request.place) if p.key == ref.part else p for p in parts)
            }
        else:
            given = {"parts": tuple(replace(part, place=None) for part in parts), "place": request.place}
        rig = _with_zone_facts(rig, {ref.whole: given})
    return rig


def _given(request: EditZones | EditDevices) -> dict[str, Any]:
    return {
        name: value for name, value in asdict(request).items() if value is not None and name not in NOT_FACTS
    }


def _stamped(confirmed: dict[str, date], given: dict[str, Any]) -> dict[str, date]:
    stamps = confirmed | {name: date.today() for name in given if name in SEEN_FACTS}
    return {name: day for name, day in stamps.items() if given.get(name) != ""}
