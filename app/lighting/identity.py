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


class PastDevices(Struct, frozen=True):
    """What is known of devices beyond the rig."""

    devices: dict[str, DeviceFacts] = {}  # every key that was ever given out
    unplaced: frozenset[str] = frozenset()  # imported devices that only the owner can match with ours


NO_PAST = PastDevices()


class Recognition(Struct, frozen=True):
    rig: Rig  # with new devices added
    keys: dict[int, str]  # by handle
    questions: dict[int, Question]


def identity_of(device: Device) -> Identity:
    readable = device.serial.isascii() and device.serial.strip("0 ").casefold() not in ("", "none")
    address = STABLE_ADDRESS.search(device.location)
    return Identity(
        name=device.name,
        kind=device.kind,
        vendor=device.vendor,
        serial=device.serial if readable else "",
        address=(address[1] or address[2]).lower() if address else "",
        path=device.location,
        zones=tuple(zone.key for zone in device.zones),
    )


def recognise(
    rig: Rig,
    devices: Sequence[Device],
    chosen: Collection[str],
    bound: Mapping[int, str],
    past: PastDevices = NO_PAST,
) -> Recognition:
    """`bound` are matches already settled, by handle.

    `chosen` are the keys of devices with choices outside the rig, which a wrong match would misplace.
    """
    found = {device.handle: identity_of(device) for device in devices}
    returning = _returning(rig, found.values(), past)
    matcher = _Matcher(rig.devices | returning, found, chosen, past)
    for handle, key in bound.items():
        if handle in matcher.waiting and key in matcher.absent:
            matcher.bind(handle, key)
    for model in dict.fromkeys(map(model_of, matcher.waiting.values())):
        matcher.match(model)
    matcher.ask_or_add()
    asked_about = {key for question in matcher.questions.values() for key in question.candidates}
    not_back = returning.keys() - matcher.keys.values() - asked_about
    known = {key: facts for key, facts in matcher.known.items() if key not in not_back}
    return Recognition(replace(rig, devices=known), matcher.keys, matcher.questions)


def answered(rig: Rig, question: Question, key: str | None, past: PastDevices = NO_PAST) -> tuple[Rig, str]:
    """The rig after the owner named the known device, or None for a new one, and that device's key."""
    devices = dict(rig.devices)
    for other in devices.keys() & question.candidates:
        if other != key and twins(devices[other].openrgb, question.found):
            # Paths have been shuffled, so the remembered ones prove nothing.
            devices[other] = replace(devices[other], openrgb=replace(devices[other].openrgb, path=""))
    known = past.devices | devices
    key = key or former_key(rig, question.found, past) or new_key(question.found, known)
    devices[key] = adopted(known.get(key, DeviceFacts(question.found)), question.found)
    return replace(rig, devices=devices), key


def former_key(rig: Rig, found: Identity, past: PastDevices) -> str | None:
    """The key that this device had, if it has left the rig."""
    left = {key: facts.openrgb for key, facts in past.devices.items() if key not in rig.devices}
    alike = [key for key, before in left.items() if twins(before, found)]
    return min(alike, key=lambda key: left[key].path != found.path, default=None)


def _returning(rig: Rig, found: Collection[Identity], past: PastDevices) -> dict[str, DeviceFacts]:
    """The past devices that OpenRGB lists, and that the rig does not have under any key."""
    in_rig = [facts.openrgb for facts in rig.devices.values()]
    unplaced = [facts.openrgb for key, facts in rig.devices.items() if key in past.unplaced]

    def alike(wanted: Identity, among: Collection[Identity]) -> int:
        return len([each for each in among if twins(wanted, each)])

    return {
        key: facts
        for key, facts in past.devices.items()
        if key not in rig.devices
        and not any(could_be(facts.openrgb, imported) for imported in unplaced)
        and alike(facts.openrgb, found) > alike(facts.openrgb, in_rig)
    }


class _Matcher:
    def __init__(
        self,
        known: dict[str, DeviceFacts],
        found: dict[int, Identity],
        chosen: Collection[str],
        past: PastDevices,
    ) -> None:
        self.waiting = dict(found)
        self.absent = {key: facts.openrgb for key, facts in known.items()}
        self.known, self.chosen, self.past = dict(known), chosen, past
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
            sum(twins(found, facts.openrgb) for facts in self.known.values()) > 1
        )
        if gained or moved_twin or found.address != before.address:
            self.known[key] = adopted(self.known[key], found)

    def ask_or_add(self) -> None:
        # Identical sticks are numbered by address, whatever order they were found in.
        order = list(dict.fromkeys(map(model_of, self.waiting.values())))
        for handle, found in sorted(
            self.waiting.items(), key=lambda it: (order.index(model_of(it[1])), it[1].address)
        ):
            if candidates := tuple(key for key, before in self.absent.items() if could_be(found, before)):
                self.questions[handle] = Question(found, candidates)
            else:
                self.keys[handle] = new_key(found, self.past.devices | self.known)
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
            {handle: found for handle, found in self.waiting.items() if model_of(found) == model},
            {
                key: before
                for key, before in self.absent.items()
                if model_of(before) == model and key not in self.past.unplaced
            },
        )

    def _matters(self, key: str) -> bool:
        return key in self.chosen or is_described(self.known[key])


def is_described(facts: DeviceFacts) -> bool:
    """Whether the owner has said anything about the device."""
    return replace(facts, zones=facts.described) != DeviceFacts(facts.openrgb)


def adopted(facts: DeviceFacts, found: Identity) -> DeviceFacts:
    """The owner's facts under a new identity. Zones that are gone keep theirs, and show as missing."""
    gone = tuple(key for key in facts.described if key not in found.zones)
    zones = {key: zone for key, zone in facts.zones.items() if key in found.zones + gone}
    return replace(facts, zones=zones, openrgb=replace(found, zones=found.zones + gone))


def new_key(found: Identity, taken: Collection[str]) -> str:
    stem = "-".join(re.findall(r"[a-z0-9]+", found.name.lower()))[:48] or found.kind.replace(" ", "-")
    return next(key for n in count(1) if (key := stem if n == 1 else f"{stem}-{n}") not in taken)


def model_of(identity: Identity) -> Hashable:
    return folded(identity.name), identity.kind, folded(identity.vendor)


def _conflict(found: Identity, before: Identity) -> bool:
    return any(
        ours and theirs and ours != theirs
        for ours, theirs in ((found.serial, before.serial), (found.address, before.address))
    )


def could_be(found: Identity, before: Identity) -> bool:
    """The same model that cannot be told apart, or a device that an upgrade may have renamed."""
    if found.name == before.name or (found.serial and found.serial == before.serial):
        return True
    if found.kind != before.kind or _conflict(found, before):
        return False
    return bool(found.address and before.address) or (
        found.kind == "motherboard" or bool(set(found.zones) & set(before.zones))
    )


def twins(one: Identity, other: Identity) -> bool:
    """Whether nothing but their paths tells them apart."""
    return replace(one, path="") == replace(other, path="")
