"""The frames of a cross-fade."""

from msgspec.structs import replace

from app.colour.led import cross_fade
from app.lighting.device import Device
from app.lighting.rig import DeviceFacts
from app.lighting.target import Target


def part_way(start: Device, end: Target, share: float, facts: DeviceFacts) -> Target:
    zones = dict(end.zones)
    for zone in start.zones:
        if (wanted := zones.get(zone.index)) and wanted.colours:
            frame = cross_fade(start.colours_of(zone), wanted.colours, share, facts.calibration(zone.key))
            zones[zone.index] = replace(wanted, colours=frame)
    return replace(end, zones=zones)
