"""What lies over the scene for a while, without changing it."""

from enum import IntEnum

from msgspec import Struct
from msgspec.structs import replace

from app.lighting.levels import Level, Levels, Span


class Night(Struct, frozen=True):
    brightness: int  # at most
    warmth: int  # at least

    def limit(self, levels: Levels) -> Levels:
        return replace(
            levels, brightness=min(levels.brightness, self.brightness), warmth=max(levels.warmth, self.warmth)
        )

    def span(self, level: Level, by_day: Span) -> Span:
        """The values of a level that make a difference."""
        lowest, highest = (self.limit(replace(Levels(), **{level: end})).of(level) for end in by_day)
        return Span(round(lowest), round(highest))


class Absence(IntEnum):
    """The owner is away, and wants the lights dark meanwhile."""

    NONE = 0
    BRIEF = 1
    LASTING = 2  # long enough to be worth a write to flash memory


class Overlays(Struct, frozen=True):
    night: Night | None = None
    absence: Absence = Absence.NONE

    @property
    def any(self) -> bool:
        return bool(self.night or self.absence)

    def describe(self) -> str:
        """The one on top."""
        if self.absence:
            return "Off while locked"
        return "Night hours" if self.night else ""
