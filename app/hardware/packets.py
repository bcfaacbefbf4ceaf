"""The SDK's framing, and the packets that Holdlight sends."""

import struct

from openrgb.utils import PacketType

from app.lighting.device import Mode
from app.lighting.plan import Resize, SetMode, Write

HEADER = struct.Struct("<4sIII")
MAGIC = b"ORGB"
MAX_PACKET = 8 * 1024 * 1024  # OpenRGB's own limit

# Packets that protocols 5 and 6 added, which openrgb-python does not name.
ACK = 10
DETECTION_STARTED = 101
DETECTION_COMPLETE = 103
RESCAN = 140
UPDATE_ZONE_MODE = 1103
SIGNAL_UPDATE = 1150


class ProtocolError(ValueError):
    """The bytes are not what the protocol says."""


def packet(handle: int, kind: int, body: bytes = b"") -> bytes:
    return HEADER.pack(MAGIC, handle, kind, len(body)) + body


def take_packets(buffer: bytearray) -> list[tuple[int, int, bytes]]:
    """Removes the whole packets from the front of a buffer, as handle, kind and body."""
    packets, start = [], 0
    while len(buffer) - start >= HEADER.size:
        magic, handle, kind, size = HEADER.unpack_from(buffer, start)
        if magic != MAGIC:
            raise ProtocolError("it does not speak the OpenRGB protocol")
        if size > MAX_PACKET:
            raise ProtocolError(f"it sent a packet of {size} bytes, past the limit of {MAX_PACKET}")
        end = start + HEADER.size + size
        if end > len(buffer):
            break
        packets.append((handle, kind, bytes(buffer[end - size : end])))
        start = end
    del buffer[:start]
    return packets


def sized(body: bytes) -> bytes:
    """Newer servers drop a packet unless this inner size counts itself too."""
    return struct.pack("<I", len(body) + 4) + body


def pack_text(raw: bytes) -> bytes:
    return struct.pack("<H", len(raw) + 1) + raw + b"\0"


def pack_colours(colours: bytes) -> bytes:
    count = len(colours) // 3
    padded = bytearray(count * 4)
    padded[0::4], padded[1::4], padded[2::4] = colours[0::3], colours[1::3], colours[2::3]
    return struct.pack("<H", count) + padded


def pack_mode(mode: Mode, protocol: int) -> bytes:
    """openrgb-python's own packer drops limits, and refuses some real modes."""
    fields = struct.pack(
        "<11I",
        *(mode.flags, mode.speed_min, mode.speed_max, mode.brightness_min, mode.brightness_max),
        *(mode.colours_min, mode.colours_max, mode.speed, mode.brightness, mode.direction, mode.colour_mode),
    )
    value = struct.pack("<i", mode.value) if protocol < 6 else b""
    return pack_text(mode.raw_name) + value + fields + pack_colours(mode.colours)


def pack_write(handle: int, write: Write, protocol: int) -> bytes:
    if isinstance(write, Resize):
        return packet(handle, PacketType.RGBCONTROLLER_RESIZEZONE, struct.pack("<ii", write.zone, write.size))
    whole = write.zone is None
    if isinstance(write, SetMode):
        kind = PacketType.RGBCONTROLLER_UPDATEMODE if whole else UPDATE_ZONE_MODE
        body = struct.pack("<i", write.mode.index) + pack_mode(write.mode, protocol)
    else:
        kind = PacketType.RGBCONTROLLER_UPDATELEDS if whole else PacketType.RGBCONTROLLER_UPDATEZONELEDS
        body = pack_colours(write.colours)
    return packet(handle, kind, sized(body if whole else struct.pack("<i", write.zone) + body))
