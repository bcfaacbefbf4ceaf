"""Builds simulated devices from resources/simulated_devices.toml."""

from functools import cache

import msgspec
from msgspec import Struct
from openrgb.utils import ModeColors, ModeFlags

from app.bundled import resource
from app.colour.led import DARK
from app.hardware.simulator.lies import DriverLies
from app.hardware.simulator.machine import Machine
from app.lighting.device import AUTOMATIC_SAVE, ENTIRE_DEVICE, Device, Mode, Zone
from app.lighting.fixture import Fixture

MODE_WORDS = {
    "per-led": int(ModeFlags.HAS_PER_LED_COLOR),
    "mode-colour": int(ModeFlags.HAS_MODE_SPECIFIC_COLOR),
    "speed": int(ModeFlags.HAS_SPEED),
    "saves": AUTOMATIC_SAVE,
    "entire": ENTIRE_DEVICE,
    "unflagged": -int(ModeFlags.HAS_PER_LED_COLOR),
    "no-colour-limit": 0,
}


class ZoneSpec(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    leds: tuple[int, int, int]  # least, most, at power-on
    matrix: tuple[str, ...] = ()  # a row each, with a dot for a gap
    keys: tuple[str, ...] = ()  # a row each, with "_" for a space within a name
    own_modes: bool = False
    effects_only: bool = False
    finds_its_size: bool = False


class DeviceSpec(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    kind: str
    location: str
    modes: dict[str, str]
    zones: tuple[ZoneSpec, ...]
    vendor: str = ""
    serial: str = ""
    description: str = "Simulated device"
    brightness: tuple[int, int] | None = None
    lies: DriverLies = DriverLies()


@cache
def catalogue() -> dict[str, DeviceSpec]:
    return msgspec.toml.decode(resource("simulated_devices.toml").read_bytes(), type=dict[str, DeviceSpec])


def build(model: str | DeviceSpec, **changes: object) -> Machine:
    """A device just after power-on, in its last mode, with a fixture on each zone that has LEDs."""
    spec = msgspec.structs.replace(catalogue()[model] if isinstance(model, str) else model, **changes)
    modes = tuple(_mode(index, *named, spec.brightness) for index, named in enumerate(spec.modes.items()))
    offered_to_zones = (mode for mode in modes if not mode.takes_entire_device)
    zone_modes = tuple(msgspec.structs.replace(mode, index=n) for n, mode in enumerate(offered_to_zones))
    zones, start = [], 0
    for index, zone_spec in enumerate(spec.zones):
        zones.append(_zone(index, zone_spec, start, zone_modes))
        start += zones[-1].slots
    device = Device(
        handle=0,
        kind=spec.kind,
        name=spec.name,
        vendor=spec.vendor,
        serial=spec.serial,
        location=spec.location,
        modes=modes,
        active_mode=len(modes) - 1,
        zones=tuple(zones),
        colours=DARK * start,
        description=spec.description,
    )
    machine = Machine(
        device, [Fixture(zone.name, zone.name, zone.size) for zone in zones if zone.size], spec.lies
    )
    machine.effects_only = {index for index, zone in enumerate(spec.zones) if zone.effects_only}
    return machine


def _zone(index: int, spec: ZoneSpec, start: int, modes: tuple[Mode, ...]) -> Zone:
    least, most, size = spec.leds
    numbers = iter(range(size))
    return Zone(
        index=index,
        name=spec.name,
        key=spec.name,
        ring=False,
        leds_min=least,
        leds_max=most,
        size=size,
        start=start,
        slots=min(size, 1) if spec.effects_only else size,
        matrix=tuple(tuple(None if cell == "." else next(numbers) for cell in row) for row in spec.matrix),
        keys=tuple(key.replace("_", " ") for row in spec.keys for key in row.split()),
        modes=modes if spec.own_modes else (),
        resizable=least != most and not spec.finds_its_size,
    )


def _mode(index: int, name: str, traits: str, brightness: tuple[int, int] | None) -> Mode:
    words = traits.split()
    flags = sum(MODE_WORDS[word] for word in words) | (ModeFlags.HAS_BRIGHTNESS if brightness else 0)
    dimmest, brightest = brightness or (0, 0)
    held = 1 if "mode-colour" in words else 0
    fastest = 4 if "speed" in words else 0
    colour_mode = ModeColors.MODE_SPECIFIC if held else ModeColors.NONE
    colour_limit = 0 if "no-colour-limit" in words else held
    return Mode(
        index=index,
        raw_name=name.encode(),
        value=index,
        flags=int(flags),
        speed_min=0,
        speed_max=fastest,
        brightness_min=dimmest,
        brightness_max=brightest,
        colours_min=colour_limit,
        colours_max=colour_limit,
        speed=fastest // 2,
        brightness=brightest,
        direction=0,
        colour_mode=int(ModeColors.PER_LED if "per-led" in words else colour_mode),
        colours=DARK * held,
    )
