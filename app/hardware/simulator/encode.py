"""Describes a device as a server does, in protocols 3 to 6."""

import struct
from collections.abc import Collection

from openrgb.utils import ZoneType

from app.hardware.decode import CONFIGURABLE_SIZE, EFFECTS_ONLY, NO_LED
from app.hardware.packets import pack_colours, pack_mode, pack_text
from app.lighting.device import KINDS, Device, Zone

LOCAL_DEVICE = 1


def describe(device: Device, protocol: int, effects_only: Collection[int] = ()) -> bytes:
    texts = (device.name, device.vendor, device.description, "", device.serial, device.location)
    leds = len(device.colours) // 3
    names = [b"LED"] * leds
    for zone in device.zones:
        names[zone.start : zone.start + len(zone.keys)] = [
            f"Key: {key.title()}".encode() for key in zone.keys
        ]
    parts = [
        struct.pack("<i", KINDS.index(device.kind)),
        *(pack_text(text.encode(errors="surrogateescape")) for text in texts),
        struct.pack("<Hi", len(device.modes), device.active_mode),
        *(pack_mode(mode, protocol) for mode in device.modes),
        struct.pack("<H", len(device.zones)),
        *(
            _zone(zone, protocol, zone.index in effects_only or zone.slots != zone.size)
            for zone in device.zones
        ),
        struct.pack("<H", leds),
        *(pack_text(name) + (bytes(4) if protocol < 6 else b"") for name in names),
        pack_colours(device.colours),
        struct.pack("<HI", 0, LOCAL_DEVICE) if protocol >= 5 else b"",
        pack_text(b"") + struct.pack("<Ix", 1) if protocol >= 6 else b"",
    ]
    return b"".join(parts)


def _zone(zone: Zone, protocol: int, effects_only: bool) -> bytes:
    kind = ZoneType.SINGLE if zone.leds_max == 1 else ZoneType.LINEAR
    if zone.matrix:
        kind = ZoneType.MATRIX
    sizes = (1, 1, 1) if effects_only and protocol < 5 else (zone.leds_min, zone.leds_max, zone.size)
    cells = [NO_LED if led is None else led for row in zone.matrix for led in row]
    matrix = struct.pack(f"<II{len(cells)}I", len(zone.matrix), len(zone.matrix[0]), *cells) if cells else b""
    data = pack_text(zone.name.encode()) + struct.pack("<iIIIH", kind, *sizes, len(matrix)) + matrix
    if protocol >= 4:
        data += struct.pack("<H", 0)  # no segments
    if protocol >= 5:  # only 1.0 has the flag for a size that can be set
        flags = CONFIGURABLE_SIZE if zone.resizable and protocol >= 6 else 0
        data += struct.pack("<I", EFFECTS_ONLY if effects_only else flags)
    if protocol >= 6:
        data += struct.pack("<iH", zone.active_mode, len(zone.modes))
        data += b"".join(pack_mode(mode, protocol) for mode in zone.modes) + pack_text(b"")
    return data
