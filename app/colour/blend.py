"""The colours between two others, as LEDs should show them."""

from collections.abc import Callable
from functools import lru_cache, partial

from app.colour.hue import hue_of, turn, whiteness_of
from app.colour.space import Triple, from_oklab, mix, to_oklab, with_peak

WIDEST_SWEEP = 130  # degrees, a little over red to blue; the middle of a wider one is a third colour
PALE = 0.3  # whiteness from which white is a natural neighbour
HUELESS = 0.95
SEAM = 0.15  # the share of light that is left where two opposite colours meet
WHITE: Triple = (1.0, 1.0, 1.0)

_lab = lru_cache(maxsize=64)(to_oklab)


def blend(first: Triple, second: Triple, share: float) -> Triple:
    """In linear light. `share` runs from 0, at `first`, to 1."""
    return _route(first, second)(share)


@lru_cache(maxsize=64)
def _route(first: Triple, second: Triple) -> Callable[[float], Triple]:
    palest = max(whiteness_of(first), whiteness_of(second))
    both_have_hues = palest < HUELESS and any(first) and any(second)
    if not both_have_hues or abs(turn(hue_of(first), hue_of(second))) <= WIDEST_SWEEP:
        return partial(_through_hues, first, second)
    return partial(_through_white if palest >= PALE else _through_shadow, first, second)


def _through_hues(first: Triple, second: Triple, share: float) -> Triple:
    red, green, blue = from_oklab(mix(_lab(first), _lab(second), share))
    # A straight line in OKLab sags and pales in the middle, and on an LED pale is simply white.
    whiteness = _between(whiteness_of(first), whiteness_of(second), share)
    least, most = sorted((red, green, blue))[::2]
    excess = (
        max(0, least - whiteness * most) / (1 - whiteness) if least < 0.99 * most and whiteness < 1 else 0
    )
    return with_peak((red - excess, green - excess, blue - excess), _between(max(first), max(second), share))


def _through_white(first: Triple, second: Triple, share: float) -> Triple:
    """Each end pales until they meet, which is nearer to the paler one."""
    meeting = (1 - whiteness_of(first)) / (2 - whiteness_of(first) - whiteness_of(second))
    end, way = (first, share / meeting) if share < meeting else (second, (1 - share) / (1 - meeting))
    # Squared, because a little white light goes a long way.
    return with_peak(mix(with_peak(end, 1), WHITE, way**2), _between(max(first), max(second), share))


def _through_shadow(first: Triple, second: Triple, share: float) -> Triple:
    """Each end dims until they meet, so that neither is washed out."""
    end = first if share < 0.5 else second
    return with_peak(end, _between(max(first), max(second), share) * _between(SEAM, 1, abs(2 * share - 1)))


def _between(start: float, end: float, share: float) -> float:
    return start + (end - start) * share
