"""Steps that only pass on the way to a target."""

from msgspec.structs import replace

from app.colour.led import DARK, cross_fade
from app.lighting import modes
from app.lighting.device import Device, Mode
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


def in_other_modes(device: Device, end: Target) -> Target:
    """The target with another mode in place of each that is reported already."""
    zones = {
        index: replace(wanted, own_mode=other)
        for index, wanted in end.zones.items()
        if (
            other := _other(
                device.zones[index].modes, device.zones[index].own_mode, wanted.own_mode, wanted.colours
            )
        )
    }
    lead = next((wanted.colours for wanted in end.zones.values() if wanted.colours), None)
    return replace(end, mode=_other(device.modes, device.mode, end.mode, lead), zones=zones)


def _other(
    offered: tuple[Mode, ...], reported: Mode | None, wanted: Mode | None, frame: bytes | None
) -> Mode | None:
    if not (reported and wanted and reported.index == wanted.index and len(offered) > 1):
        return None
    # A steady mode hardly shows, as it goes on with the same colours.
    others = (mode for mode in offered if mode.index != wanted.index)
    other = modes.filled_in(min(others, key=lambda mode: not modes.is_steady(mode)))
    return modes.holding(other, [(frame or DARK)[:3]]) if other.holds_colours else other
