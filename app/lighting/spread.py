"""Spreads colours over the LEDs of one zone or part."""

from functools import lru_cache

from msgspec import Struct

from app.colour.adjust import level, saturate, warm
from app.colour.blend import blend
from app.colour.led import Calibration, to_duty
from app.colour.space import Triple, to_light, with_peak

# A blend is worked out once, in this many steps, so its cost does not grow with the number of LEDs.
STEPS = 96
Matrix = tuple[tuple[int | None, ...], ...]


class Tone(Struct, frozen=True):
    brightness: float
    warmth: int
    saturation: float
    calibration: Calibration


@lru_cache(maxsize=256)
def _toned(colour: str, tone: Tone) -> Triple:
    light = warm(saturate(to_light(colour), tone.saturation), tone.warmth)
    return with_peak(light, max(light) * level(tone.brightness))


@lru_cache(maxsize=256)
def duty_of(colour: str, tone: Tone) -> bytes:
    return to_duty(_toned(colour, tone), tone.calibration)


@lru_cache(maxsize=256)
def spread(colours: tuple[str, ...], leds: int, tone: Tone, ring: bool = False, matrix: Matrix = ()) -> bytes:
    """One frame. A ring comes back to its first colour, so that it has no seam."""
    if len(colours) == 1 or leds < 2:
        return duty_of(colours[0], tone) * leds
    stops = colours + colours[:1] if ring else colours
    steps = STEPS // (len(stops) - 1)
    places = _places(leds, steps * (len(stops) - 1), ring, matrix)
    duties = {}
    for place in set(places):
        segment, step = divmod(place, steps)
        duties[place] = (
            _between(stops[segment], stops[segment + 1], step / steps, tone)
            if step
            else duty_of(stops[segment], tone)
        )
    return b"".join([duties[place] for place in places])


@lru_cache(maxsize=1024)
def _between(start: str, end: str, share: float, tone: Tone) -> bytes:
    share = share * share * (3 - 2 * share)  # keeps most LEDs near a declared colour
    return to_duty(blend(_toned(start, tone), _toned(end, tone), share), tone.calibration)


@lru_cache(maxsize=256)
def _places(leds: int, last: int, ring: bool, matrix: Matrix) -> tuple[int, ...]:
    """Where on the blend each LED sits: along a strip, or left to right across a matrix."""
    places = [round(led * last / (leds if ring else leds - 1)) for led in range(leds)]
    for row in matrix:
        for column, led in enumerate(row):
            if led is not None and led < leds and len(row) > 1:
                places[led] = round(column * last / (len(row) - 1))
    return tuple(places)
