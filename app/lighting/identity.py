"""Decides which known device each reported device is, and asks where that would be a guess."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from app.lighting.device import Device
from app.lighting.rig import DeviceFacts, Identity, Rig, folded

# Bus numbers, /dev/hidrawN and serial ports change between boots. I2C and network addresses do not.
STABLE_ADDRESS = re.compile(r"address (0x[0-9a-f]+)|(\d+\.\d+\.\d+\.\d+(?::\d+)?)", re.IGNORECASE)
TELLING_FIELDS: tuple[Callable[[Identity], Hashable], ...] = (
    lambda identity: (identity.serial, identity.address, identity.zones),
    lambda identity: identity.serial,
    lambda identity: identity.address,
)


class Question(Struct, frozen=True):
    """Is this reported device one of these known ones? Nothing is written to it until the owner says."""

    found: Identity
    candidates: tuple[str, ...]

    @property
    def id(self) -> str:
        return " at ".join(filter(None, (self.found.name, self.found.path)))


class Recognition(Struct, frozen=True):
    rig: Rig  # with new devices added
    keys: dict[int, str]  # by handle
    questions: dict[int, Question]


def identity_of(device: Device) -> Identity:
    readable = device.serial.isascii() and device.serial.strip("0 ").casefold() not in ("", "none")
    address = STABLE_ADDRESS.search(device.location)
    return Identity(
        device.name,
        device.kind,
        device.vendor,
        device.serial if readable else "",
        (address[1] or address[2]).lower() if address else "",
        device.location,
        tuple(zone.key for zone in device.zones),
    )


def recognise(
    rig: Rig, devices: Sequence[Device], chosen: Collection[str], bound: Mapping[int, str]
) -> Recognition:
    """`bound` are matches already settled, by handle.

    `chosen` are the keys of devices with choices outside the rig, which a wrong match would misplace.
    """
    matcher = _Matcher(rig, devices, chosen)
    for handle, key in bound.items():
        if handle in matcher.waiting and key in matcher.absent:
            matcher.bind(handle, key)
    for model in dict.fromkeys(map(_model, matcher.waiting.values())):
        matcher.match(model)
    matcher.ask_or_add()
    return Recognition(replace(rig, devices=matcher.known), matcher.keys, matcher.questions)


def answered(rig: Rig, question: Question, key: str | None) -> tuple[Rig, str]:
    """The rig after the owner named the known device, or None for a new one, and that device's key."""
    devices = dict(rig.devices)
    for other in question.candidates:
        if other != key and _twins(devices[other].openrgb, question.found):
            # Paths have been shuffled, so the remembered ones prove nothing.
            devices[other] = replace(devices[other], openrgb=replace(devices[other].openrgb, path=""))
    key = key or _new_key(question.found, devices)
    devices[key] = _adopted(devices.get(key, DeviceFacts(question.found)), question.found)
    return replace(rig, devices=devices), key


class _Matcher:
    def __init__(self, rig: Rig, devices: Sequence[Device], chosen: Collection[str]) -> None:
        self.waiting = {device.handle: identity_of(device) for device in devices}
        self.absent = {key: facts.openrgb for key, facts in rig.devices.items()}
        self.known, self.chosen = dict(rig.devices), chosen
        self.keys: dict[int, str] = {}
        self.questions: dict[int, Question] = {}

    def match(self, model: Hashable) -> None:
        for field in TELLING_FIELDS:
            self._match_on(field, model)
        found, left = self._unmatched(model)
        paths = {identity.path for identity in left.values()}
        # Twins that are still arriving may have moved onto each other's paths.
        if "" in paths or sorted(paths) == sorted(identity.path for identity in found.values()):
            self._match_on(lambda identity: identity.path, model)
        found, left = self._unmatched(model)
        lone_pair = len(found) == len(left) == 1 and not _conflict(*found.values(), *left.values())
        if lone_pair or not any(map(self._matters, left)):
            for handle, key in zip(found, left, strict=False):
                self.bind(handle, key)

    def bind(self, handle: int, key: str) -> None:
        found, before = self.waiting.pop(handle), self.absent.pop(key)
        gained, lost = set(found.zones) - set(before.zones), set(before.zones) - set(found.zones)
        if gained and lost and self._matters(key):
            self.questions[handle] = Question(found, (key,))
            return
        self.keys[handle] = key
        moved_twin = found.path != before.path and (
            sum(_twins(found, facts.openrgb) for facts in self.known.values()) > 1
        )
        if gained or moved_twin or found.address != before.address:
            self.known[key] = _adopted(self.known[key], found)

    def ask_or_add(self) -> None:
        # Identical sticks are numbered by address, whatever order they were found in.
        order = list(dict.fromkeys(map(_model, self.waiting.values())))
        for handle, found in sorted(
            self.waiting.items(), key=lambda it: (order.index(_model(it[1])), it[1].address)
        ):
            if candidates := tuple(key for key, before in self.absent.items() if _could_be(found, before)):
                self.questions[handle] = Question(found, candidates)
            else:
                self.keys[handle] = _new_key(found, self.known)
                self.known[self.keys[handle]] = DeviceFacts(found)

    def _match_on(self, field: Callable[[Identity], Hashable], model: Hashable) -> None:
        found, left = self._unmatched(model)
        values = Counter(map(field, found.values()))
        for handle, identity in found.items():
            value = field(identity)
            matches = [key for key, before in left.items() if field(before) == value]
            if value and values[value] == 1 and len(matches) == 1:
                self.bind(handle, matches[0])

    def _unmatched(self, model: Hashable) -> tuple[dict[int, Identity], dict[str, Identity]]:
        return (
            {handle: found for handle, found in self.waiting.items() if _model(found) == model},
            {key: before for key, before in self.absent.items() if _model(before) == model},
        )

    def _matters(self, key: str) -> bool:
        facts = self.known[key]
        return key in self.chosen or replace(facts, zones=facts.described) != DeviceFacts(facts.openrgb)


def _adopted(facts: DeviceFacts, found: Identity) -> DeviceFacts:
    """The owner's facts under a new identity. Zones that are gone keep theirs, and show as missing."""
    gone = tuple(key for key in facts.described if key not in found.zones)
    zones = {key: zone for key, zone in facts.zones.items() if key in found.zones + gone}
    return replace(facts, zones=zones, openrgb=replace(found, zones=found.zones + gone))


def _new_key(found: Identity, taken: Collection[str]) -> str:
    stem = "-".join(re.findall(r"[a-z0-9]+", found.name.lower()))[:48] or found.kind.replace(" ", "-")
    return next(key for n in count(1) if (key := stem if n == 1 else f"{stem}-{n}") not in taken)


def _model(identity: Identity) -> Hashable:
    return folded(identity.name), identity.kind, folded(identity.vendor)


def _conflict(found: Identity, before: Identity) -> bool:
    return any(
        ours and theirs and ours != theirs
        for ours, theirs in ((found.serial, before.serial), (found.address, before.address))
    )


def _could_be(found: Identity, before: Identity) -> bool:
    """The same model that cannot be told apart, or a device that an upgrade may have renamed."""
    if found.name == before.name or (found.serial and found.serial == before.serial):
        return True
    if found.kind != before.kind or _conflict(found, before):
        return False
    return bool(found.address and before.address) or (
        found.kind == "motherboard" or bool(set(found.zones) & set(before.zones))
    )


def _twins(one: Identity, other: Identity) -> bool:
    return replace(one, path="") == replace(other, path="")
