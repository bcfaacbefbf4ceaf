"""Warmth, saturation and brightness, on linear light."""

from typing import NamedTuple

from app.colour.hue import hue_of, light_of, whiteness_of
from app.colour.space import Triple, decode, encode, with_peak


class Pole(NamedTuple):
    """One end of the warmth scale, in OKLab hues."""

    hue: float
    parting: float  # the hues on either side of this one go opposite ways round


# Each parting is a little short of the exact opposite, so that a sky's blues, or a fire's oranges, stay
# together.
ORANGE, AZURE = Pole(hue=53, parting=205), Pole(hue=233, parting=42)
# The warmth that halves every angle. By one step, colours that have parted are near enough to blend again.
HALFWAY = 20
NEAR_WHITE = 0.75
WHITE_LEAN = 17  # degrees: white aims at amber, since a pale orange looks pink
WHITE_HASTE = 7
FAINTEST = 0.03


def warm(light: Triple, warmth: int) -> Triple:
    """Turns a colour's hue toward orange (up to 100) or azure (down to -100), at the same peak.

    Every angle shrinks by one factor, so colours keep their order. So does the white in the mixture.
    """
    if not warmth or not any(light):
        return light
    pole = ORANGE if warmth > 0 else AZURE
    left = HALFWAY / (HALFWAY + min(abs(warmth), 100))
    whiteness = whiteness_of(light)
    paleness = min(1, whiteness / NEAR_WHITE) ** 6
    aim = pole.hue + WHITE_LEAN * paleness
    angle = (hue_of(light) - pole.parting) % 360 - (aim - pole.parting) % 360
    # A near-white gives up its own tint sooner, or cool white would turn pink on its way to warm.
    angle *= left ** (1 + WHITE_HASTE * paleness)
    return with_peak(light_of(aim + angle, whiteness * left), max(light))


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
