"""How a zone's still frame moves. A frame is a pure function of that and of the step of the cycle."""

from collections.abc import Sequence
from functools import cache, lru_cache
from math import cos, tau

from msgspec import Struct
from msgspec.structs import replace

from app.lighting.spread import STEPS, Wash
from app.lighting.styles import Motion

CYCLE = 8 * STEPS
HALF = CYCLE // 2
SLOWEST_SECONDS, FASTEST_SECONDS = 60, 6  # for the colours to flow there and back
SWELLS_PER_FLOW = 3
DIMMEST = 0.16  # of the still picture's light
DIMMING_STEPS = 128
Track = tuple[bytes, ...]  # what one LED shows at each step, twice over so that an offset needs no wrap


class Movement(Struct, frozen=True):
    """Each LED runs along a track, some steps ahead of the others."""

    leds: tuple[tuple[Track, int], ...]

    def frame(self, step: int) -> bytes:
        return b"".join([track[ahead + step] for track, ahead in self.leds])


def cycle_seconds(motion: Motion, speed: int) -> float:
    seconds: float = SLOWEST_SECONDS * (FASTEST_SECONDS / SLOWEST_SECONDS) ** (speed / 100)
    return seconds if motion is Motion.FLOW else seconds / SWELLS_PER_FLOW


def flowing(wash: Wash) -> list[tuple[Track, int]]:
    """The blend runs there and back, so it has no seam, and step 0 is the still picture."""
    track = _there_and_back(replace(wash, places=()))
    return [(track, _behind(place / wash.last, HALF)) for place in wash.places]


def swelling(duties: Sequence[bytes], ways: Sequence[float]) -> list[tuple[Track, int]]:
    """`ways` is how far across the PC each LED is. They breathe together where all are 0."""
    return [(_dimmed_and_back(duty), _behind(way, CYCLE)) for duty, way in zip(duties, ways, strict=True)]


@lru_cache(maxsize=64)
def held(duty: bytes) -> Track:
    return (duty,) * (2 * CYCLE)


def _behind(way: float, steps: int) -> int:
    return -round(way * steps) % CYCLE


@lru_cache(maxsize=32)
def _there_and_back(wash: Wash) -> Track:
    there = [wash.duty_at(place, HALF) for place in range(HALF + 1)]
    return (*there, *there[-2:0:-1]) * 2


@lru_cache(maxsize=512)
def _dimmed_and_back(duty: bytes) -> Track:
    dimmed = [duty.translate(table) for table in _dimmers()]
    return tuple(map(dimmed.__getitem__, _swell())) * 2


@cache
def _swell() -> list[int]:
    """How far down it has dimmed at each step."""
    return [round((1 - cos(tau * step / CYCLE)) / 2 * DIMMING_STEPS) for step in range(CYCLE)]


@cache
def _dimmers() -> list[bytes]:
    """In steps that are even to the eye."""
    gains = (DIMMEST ** (step / DIMMING_STEPS) for step in range(DIMMING_STEPS + 1))
    return [bytes([round(duty * gain) for duty in range(256)]) for gain in gains]
