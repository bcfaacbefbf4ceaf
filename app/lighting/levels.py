"""Brightness, warmth and saturation: their ranges, and how a zone's combine with the scene's."""

from enum import StrEnum
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from app.errors import BadInput


class Span(NamedTuple):
    least: int
    most: int

    def __str__(self) -> str:
        return f"{self.least} to {self.most}"

    def nearest(self, value: float) -> int:
        return max(self.least, min(self.most, round(value)))

    def check(self, what: str, value: int | None) -> None:
        if value is not None and value != self.nearest(value):
            raise BadInput(f"{what.capitalize()} runs from {self}, so {value} is out of range.")


PERCENT, WARMTH, SATURATION = Span(0, 100), Span(-100, 100), Span(0, 200)
Percent = Annotated[int, Meta(ge=PERCENT.least, le=PERCENT.most)]
Warmth = Annotated[int, Meta(ge=WARMTH.least, le=WARMTH.most)]
Saturation = Annotated[int, Meta(ge=SATURATION.least, le=SATURATION.most)]


class Level(StrEnum):
    """Each value is the name of a field, in `Levels` and in whatever declares them."""

    BRIGHTNESS = "brightness"
    WARMTH = "warmth"
    SATURATION = "saturation"

    @property
    def span(self) -> Span:
        return {Level.BRIGHTNESS: PERCENT, Level.WARMTH: WARMTH, Level.SATURATION: SATURATION}[self]


class Levels(Struct, frozen=True):
    """The default changes nothing."""

    brightness: float = 100
    warmth: int = 0
    saturation: float = 100

    def of(self, level: Level) -> float:
        return float(getattr(self, level))

    def within(self, outer: "Levels") -> "Levels":
        """Brightness and saturation are percentages of the outer ones, and warmth is added."""
        return Levels(
            brightness=outer.brightness * self.brightness / 100,
            warmth=outer.warmth + self.warmth,
            saturation=outer.saturation * self.saturation / 100,
        )

    def untinting(self) -> tuple[int, int]:
        """The warmth and saturation that come nearest to neutral within these."""
        return WARMTH.nearest(-self.warmth), SATURATION.nearest(100 * 100 / max(self.saturation, 0.01))

    def describe(self) -> list[str]:
        words = {
            Level.BRIGHTNESS: f"brightness {self.brightness:g}",
            Level.WARMTH: f"warmth {self.warmth:+}",
            Level.SATURATION: f"saturation {self.saturation:g}",
        }
        return [words[level] for level in Level if self.of(level) != NEUTRAL.of(level)]


NEUTRAL = Levels()
