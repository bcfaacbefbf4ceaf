"""What a driver's flags cannot tell. This is the schema of resources/quirks.toml."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from typing import Literal

from msgspec import Struct

Writes = Literal["", "free", "wearing"]  # empty leaves it to the rule


class Driver(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    steady_mode: str = ""  # the mode that holds colours still, where the rule would pick another
    writes: Writes = ""  # what a write in the steady mode costs
    frames_per_second: int = 0  # the most that it can bear
    write_seconds: float = 0  # the longest that a mode and its colours take together, with a wide margin
    zone_writes: bool = False  # a write to one zone reaches its LEDs, and no others
    change_mode_after_wake: bool = False  # the driver does not send a mode that is unchanged
    skips_unchanged_colours: bool = False  # so a resend alone does not reach a device that has forgotten
    drops_quick_frames: bool = False  # one that follows another closely is lost
    brightest_grey: int = 0  # the driver turns a brighter grey or white down to this, in readback too
    effects_stop_at_empty_zone: bool = False  # the zones after one with no LEDs get none
    most_leds: int = 0  # in a zone, where the driver offers more than it can send
    refused_sizes: tuple[int, ...] = ()
    size_counts_fans: bool = False
    finds_own_sizes: bool = False  # a resize does nothing, whatever the zone's limits say
    cannot_light: str = ""  # why no colour gets past its driver
    cannot_confirm: str = ""  # why readback says nothing of its LEDs


class Quirk(Driver, frozen=True):
    """Applies where the name fits one of `devices`, or the description one of `descriptions`."""

    devices: tuple[str, ...] = ()
    descriptions: tuple[str, ...] = ()
    zones: tuple[str, ...] = ("*",)  # the ones that `warning` is about
    warning: str = ""


def quirks_of(quirks: Iterable[Quirk], name: str, description: str = "") -> tuple[Quirk, ...]:
    return tuple(
        quirk for quirk in quirks if _fits(name, quirk.devices) or _fits(description, quirk.descriptions)
    )


def warning_for(own_quirks: Iterable[Quirk], zone: str) -> str:
    return " ".join(quirk.warning for quirk in own_quirks if quirk.warning and _fits(zone, quirk.zones))


def _fits(text: str, patterns: tuple[str, ...]) -> bool:
    text = text.casefold()
    # fnmatch compiles each pattern that it meets, which every command would pay for hundreds of times.
    return any(_longest_run(each) in text and fnmatchcase(text, each.casefold()) for each in patterns)


@cache
def _longest_run(pattern: str) -> str:
    return max(pattern.casefold().split("*"), key=len)
