"""The rig: the owner's map of their hardware. These classes are the schema of rig.toml."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import Annotated, get_args

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from app.colour.led import ORDERS, SRGB_GAMMA, Calibration
from app.colour.typed import stored_white
from app.errors import BadInput, unknown
from app.lighting.device import KINDS
from app.lighting.levels import Percent
from app.lighting.places import Place
from app.lighting.quirks import Writes
from app.lighting.refs import Ref

Name = Annotated[str, Meta(max_length=80, pattern=r"^[^\x00-\x1f\x7f-\x9f]*\Z")]
Note = Annotated[str, Meta(max_length=1000)]
# The parts of a PC. Anything else may be unplugged or switched off without being a fault.
BUILT_IN = {"motherboard", "ram", "gpu", "cooler", "strip", "case", "storage", "laptop"}


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """The form in which names are compared: letter case, accents' encoding and spacing do not count."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


class Facts(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    def _tidy_white(self, white: str) -> None:
        try:
            force_setattr(self, "white", white and stored_white(white))
        except BadInput as problem:
            raise ValueError(f"white: {problem}") from problem


class Part(Facts, frozen=True):
    name: Name
    leds: Annotated[int, Meta(ge=1, le=65535)]
    reverse: bool = False
    place: Place | None = None  # or else its share of its zone's

    @property
    def key(self) -> str:
        return folded(self.name)


def parse_part(text: str) -> Part:
    """NAME=LEDS, where a minus reverses the part."""
    name, _, count = (word.strip() for word in text.rpartition("="))
    if not name or not re.fullmatch(r"-?[0-9]{1,5}", count):
        raise BadInput(f"A part is NAME=LEDS, as in 'Top fan=16', not {text[:80]!r}.")
    return Part(name, leds=abs(int(count)), reverse=count.startswith("-"))


class ZoneFacts(Facts, frozen=True):
    name: Name = ""
    leds: Annotated[int, Meta(ge=0, le=65535)] | None = None
    uncounted: bool = False  # `leds` is only more than enough
    order: str = "RGB"
    white: str = ""
    reverse: bool = False
    ignore: bool = False
    group: Name = ""
    parts: tuple[Part, ...] = ()
    place: Place | None = None  # or else a guess
    note: Note = ""
    confirmed: dict[str, date] = {}  # the facts that the owner saw, and when

    def __post_init__(self) -> None:
        self._tidy_white(self.white)
        # Interned, because msgspec leaves out a default only if it is the very same object.
        force_setattr(self, "order", sys.intern(self.order.strip().upper()))
        if self.order not in ORDERS:
            raise ValueError(f"order: {unknown('channel order', self.order, ORDERS)}")
        if len({part.key for part in self.parts} - {""}) < len(self.parts):
            raise ValueError("parts: each part needs a name of its own")


NO_FACTS = ZoneFacts()


class Identity(Facts, frozen=True):
    """What OpenRGB said about a device, by which it is recognised again."""

    name: str
    kind: str
    vendor: str = ""
    serial: str = ""
    address: str = ""  # the part of its location that survives a reboot
    path: str = ""  # the whole location, which only tells identical devices apart
    zones: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        force_setattr(self, "kind", folded(self.kind))
        if self.kind not in KINDS:
            raise ValueError(f"kind: {unknown('kind', self.kind, KINDS)}")


class DeviceFacts(Facts, frozen=True):
    openrgb: Identity
    name: Name = ""
    ignore: bool = False
    brightness: Percent = 100
    gamma: Annotated[float, Meta(ge=1, le=3)] = SRGB_GAMMA
    white: str = ""
    refresh_seconds: Annotated[int, Meta(ge=0, le=86400)] = 0
    writes: str = ""  # the owner's word on whether it is free to write or wears its flash memory
    note: Note = ""
    zones: dict[str, ZoneFacts] = {}
    confirmed: dict[str, date] = {}

    def __post_init__(self) -> None:
        self._tidy_white(self.white)
        force_setattr(self, "writes", sys.intern(folded(self.writes)))
        if self.writes not in get_args(Writes):
            raise ValueError(
                f"writes: {unknown('kind of writes', self.writes, filter(None, get_args(Writes)))}"
            )
        spelling = {folded(key): key for key in self.openrgb.zones}
        zones = {}
        for typed, facts in self.zones.items():
            key = typed if typed in self.openrgb.zones else spelling.get(folded(typed))
            if key is None:
                raise ValueError(f"zones: {unknown('zone', typed, self.openrgb.zones)}")
            if key in zones:
                raise ValueError(f"zones: {key!r} is listed twice")
            zones[key] = facts
        force_setattr(self, "zones", zones)

    @property
    def described(self) -> dict[str, ZoneFacts]:
        return {key: zone for key, zone in self.zones.items() if zone != NO_FACTS}

    def zone(self, key: str) -> ZoneFacts:
        return self.zones.get(key, NO_FACTS)

    def calibration(self, key: str) -> Calibration:
        zone = self.zone(key)
        return Calibration(self.gamma, zone.white or self.white or "#ffffff", zone.order)


class Rig(Facts, frozen=True):
    version: int = 1
    devices: dict[str, DeviceFacts] = {}

    def __post_init__(self) -> None:
        if any("/" in key for key in self.devices):
            raise ValueError("devices: a device's key cannot hold a /")

    def labels(self) -> dict[str, str]:
        """Each device's name for people: the owner's, or else OpenRGB's, numbered where it repeats."""
        totals = Counter(facts.openrgb.name for facts in self.devices.values())
        seen: Counter[str] = Counter()
        labels = {}
        for key, facts in self.devices.items():
            name = facts.openrgb.name
            seen[name] += 1
            labels[key] = facts.name or (f"{name} {seen[name]}" if totals[name] > 1 else name)
        return labels

    def locate(self, id: str) -> Ref | None:
        """What an id names. Its part need not exist any more."""
        device, _, rest = id.partition("/")
        zones = self.devices[device].openrgb.zones if device in self.devices else ()
        zone = max((key for key in zones if f"{rest}/".startswith(f"{key}/")), key=len, default=None)
        return None if zone is None else Ref(device, zone, rest[len(zone) + 1 :])

    def parts_among(self, ids: Iterable[str], zone: Ref) -> list[str]:
        """Those of these ids that name parts of this zone."""
        below = (id for id in ids if id.startswith(f"{zone.id}/"))
        return [id for id in below if (ref := self.locate(id)) and ref.whole == zone]

    def refs(self) -> list[Ref]:
        return [Ref(key, zone) for key, facts in self.devices.items() for zone in facts.openrgb.zones]

    def facts(self, ref: Ref) -> ZoneFacts:
        return self.devices[ref.device].zone(ref.zone)


def ref_of(zone: Ref, part: Part | None) -> Ref:
    return Ref(zone.device, zone.zone, part.key) if part else zone


def device_of(id: str) -> str:
    """Safe with any id, as a device's key holds no "/"."""
    return id.partition("/")[0]
