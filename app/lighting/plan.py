"""Decides the next writes from what readback shows to be wrong: sizes, then modes, then colours."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import IntEnum

from msgspec import Struct

from app.lighting.compare import colours_differ, mode_difference
from app.lighting.device import Device, Mode
from app.lighting.target import Target
from app.lighting.traits import Traits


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


def plan(
    device: Device, target: Target, resend: Resend = Resend.NOTHING, without: Collection[type[Write]] = ()
) -> list[Write]:
    """One step, which is read back before the next is planned. Its kind is that of its last write."""
    if Resize not in without and (writes := _resizes(device, target)):
        return writes
    if SetMode not in without and (writes := mode_writes(device, target, resend is Resend.MODE_AND_COLOURS)):
        return writes
    return [] if SetColours in without else colour_writes(device, target, resend is not Resend.NOTHING)


def _resizes(device: Device, target: Target) -> list[Write]:
    return [
        Resize(index, zone.size)
        for index, zone in target.zones.items()
        if zone.size != device.zones[index].size
    ]


def mode_writes(device: Device, target: Target, resend: bool = False) -> list[Write]:
    writes: list[Write] = []
    if target.mode and (resend or mode_difference(device.mode, target.mode, target.traits)):
        if target.mode.takes_entire_device and not target.wears_flash:
            # Such a driver sends every zone's old colours as it takes the mode, so the new ones go ahead.
            writes += colour_writes(device, target, resend=False)
        writes.append(SetMode(target.mode))
    for index, zone in target.zones.items():
        reported = device.zones[index].own_mode
        if zone.own_mode and (resend or mode_difference(reported, zone.own_mode, target.traits)):
            writes.append(SetMode(zone.own_mode, index))
    return writes


def colour_writes(device: Device, target: Target, resend: bool) -> list[Write]:
    frames = target.frames
    wrong = [index for index in frames if resend or colours_differ(device, device.zones[index], target)]
    return frame_writes(device, frames, wrong, target.traits) if wrong else []


def frame_writes(
    device: Device, frames: Mapping[int, bytes], zones: Iterable[int], traits: Traits
) -> list[Write]:
    """What it takes to give these zones their frames."""
    if traits.zone_writes and any(zone.slots and zone.index not in frames for zone in device.zones):
        return [SetColours(frames[index], index) for index in zones]
    # Many drivers drop a zone write, so the zones that are left alone get the colours that they have.
    whole = b"".join([frames.get(zone.index) or device.colours_of(zone) for zone in device.zones])
    return [SetColours(whole + device.colours[len(whole) :])]


def colours_set_by(
    writes: Sequence[Write], before: Device, after: Device
) -> tuple[bytes, bytes, bytes] | None:
    """What a step's last write found, sent and left, if it carried colours."""
    write = writes[-1]
    if isinstance(write, SetColours) and write.zone is None:
        return before.colours, write.colours, after.colours
    if isinstance(write, SetColours) and write.zone is not None:
        zone = before.zones[write.zone]
        return before.colours_of(zone), write.colours, after.colours_of(zone)
    if isinstance(write, SetMode) and write.mode.holds_colours and before.mode and after.mode:
        return before.mode.colours, write.mode.colours, after.mode.colours
    return None
