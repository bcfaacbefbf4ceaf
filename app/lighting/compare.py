"""Says, in plain words, how readback differs from the target. An empty string means that it does not."""

from openrgb.utils import ModeFlags

from app.colour.led import split_leds
from app.lighting.device import Device, Mode, Zone
from app.lighting.echo import Echo
from app.lighting.target import Target
from app.lighting.traits import Traits


def mode_difference(reported: Mode | None, wanted: Mode, traits: Traits) -> str:
    if reported == wanted or traits.echo is Echo.CONSTANT:
        return ""
    if reported is None or reported.index != wanted.index:
        return f"mode is {reported.name if reported else 'unknown'}, not {wanted.name}"
    if wanted.has(ModeFlags.HAS_BRIGHTNESS) and reported.brightness != wanted.brightness:
        return f"mode brightness is {reported.brightness}, not {wanted.brightness}"
    if reported.colour_mode != wanted.colour_mode:
        return f"{wanted.name} takes its colours from elsewhere"
    if wanted.holds_colours and not traits.echo.could_be(reported.colours, wanted.colours):
        return f"the colour of {wanted.name} differs"
    if wanted.has(ModeFlags.HAS_SPEED) and not traits.is_steady(wanted) and reported.speed != wanted.speed:
        return f"{wanted.name} runs at speed {reported.speed}, not {wanted.speed}"
    return ""


def colours_differ(device: Device, zone: Zone, target: Target) -> bool:
    """The colour buffer counts only in a mode that shows it."""
    frame = target.frames.get(zone.index)
    return frame is not None and not target.traits.echo.could_be(device.colours_of(zone), frame)


def difference(device: Device, zone: Zone, target: Target) -> str:
    wanted, traits = target.zones[zone.index], target.traits
    if wanted.size != zone.size:
        return f"it has {zone.size} {'fans' if traits.size_counts_fans else 'LEDs'}, not {wanted.size}"
    if wanted.colours is None or not (target.mode or wanted.own_mode) or traits.echo is Echo.CONSTANT:
        return ""
    if wanted.own_mode and (reason := mode_difference(zone.own_mode, wanted.own_mode, traits)):
        return f"zone {reason}"
    if target.mode and (reason := mode_difference(device.mode, target.mode, traits)):
        return reason
    running = device.mode_of(zone)
    if running and running is not (zone.own_mode if wanted.own_mode else device.mode):
        return f"the whole device runs {running.name}" if wanted.own_mode else f"zone mode is {running.name}"
    if colours_differ(device, zone, target):
        pairs = zip(split_leds(wanted.colours), split_leds(device.colours_of(zone)), strict=True)
        count = sum(not traits.echo.could_be(theirs, ours) for ours, theirs in pairs)
        return f"{count} of {zone.slots} LEDs differ" if zone.slots > 1 else "its colour differs"
    return ""
