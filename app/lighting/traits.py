"""How a device must be treated: by rule from its flags, then by its quirks, then by its owner's word."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from msgspec.structs import asdict

from app.lighting import modes
from app.lighting.device import AUTOMATIC_SAVE, Device, Mode, Zone
from app.lighting.echo import Echo
from app.lighting.quirks import Driver, Quirk

# Frames on I2C cost the server CPU, and on a graphics card they make games stutter.
FRAMES_PER_SECOND = 30
I2C_FRAMES_PER_SECOND = 10
GPU_FRAMES_PER_SECOND = 5


class Traits(Driver, frozen=True, cache_hash=True):
    marked: str = ""  # by the owner
    echo: Echo = Echo.EXACT
    checks_modes: bool = False  # OpenRGB 1.0 refuses a mode whose settings break its own limits

    def wears(self, mode: Mode) -> bool:
        """Many devices save on every write without saying so, so by rule only Direct is trusted."""
        if self.marked:
            return self.marked == "wearing"
        if self.writes == "wearing" or mode.flags & AUTOMATIC_SAVE:
            return True
        return not (mode.raw_name.lower() == b"direct" or (self.writes == "free" and self.is_steady(mode)))

    def is_steady(self, mode: Mode) -> bool:
        return modes.is_steady(mode) or mode.name.casefold() == self.steady_mode.casefold() != ""

    def steady(self, offered: tuple[Mode, ...]) -> Mode | None:
        """The best mode for holding colours still: free to write if possible, then one colour per LED."""
        return _steady(self, offered)

    def can_resize(self, zone: Zone) -> bool:
        return zone.resizable and not self.finds_own_sizes


def traits_of(device: Device, own_quirks: Iterable[Quirk], marked: str, echo: Echo, protocol: int) -> Traits:
    known: dict[str, Any] = {"frames_per_second": _frames_per_second(device)}
    for quirk in own_quirks:
        stated = {name: value for name, value in asdict(quirk).items() if name in Driver.__struct_fields__}
        if known.get("writes") == "wearing":
            del stated["writes"]  # worn flash is worse than a rationed device
        known |= {name: value for name, value in stated.items() if value}
    return Traits(**known, marked=marked, echo=echo, checks_modes=protocol >= 6)


def _frames_per_second(device: Device) -> int:
    if device.kind == "gpu":
        return GPU_FRAMES_PER_SECOND
    on_i2c = device.kind == "ram" or device.location.startswith("I2C")
    return I2C_FRAMES_PER_SECOND if on_i2c else FRAMES_PER_SECOND


@lru_cache(maxsize=512)
def _steady(traits: Traits, offered: tuple[Mode, ...]) -> Mode | None:
    def drawbacks(mode: Mode) -> tuple[bool, bool, int]:
        per_led = modes.filled_in(mode).per_led
        return traits.wears(mode), not per_led, modes.STEADY_NAMES.index(mode.name.lower())

    named = modes.named(offered, traits.steady_mode) if traits.steady_mode else None
    best = named or min(filter(modes.is_steady, offered), key=drawbacks, default=None)
    return best and modes.filled_in(best)
