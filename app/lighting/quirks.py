"""Known ways in which OpenRGB's map of a device is wrong."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from msgspec import Struct


class Quirk(Struct, frozen=True, forbid_unknown_fields=True):
    devices: tuple[str, ...]  # patterns with * and ?
    zones: tuple[str, ...]
    warning: str


def warning_for(quirks: Iterable[Quirk], device: str, zone: str) -> str:
    return " ".join(
        quirk.warning for quirk in quirks if _matches(zone, quirk.zones) and _matches(device, quirk.devices)
    )


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name.casefold(), pattern.casefold()) for pattern in patterns)
