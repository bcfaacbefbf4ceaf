"""What lies over the scene for a while, without changing it."""

from msgspec import Struct
from msgspec.structs import replace

from app.lighting.absence import Reason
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


class Overlays(Struct, frozen=True):
    night: Night | None = None
    absence: Reason | None = None

    @property
    def any(self) -> bool:
        return bool(self.night or self.absence)

    def describe(self) -> str:
        """The one on top."""
        if self.absence:
            return self.absence.describe()
        return "Night hours" if self.night else ""
