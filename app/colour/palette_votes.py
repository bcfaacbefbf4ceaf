"""A picture's colours as votes for hues. Each votes with its area times its chroma."""

from collections.abc import Iterable
from math import atan2, degrees, hypot
from typing import NamedTuple

from app.colour.hue import turn
from app.colour.space import LINEAR, Triple, to_oklab

Swatch = tuple[int, tuple[int, int, int]]  # a number of pixels, and their sRGB bytes

GREY_CHROMA = 0.02  # in OKLab; about the least that the eye can tell from grey
VIVID = 0.08  # chroma past that, which grain does not reach
BLACK, DARK = 12, 28  # a colour gains its vote as its strongest byte goes from one to the other
GRAIN_SECTOR = 15  # degrees
OLIVE, OLIVE_WIDTH, OLIVE_LEAN = 120, 22, 10  # degrees
SHADE, SUNLIT = 0.5, 0.8  # in OKLab lightness


class Vote(NamedTuple):
    hue: float
    weight: float
    area: float
    saturation: float  # chroma over lightness
    rgb: Triple

    @property
    def vivid(self) -> bool:
        return self.weight >= self.area * VIVID


def votes_of(close_up: Iterable[Swatch], from_afar: Iterable[Swatch]) -> list[Vote]:
    """Without the faint votes for any hue that loses most of its area from afar, which is grain."""
    votes = _votes(close_up)
    spare = [0.0] * (360 // GRAIN_SECTOR)
    for vote in _votes(from_afar):
        spare[_sector(vote)] += vote.area
    for vote in votes:
        # What a vivid accent shows from afar must not vouch for the grain around it.
        spare[_sector(vote)] -= vote.area if vote.vivid else vote.area / 3
    lasts = [spare[n - 1] + spare[n] + spare[(n + 1) % len(spare)] > 0 for n in range(len(spare))]
    return [vote for vote in votes if vote.vivid or lasts[_sector(vote)]]


def pooled(votes: list[Vote], around: float) -> Vote:
    """One vote that stands for several whose hues lie around the given one."""
    total = areas = turns = saturations = red = green = blue = 0.0
    for hue, weight, area, saturation, rgb in votes:
        total += weight
        areas += area
        turns += weight * turn(around, hue)
        saturations += weight * saturation
        red += weight * rgb[0]
        green += weight * rgb[1]
        blue += weight * rgb[2]
    mean = red / total, green / total, blue / total
    return Vote(
        hue=around + turns / total, weight=total, area=areas, saturation=saturations / total, rgb=mean
    )


def _sector(vote: Vote) -> int:
    return round(vote.hue / GRAIN_SECTOR) % (360 // GRAIN_SECTOR)


def _votes(swatches: Iterable[Swatch]) -> list[Vote]:
    ordered = sorted(swatches)
    pixels = sum(count for count, _ in ordered)
    votes = []
    for count, (red, green, blue) in ordered:
        lightness, a, b = to_oklab((LINEAR[red], LINEAR[green], LINEAR[blue]))
        chroma = hypot(a, b)
        visible = min(1, (max(red, green, blue) - BLACK) / (DARK - BLACK))
        if count and chroma > GREY_CHROMA and visible > 0:
            hue = _as_it_reads(degrees(atan2(b, a)), lightness)
            area = count / pixels
            weight = area * (chroma - GREY_CHROMA) * visible
            votes.append(
                Vote(hue=hue, weight=weight, area=area, saturation=chroma / lightness, rgb=(red, green, blue))
            )
    return votes


def _as_it_reads(hue: float, lightness: float) -> float:
    """Dark foliage reads as green, though the same hue at full brightness is yellow."""
    olive = 1 - abs(hue - OLIVE) / OLIVE_WIDTH
    if olive <= 0 or lightness >= SUNLIT:
        return hue
    return hue + OLIVE_LEAN * olive * min(1, (SUNLIT - lightness) / (SUNLIT - SHADE))
