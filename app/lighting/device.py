"""Readback: a device as OpenRGB reports it, the same on every protocol.

Colours are RGB byte triples, one per LED.
"""

from functools import lru_cache

from msgspec import Struct
from openrgb.utils import ModeColors, ModeFlags

from app.lighting.places import Matrix

AUTOMATIC_SAVE = 1 << 9
ENTIRE_DEVICE = 1 << 10
FLAG_NAMES = {int(flag): str(flag.name) for flag in ModeFlags} | {
    1 << 8: "MANUAL_SAVE",
    AUTOMATIC_SAVE: "AUTOMATIC_SAVE",
    ENTIRE_DEVICE: "ENTIRE_DEVICE",
}
PER_LED, MODE_SPECIFIC = int(ModeColors.PER_LED), int(ModeColors.MODE_SPECIFIC)

# In the order of OpenRGB's device types. openrgb-python's list ends before laptop and monitor.
KINDS = (
    *("motherboard", "ram", "gpu", "cooler", "strip", "keyboard", "mouse", "mousemat", "headset"),
    *("headset stand", "gamepad", "light", "speaker", "virtual", "storage", "case", "microphone"),
    *("accessory", "keypad", "laptop", "monitor", "other"),
)


class Mode(Struct, frozen=True, cache_hash=True):
    """Every field is kept as it came: OpenRGB ignores a mode that comes back with other limits."""

    index: int
    raw_name: bytes
    value: int
    flags: int
    speed_min: int
    speed_max: int
    brightness_min: int
    brightness_max: int
    colours_min: int
    colours_max: int
    speed: int
    brightness: int
    direction: int
    colour_mode: int
    colours: bytes

    @property
    def name(self) -> str:
        return to_text(self.raw_name)

    def has(self, flag: ModeFlags) -> bool:
        return bool(self.flags & int(flag))

    @property
    def flag_names(self) -> list[str]:
        return [name for flag, name in FLAG_NAMES.items() if self.flags & flag]

    @property
    def per_led(self) -> bool:
        return self.colour_mode == PER_LED

    @property
    def holds_colours(self) -> bool:
        return self.colour_mode == MODE_SPECIFIC

    @property
    def shows_given_colours(self) -> bool:
        return self.colour_mode in (PER_LED, MODE_SPECIFIC)

    @property
    def takes_entire_device(self) -> bool:
        """It overrides the zones' own modes, though readback goes on reporting them."""
        return bool(self.flags & ENTIRE_DEVICE)


class Zone(Struct, frozen=True):
    index: int
    name: str
    key: str  # the name, numbered where a device repeats it
    ring: bool
    leds_min: int
    leds_max: int
    size: int
    start: int
    slots: int  # colours that it holds: an effects-only zone has many LEDs and one colour
    matrix: Matrix = ()
    modes: tuple[Mode, ...] = ()
    active_mode: int = -1
    resizable: bool = False
    keys: tuple[str, ...] = ()  # each LED's name, on a keyboard

    @property
    def own_mode(self) -> Mode | None:
        return self.modes[self.active_mode] if 0 <= self.active_mode < len(self.modes) else None


class Device(Struct, frozen=True):
    handle: int  # the server's index or id, good only until its next rescan
    kind: str
    name: str
    vendor: str
    serial: str
    location: str
    modes: tuple[Mode, ...]
    active_mode: int
    zones: tuple[Zone, ...]
    colours: bytes
    description: str = ""  # of its driver

    @property
    def mode(self) -> Mode | None:
        return self.modes[self.active_mode] if 0 <= self.active_mode < len(self.modes) else None

    @property
    def is_blank(self) -> bool:
        """All black, which is also what a server reports when it knows nothing."""
        return all(self._is_black(zone) for zone in self.zones if zone.slots)

    def _is_black(self, zone: Zone) -> bool:
        mode = self.mode_of(zone)
        if mode is None or mode.per_led:
            return not any(self.colours_of(zone))
        return mode.holds_colours and not any(mode.colours)

    @property
    def nameplate(self) -> tuple[str, ...]:
        """What stays the same for as long as a handle means this device."""
        return self.kind, self.name, self.vendor, self.serial, self.location

    def zone(self, key: str) -> Zone | None:
        return next((zone for zone in self.zones if zone.key == key), None)

    def mode_of(self, zone: Zone) -> Mode | None:
        return mode_that_runs(self.mode, zone.own_mode)

    def colours_of(self, zone: Zone) -> bytes:
        return self.colours[zone.start * 3 : (zone.start + zone.slots) * 3]


def mode_that_runs(of_device: Mode | None, of_zone: Mode | None) -> Mode | None:
    return of_device if of_device and of_device.takes_entire_device else of_zone or of_device


def shown_under(mode: Mode | None, buffer: bytes) -> bytes:
    """A mode that holds its own colour shows that, whatever the buffer says."""
    if mode and mode.holds_colours and mode.colours:
        return mode.colours[:3] * (len(buffer) // 3)
    return buffer


@lru_cache(maxsize=1024)
def to_text(raw: bytes) -> str:
    """Device strings hold garbage at times, and must not steer a terminal."""
    text = raw.decode(errors="replace")
    return "".join(letter if letter.isprintable() else " " for letter in text).strip()
