"""Decides the next writes from what readback shows to be wrong: sizes, then modes, then colours."""

from enum import IntEnum

from msgspec import Struct

from app.lighting.compare import colours_differ, mode_difference
from app.lighting.device import Device, Mode
from app.lighting.target import Target


class Resize(Struct, frozen=True):
    zone: int
    size: int


class SetMode(Struct, frozen=True):
    mode: Mode
    zone: int | None = None


class SetColours(Struct, frozen=True):
    colours: bytes
    zone: int | None = None


Write = Resize | SetMode | SetColours


class Resend(IntEnum):
    """What to send even where readback matches."""

    NOTHING = 0
    COLOURS = 1
    MODE_AND_COLOURS = 2


def plan(device: Device, target: Target, resend: Resend = Resend.NOTHING, resize: bool = True) -> list[Write]:
    """Writes of one kind only: each kind is read back before the next is planned."""
    return (
        (_resizes(device, target) if resize else [])
        or _modes(device, target, resend is Resend.MODE_AND_COLOURS)
        or colour_writes(device, target, resend is not Resend.NOTHING)
    )


def _resizes(device: Device, target: Target) -> list[Write]:
    return [
        Resize(index, zone.size)
        for index, zone in target.zones.items()
        if zone.size != device.zones[index].size
    ]


def _modes(device: Device, target: Target, resend: bool) -> list[Write]:
    writes: list[Write] = []
    if target.mode and (resend or mode_difference(device.mode, target.mode)):
        writes.append(SetMode(target.mode))
    for index, zone in target.zones.items():
        if zone.own_mode and (resend or mode_difference(device.zones[index].own_mode, zone.own_mode)):
            writes.append(SetMode(zone.own_mode, index))
    return writes


def colour_writes(device: Device, target: Target, resend: bool) -> list[Write]:
    frames = {
        index: zone.colours
        for index, zone in target.zones.items()
        if zone.colours and (mode := zone.own_mode or target.mode) and mode.per_led
    }
    wrong = [index for index in frames if resend or colours_differ(device, device.zones[index], target)]
    if not wrong:
        return []
    if all(zone.index in frames for zone in device.zones if zone.slots):
        whole = b"".join(frames.values())
        return [SetColours(whole + device.colours[len(whole) :])]
    # Zone by zone, so that the zones that are left alone get no bytes.
    return [SetColours(frames[index], index) for index in wrong]
