"""Spreads colours over the LEDs of one zone or part."""

from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from app.colour.adjust import level, saturate, warm
from app.colour.blend import blend
from app.colour.led import Calibration, to_duty
from app.colour.space import Triple, to_light, with_peak
from app.lighting.places import Matrix

# A blend is worked out once, in this many steps, so its cost does not grow with the number of LEDs.
STEPS = 96


class Tone(Struct, frozen=True, cache_hash=True):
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


class Wash(Struct, frozen=True, cache_hash=True):
    """A blend, and where on it each of some LEDs sits."""

    colours: tuple[str, ...]
    tone: Tone
    places: tuple[int, ...]  # from 0 to `last`
    last: int = STEPS
    shares: tuple[int, ...] = ()

    @property
    def frame(self) -> bytes:
        if len(self.colours) == 1:
            return duty_of(self.colours[0], self.tone) * len(self.places)
        return _frame(self)

    def duty_at(self, place: int, last: int) -> bytes:
        if len(self.colours) == 1:
            return duty_of(self.colours[0], self.tone)
        if self.shares:
            segment, share = _by_shares(self.shares, place / last)
        else:
            segment, step = divmod(place * (len(self.colours) - 1), last)
            share = step / last
        if not share:
            return duty_of(self.colours[segment], self.tone)
        return _between(self.colours[segment], self.colours[segment + 1], share, self.tone)


def flat(colour: str, leds: int, tone: Tone) -> Wash:
    return Wash((colour,), tone, places=(0,) * leds)


def along(
    colours: tuple[str, ...],
    leds: int,
    tone: Tone,
    *,
    ring: bool = False,
    matrix: Matrix = (),
    shares: tuple[int, ...] = (),
) -> Wash:
    """From the first LED to the last. A ring comes back to its first colour, so that it has no seam."""
    if len(colours) == 1 or leds < 2:
        return flat(colours[0], leds, tone)
    if ring:
        colours = colours + colours[:1]
        shares = shares and (shares[0], *(2 * share for share in shares[1:]), shares[0])
    last = STEPS - STEPS % (len(colours) - 1)
    return Wash(colours, tone, places=_places(leds, last, ring, matrix), last=last, shares=shares)


def spread(colours: tuple[str, ...], leds: int, tone: Tone, ring: bool = False) -> bytes:
    return along(colours, leds, tone, ring=ring).frame


@lru_cache(maxsize=256)
def _frame(wash: Wash) -> bytes:
    duties = {place: wash.duty_at(place, wash.last) for place in set(wash.places)}
    return b"".join([duties[place] for place in wash.places])


def _by_shares(shares: tuple[int, ...], way: float) -> tuple[int, float]:
    """The colour this far along, and how far it has turned to the next. Each holds for its share."""
    at, border = way * sum(shares), 0
    for segment, (share, next_share) in enumerate(pairwise(shares)):
        border += share
        turning = min(share, next_share)  # centred on the border
        if at < border + turning / 2:
            return segment, max(0.0, (at - border) / turning + 0.5) if turning else 0
    return len(shares) - 1, 0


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
