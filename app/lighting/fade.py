"""Frames that only pass on the way to a target."""

from msgspec.structs import replace

from app.colour.led import cross_fade
from app.lighting.device import Device
from app.lighting.rig import DeviceFacts
from app.lighting.target import Target

NUDGE = 8  # steps of duty: too few to notice, too many to be rounded away


def part_way(start: Device, end: Target, share: float, facts: DeviceFacts) -> Target:
    zones = dict(end.zones)
    for zone in start.zones:
        if (wanted := zones.get(zone.index)) and wanted.colours:
            frame = cross_fade(start.colours_of(zone), wanted.colours, share, facts.calibration(zone.key))
            zones[zone.index] = replace(wanted, colours=frame)
    return replace(end, zones=zones)


def nudged(end: Target) -> Target:
    """The target with every byte one step off, and each zone's first a little further."""
    zones = dict(end.zones)
    for index, frame in end.frames.items():
        off = bytes([frame[0] ^ NUDGE, *(byte ^ 1 for byte in frame[1:])])
        zones[index] = replace(zones[index], colours=off)
    return replace(end, zones=zones)
