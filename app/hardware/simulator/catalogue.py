"""Builds simulated devices from resources/simulated_devices.toml."""

from functools import cache

import msgspec
from msgspec import Struct
from openrgb.utils import ModeColors, ModeFlags

from app.bundled import resource
from app.colour.led import DARK
from app.hardware.simulator.machine import Fixture, Machine
from app.lighting.device import AUTOMATIC_SAVE, Device, Mode, Zone

MODE_WORDS = {
    "per-led": int(ModeFlags.HAS_PER_LED_COLOR),
    "mode-colour": int(ModeFlags.HAS_MODE_SPECIFIC_COLOR),
    "speed": int(ModeFlags.HAS_SPEED),
    "saves": AUTOMATIC_SAVE,
}


class ZoneSpec(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    leds: tuple[int, int, int]  # least, most, at power-on
    matrix: tuple[str, ...] = ()  # a row each, with a dot for a gap
    own_modes: bool = False
    effects_only: bool = False


class DeviceSpec(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    kind: str
    location: str
    modes: dict[str, str]
    zones: tuple[ZoneSpec, ...]
    vendor: str = ""
    serial: str = ""
    brightness: tuple[int, int] | None = None


@cache
def catalogue() -> dict[str, DeviceSpec]:
    return msgspec.toml.decode(resource("simulated_devices.toml").read_bytes(), type=dict[str, DeviceSpec])


def build(model: str | DeviceSpec, **changes: object) -> Machine:
    """A device just after power-on, in its last mode, with a fixture on each zone that has LEDs."""
    spec = msgspec.structs.replace(catalogue()[model] if isinstance(model, str) else model, **changes)
    modes = tuple(_mode(index, *named, spec.brightness) for index, named in enumerate(spec.modes.items()))
    zones, start = [], 0
    for index, zone in enumerate(spec.zones):
        least, most, size = zone.leds
        slots, numbers = 1 if zone.effects_only else size, iter(range(size))
        matrix = tuple(tuple(None if cell == "." else next(numbers) for cell in row) for row in zone.matrix)
        own = modes if zone.own_modes else ()
        zones.append(Zone(index, zone.name, zone.name, False, least, most, size, start, slots, matrix, own))
        start += slots
    device = Device(
        0,
        spec.kind,
        spec.name,
        spec.vendor,
        spec.serial,
        spec.location,
        modes,
        len(modes) - 1,
        tuple(zones),
        DARK * start,
    )
    return Machine(device, [Fixture(zone.name, zone.name, zone.size) for zone in zones if zone.size])


def _mode(index: int, name: str, traits: str, brightness: tuple[int, int] | None) -> Mode:
    words = traits.split()
    flags = sum(MODE_WORDS[word] for word in words) | (ModeFlags.HAS_BRIGHTNESS if brightness else 0)
    dimmest, brightest = brightness or (0, 0)
    held, fastest = int("mode-colour" in words), 4 * ("speed" in words)
    colour_mode = (
        ModeColors.PER_LED if "per-led" in words else ModeColors.MODE_SPECIFIC if held else ModeColors.NONE
    )
    limits = (0, fastest, dimmest, brightest, held, held)
    return Mode(
        index,
        name.encode(),
        index,
        int(flags),
        *limits,
        fastest // 2,
        brightest,
        0,
        int(colour_mode),
        DARK * held,
    )
