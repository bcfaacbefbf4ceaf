"""Warmth, saturation and brightness, on linear light."""

from math import dist

from app.colour.space import Triple, decode, encode, with_peak

# The ends of the warmth scale lie past orange and short of pure blue, so that those move too.
EMBER: Triple = (1.0, 0.09, 0.0)
AZURE: Triple = (0.0, 0.09, 1.0)
FULL_PULL = 0.75
FAINTEST = 0.03


def warm(light: Triple, warmth: int) -> Triple:
    """Pulls a colour toward ember (up to 100) or azure (down to -100), at the same peak."""
    peak = max(light)
    if not warmth or not peak:
        return light
    pull = FULL_PULL * min(abs(warmth), 100) / 100
    red, green, blue = with_peak(light, 1 - pull)
    green += pull * EMBER[1]
    # The opposite channel fades twice over, so that white turns amber and not pink.
    if warmth > 0:
        return with_peak((red + pull, green, blue * (1 - pull)), peak)
    return with_peak((red * (1 - pull), green, blue + pull), peak)


def warmth_of(light: Triple) -> float:
    """How warm a colour looks, from -1 to 1, whatever its brightness. It rises with `warm`."""
    shares = [_shares(colour) for colour in (light, EMBER, AZURE)]
    return (dist(shares[0], shares[2]) - dist(shares[0], shares[1])) / dist(shares[1], shares[2])


def _shares(light: Triple) -> list[float]:
    return [channel / (sum(light) or 1) for channel in light]


def saturate(light: Triple, percent: float) -> Triple:
    """Moves a colour toward white (0) or away from it (up to 200), keeping its hue and peak."""
    if percent == 100 or max(light) == min(light):
        return light
    shown = [encode(channel) for channel in light]
    peak = max(shown)
    factor = min(percent / 100, peak / (peak - min(shown)))
    red, green, blue = (decode(max(0.0, peak - (peak - channel) * factor)) for channel in shown)
    return red, green, blue


def level(percent: float) -> float:
    """The share of full light for a brightness: even steps to the eye, and dark only at zero."""
    return FAINTEST + (1 - FAINTEST) * (percent / 100) ** 2 if percent > 0 else 0.0
