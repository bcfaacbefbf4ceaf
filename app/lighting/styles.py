"""Which way a blend runs, and how it moves."""

from enum import StrEnum, auto

from msgspec import Struct

USUAL_SPEED = 50


class Across(StrEnum):
    RIGHT = auto()
    LEFT = auto()
    UP = auto()
    DOWN = auto()
    ZONES = auto()  # each zone has the whole blend to itself

    def distance(self, point: tuple[float, float]) -> float:
        """How far a point lies in this direction."""
        along = point[1] if self in (Across.UP, Across.DOWN) else point[0]
        return -along if self in (Across.LEFT, Across.UP) else along


class Band(Struct, frozen=True, forbid_unknown_fields=True):
    """The stretch of the PC over which a blend runs, as distances in its direction."""

    across: Across
    first: float
    last: float

    def share(self, point: tuple[float, float]) -> float:
        share = (self.across.distance(point) - self.first) / ((self.last - self.first) or 1)
        return max(0.0, min(1.0, share))


class Motion(StrEnum):
    NONE = auto()
    FLOW = auto()  # the colours travel
    BREATHE = auto()  # all dims and brightens together
    WAVE = auto()  # a swell of brightness travels
