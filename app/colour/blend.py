"""The colours between two others, as LEDs should show them."""

from functools import lru_cache

from app.colour.space import Triple, from_oklab, mix, to_oklab, with_peak

_lab = lru_cache(maxsize=64)(to_oklab)


def blend(first: Triple, second: Triple, share: float) -> Triple:
    """In linear light. `share` runs from 0, at `first`, to 1."""
    red, green, blue = from_oklab(mix(_lab(first), _lab(second), share))
    # A straight line in OKLab sags and pales in the middle, and on an LED pale is simply white.
    peak, whiteness, _ = mix(_strength(first), _strength(second), share)
    least, most = sorted((red, green, blue))[::2]
    excess = (
        max(0, least - whiteness * most) / (1 - whiteness) if least < 0.99 * most and whiteness < 1 else 0
    )
    return with_peak((red - excess, green - excess, blue - excess), peak)


def _strength(light: Triple) -> Triple:
    return max(light), min(light) / (max(light) or 1), 0
