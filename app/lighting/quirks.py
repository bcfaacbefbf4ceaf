"""What a driver's flags cannot tell. This is the schema of resources/quirks.toml."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Literal

from msgspec import Struct

Writes = Literal["", "free", "wearing"]  # empty leaves it to the rule


class Quirk(Struct, frozen=True, forbid_unknown_fields=True):
    """Applies where the name fits one of `devices`, or the description one of `descriptions`."""

    devices: tuple[str, ...] = ()
    descriptions: tuple[str, ...] = ()
    zones: tuple[str, ...] = ("*",)  # the ones that `warning` is about
    warning: str = ""
    steady_mode: str = ""  # the mode that holds colours still, where the rule would pick another
    writes: Writes = ""  # what a write in the steady mode costs
    frames_per_second: int = 0  # the most that it can bear
    zone_writes: bool = False  # a write to one zone reaches its LEDs, and no others
    change_mode_after_wake: bool = False  # the driver does not send a mode that is unchanged
    refused_sizes: tuple[int, ...] = ()
    size_counts_fans: bool = False
    finds_own_sizes: bool = False  # a resize does nothing, whatever the zone's limits say
    cannot_light: str = ""  # why no colour gets past its driver


def warning_for(quirks: Iterable[Quirk], device: str, zone: str) -> str:
    return " ".join(
        quirk.warning
        for quirk in quirks
        if quirk.warning and _matches(zone, quirk.zones) and _matches(device, quirk.devices)
    )


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name.casefold(), pattern.casefold()) for pattern in patterns)
