"""Says, in plain words, how readback differs from the target. An empty string means that it does not."""

from openrgb.utils import ModeFlags

from app.colour.led import split_leds
from app.lighting.device import Device, Mode, Zone
from app.lighting.modes import is_steady
from app.lighting.target import Target


def mode_difference(reported: Mode | None, wanted: Mode) -> str:
    if reported == wanted:
        return ""
    if reported is None or reported.index != wanted.index:
        return f"mode is {reported.name if reported else 'unknown'}, not {wanted.name}"
    if wanted.has(ModeFlags.HAS_BRIGHTNESS) and reported.brightness != wanted.brightness:
        return f"mode brightness is {reported.brightness}, not {wanted.brightness}"
    if reported.colour_mode != wanted.colour_mode:
        return f"{wanted.name} takes its colours from elsewhere"
    if wanted.holds_colours and reported.colours != wanted.colours:
        return f"the colour of {wanted.name} differs"
    if wanted.has(ModeFlags.HAS_SPEED) and not is_steady(wanted) and reported.speed != wanted.speed:
        return f"{wanted.name} runs at speed {reported.speed}, not {wanted.speed}"
    return ""


def colours_differ(device: Device, zone: Zone, target: Target) -> bool:
    """The colour buffer counts only in a mode that shows it."""
    wanted = target.zones[zone.index]
    mode = wanted.own_mode or target.mode
    return bool(wanted.colours and mode and mode.per_led and wanted.colours != device.colours_of(zone))


def difference(device: Device, zone: Zone, target: Target) -> str:
    wanted = target.zones[zone.index]
    if wanted.size != zone.size:
        return f"it has {zone.size} LEDs, not {wanted.size}"
    if wanted.colours is None or not (target.mode or wanted.own_mode):
        return wanted.problem
    if wanted.own_mode and (reason := mode_difference(zone.own_mode, wanted.own_mode)):
        return f"zone {reason}"
    if target.mode and (reason := mode_difference(device.mode, target.mode)):
        return reason
    if not wanted.own_mode and (running := device.mode_of(zone)) and running is not device.mode:
        return f"zone mode is {running.name}"
    if colours_differ(device, zone, target):
        pairs = zip(split_leds(wanted.colours), split_leds(device.colours_of(zone)), strict=True)
        count = sum(ours != theirs for ours, theirs in pairs)
        return f"{count} of {zone.slots} LEDs differ" if zone.slots > 1 else "its colour differs"
    return wanted.problem
