"""Decodes device descriptions of protocols 3 to 6 into the one model.

openrgb-python decodes the zones of protocols 3 to 5. Strings and modes are read here on every protocol,
because it raises on garbage bytes in a string and drops mode limits that the server wants back.
"""

import struct
from collections import Counter
from itertools import chain
from typing import Any, Self

from msgspec.structs import replace
from openrgb.utils import ZoneData, ZoneType

from app.hardware.packets import ProtocolError, pack_text
from app.lighting.device import KINDS, Device, Mode, Zone, to_text
from app.lighting.keys import key_name
from app.lighting.places import Matrix

EFFECTS_ONLY = 1
CONFIGURABLE_SIZE = 2
NO_LED = 0xFFFFFFFF
UNNAMED = "Unnamed"


class Reader:
    """A cursor over a packet. It is also the byte iterator that openrgb-python parses from."""

    def __init__(self, data: bytes, at: int = 0, what: str = "the packet") -> None:
        self.data, self.at, self._what = data, at, what

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> int:
        return self.take(1)[0]

    def take(self, size: int) -> bytes:
        start, self.at = self.at, self.at + size
        if self.at > len(self.data):
            raise ProtocolError(f"{self._what} ends early")
        return self.data[start : self.at]

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def count(self) -> int:
        return int.from_bytes(self.take(2), "little")

    def raw_text(self) -> bytes:
        return self.take(self.count()).partition(b"\0")[0]

    def colours(self) -> bytes:
        padded = bytearray(self.take(self.count() * 4))
        del padded[3::4]
        return bytes(padded)

    def mode(self, index: int, protocol: int) -> Mode:
        name = self.raw_text()
        (value,) = self.unpack("<i") if protocol < 6 else (0,)
        return Mode(index, name, value, *self.unpack("<11I"), self.colours())  # type: ignore[call-arg]


class Decoder:
    """Remembers each description, and decodes it again only when more than its colours has changed."""

    def __init__(self, protocol: int) -> None:
        self._protocol = protocol
        self._known: dict[int, tuple[bytes, bytes, Device]] = {}

    def forget_all_but(self, handles: list[int]) -> None:
        self._known = {handle: self._known[handle] for handle in handles if handle in self._known}

    def device(self, handle: int, body: bytes) -> Device:
        """`body` starts after the packet's size field."""
        if known := self._known.get(handle):
            head, tail, device = known
            size = len(head) + 2 + len(device.colours) // 3 * 4 + len(tail)
            if len(body) == size and body.startswith(head) and body.endswith(tail):
                colours = Reader(body, len(head)).colours()
                if len(colours) == len(device.colours):
                    return replace(device, colours=colours)
        reader = Reader(body)
        device = _describe(reader, handle, self._protocol)
        head = body[: reader.at]
        device = with_colours(device, reader.colours())
        self._known[handle] = head, body[reader.at :], device
        return device


class ZoneList:
    """Gives each of a device's zones, in turn, its key and its place among the device's colours."""

    def __init__(self) -> None:
        self.zones: list[Zone] = []
        self._names: Counter[str] = Counter()

    def next_blank(self, raw_name: bytes) -> Zone:
        name = to_text(raw_name) or "Zone"
        self._names[name] += 1
        return Zone(
            index=len(self.zones),
            name=name,
            key=name if self._names[name] == 1 else f"{name} #{self._names[name]}",
            ring=False,
            leds_min=0,
            leds_max=0,
            size=0,
            start=self.zones[-1].start + self.zones[-1].slots if self.zones else 0,
            slots=0,
        )

    def with_keys(self, led_names: list[bytes]) -> tuple[Zone, ...]:
        return tuple(_with_keys(zone, led_names) for zone in self.zones)


def kind_name(device_type: int) -> str:
    return KINDS[min(device_type, len(KINDS) - 1)]


def with_colours(device: Device, colours: bytes) -> Device:
    if sum(zone.slots for zone in device.zones) * 3 > len(colours):
        raise ProtocolError("its zones hold more LEDs than it has colours")
    return replace(device, colours=colours)


def with_shape(blank: Zone, kind: int, leds_min: int, leds_max: int, size: int, flags: int) -> Zone:
    """A zone as OpenRGB 1.0 describes it."""
    return replace(
        blank,
        ring=kind == ZoneType.LINEAR_LOOP,
        leds_min=leds_min,
        leds_max=leds_max,
        size=size,
        slots=_slots(size, flags),
        resizable=leds_min != leds_max and bool(flags & (EFFECTS_ONLY | CONFIGURABLE_SIZE)),
    )


def _describe(reader: Reader, handle: int, protocol: int) -> Device:
    (kind,) = reader.unpack("<I")
    name, vendor, description, _version, serial, location = (to_text(reader.raw_text()) for _ in range(6))
    mode_count, active_mode = reader.unpack("<Hi")
    modes = tuple(reader.mode(index, protocol) for index in range(mode_count))
    listed = ZoneList()
    for _ in range(reader.count()):
        blank = listed.next_blank(reader.raw_text())
        listed.zones.append(_zone_6(reader, blank) if protocol >= 6 else _older_zone(reader, blank, protocol))
    led_names = [reader.take(reader.count() + (4 if protocol < 6 else 0)) for _ in range(reader.count())]
    return Device(
        handle=handle,
        kind=kind_name(kind),
        name=name or UNNAMED,
        vendor=vendor,
        serial=serial,
        location=location,
        modes=modes,
        active_mode=active_mode,
        zones=listed.with_keys(led_names),
        colours=b"",
        description=description,
    )


def _with_keys(zone: Zone, led_names: list[bytes]) -> Zone:
    names = led_names[zone.start : zone.start + zone.slots]
    if not any(name.startswith(b"Key: ") for name in names):
        return zone
    return replace(zone, keys=tuple(key_name(to_text(name.partition(b"\0")[0])) for name in names))


def _older_zone(reader: Reader, blank: Zone, protocol: int) -> Zone:
    _matrix(Reader(reader.data, reader.at + 16))  # openrgb-python would allocate any height unchecked
    try:
        data = ZoneData.unpack(chain(pack_text(b""), reader), protocol)
    except ValueError as problem:
        raise ProtocolError(f"zone {blank.name}: {problem}") from problem
    (flags,) = reader.unpack("<I") if protocol >= 5 else (0,)
    return replace(
        blank,
        resizable=data.leds_min != data.leds_max,
        ring=data.zone_type is ZoneType.LINEAR_LOOP,
        leds_min=data.leds_min,
        leds_max=data.leds_max,
        size=data.num_leds,
        slots=_slots(data.num_leds, flags),
        matrix=tuple(map(tuple, data.matrix_map or ())),
    )


def _zone_6(reader: Reader, blank: Zone) -> Zone:
    kind, leds_min, leds_max, size = reader.unpack("<iIII")
    matrix = _matrix(reader)
    for _ in range(reader.count()):  # segments
        reader.raw_text()
        reader.take(12)
        _matrix(reader)
        reader.take(4)
    flags, active_mode, mode_count = reader.unpack("<IiH")
    modes = tuple(reader.mode(index, 6) for index in range(mode_count))
    reader.raw_text()
    zone = with_shape(blank, kind, leds_min, leds_max, size, flags)
    return replace(zone, matrix=matrix, modes=modes, active_mode=active_mode)


def _slots(size: int, flags: int) -> int:
    return min(size, 1) if flags & EFFECTS_ONLY else size


def _matrix(reader: Reader) -> Matrix:
    if not reader.count():
        return ()
    height, width = reader.unpack("<II")
    if max(height, width) > 0xFFFF:
        raise ProtocolError(f"a matrix of {height} by {width} is too large")
    rows = (reader.unpack(f"<{width}I") for _ in range(height if width else 0))
    return tuple(tuple(None if led == NO_LED else led for led in row) for row in rows)
