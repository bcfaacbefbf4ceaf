"""A palette for LEDs from a picture's colours.

An LED has no brown, grey or navy, so only hue and saturation count. Each colour votes for its hue with its
area times its chroma. Hues are then chosen one at a time to cut the mean angle from a vote to the nearest.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations
from math import atan2, cos, degrees, dist, hypot, radians, sin
from typing import NamedTuple

from app.colour.palette_wheel import Wheel
from app.colour.space import LINEAR, Triple, from_oklab, mix, to_hex, to_oklab, with_peak

Swatch = tuple[int, tuple[int, int, int]]  # a number of pixels, and their sRGB bytes

NEUTRAL = ("#ffffff",)
LEADING_COLOURS = 4  # these make a good palette by themselves, for a rig with few zones; one more may follow

GREY_CHROMA = 0.02  # in OKLab; about the least that the eye can tell from grey
VIVID = 0.08  # chroma past that, which grain does not reach
BLACK, DARK = 12, 28  # a colour gains its vote as its strongest byte goes from one to the other
LEAST_COLOUR = 3e-4  # the votes of a vivid accent on about 0.15% of the picture
LEAST_AREA = 0.002
LEAST_GAIN = 0.15  # degrees off the mean angle
LEAST_SATURATION = 0.05  # chroma over lightness; anything paler is white on an LED
HUES_APART = 10  # degrees
COLOURS_APART = 0.04  # in OKLab, at full brightness
NEAR = 15  # degrees within which a vote supports a hue
FAMILY = 40  # degrees within which hues are shades of one colour
ROUNDS = 3
EDGE_AREA = 0.04  # a smaller share that is a mixture of two larger ones is the edge between them
FRINGE_AREA = 0.005  # a smaller share in the family of a stronger colour is its fringe
EDGE_DISTANCE = 24  # bytes from an exact mixture
STEP = 3  # degrees between the hues that are tried


class Vote(NamedTuple):
    hue: float
    weight: float
    area: float
    saturation: float
    rgb: Triple

    @property
    def vivid(self) -> bool:
        return self.weight >= self.area * VIVID


class Candidate(NamedTuple):
    """One hue as a light, with the votes near it."""

    hue: float
    weight: float
    area: float
    own_area: float  # of the votes too close to be a hue of their own
    ycc: Triple
    light: Triple
    lab: Triple


def palette_of(close_up: Iterable[Swatch], from_afar: Iterable[Swatch]) -> tuple[str, ...]:
    """One to five distinct colours at full brightness, the dominant hue first. White if there is no hue.

    Takes the colours of single pixels, and of patches large enough for grain to cancel out.
    """
    votes = _without_grain(_votes(close_up), _votes(from_afar))
    if sum(vote.weight for vote in votes) < LEAST_COLOUR:
        return NEUTRAL
    sectors: dict[int, list[Vote]] = {}
    for vote in votes:
        sectors.setdefault(_sector(vote.hue, STEP), []).append(vote)
    votes = [_pooled(sector, sector[0].hue) for _, sector in sorted(sectors.items())]
    return tuple(to_hex(choice.light) for choice in _choose(votes)) or NEUTRAL


def _sector(hue: float, width: int) -> int:
    return round(hue / width) % (360 // width)


def _without_grain(votes: list[Vote], from_afar: list[Vote]) -> list[Vote]:
    """Drops the faint votes for any hue that loses most of its area from afar."""
    spare = [0.0] * (360 // NEAR)
    for vote in from_afar:
        spare[_sector(vote.hue, NEAR)] += vote.area
    for vote in votes:
        # What a vivid accent shows from afar must not vouch for the grain around it.
        spare[_sector(vote.hue, NEAR)] -= vote.area if vote.vivid else vote.area / 3
    lasts = [spare[n - 1] + spare[n] + spare[(n + 1) % len(spare)] > 0 for n in range(len(spare))]
    return [vote for vote in votes if vote.vivid or lasts[_sector(vote.hue, NEAR)]]


def _votes(swatches: Iterable[Swatch]) -> list[Vote]:
    ordered = sorted(swatches)
    pixels = sum(count for count, _ in ordered)
    votes = []
    for count, (red, green, blue) in ordered:
        lightness, a, b = to_oklab((LINEAR[red], LINEAR[green], LINEAR[blue]))
        hue, chroma = degrees(atan2(b, a)), hypot(a, b)
        visible = min(1, (max(red, green, blue) - BLACK) / (DARK - BLACK))
        if count and chroma > GREY_CHROMA and visible > 0:
            area = count / pixels
            weight = area * (chroma - GREY_CHROMA) * visible
            votes.append(
                Vote(hue=hue, weight=weight, area=area, saturation=chroma / lightness, rgb=(red, green, blue))
            )
    return votes


def _turn(start: float, end: float) -> float:
    return (end - start + 180) % 360 - 180


def _pooled(votes: list[Vote], around: float) -> Vote:
    """One vote that stands for several whose hues lie around the given one."""
    total = areas = turn = saturations = red = green = blue = 0.0
    for hue, weight, area, saturation, rgb in votes:
        total += weight
        areas += area
        turn += weight * _turn(around, hue)
        saturations += weight * saturation
        red += weight * rgb[0]
        green += weight * rgb[1]
        blue += weight * rgb[2]
    mean = red / total, green / total, blue / total
    return Vote(hue=around + turn / total, weight=total, area=areas, saturation=saturations / total, rgb=mean)


def _choose(votes: list[Vote]) -> list[Candidate]:
    wheel = Wheel([(vote.hue, vote.weight) for vote in votes])
    least_gain = LEAST_GAIN * sum(vote.weight for vote in votes)
    by_hue = {vote.hue % 360: vote for vote in votes}

    @cache
    def candidate(hue: float) -> Candidate:
        return _candidate(votes, by_hue[hue])

    def best_beside(others: list[Candidate], gain_to_beat: float) -> Candidate | None:
        for gain, hue in wheel.gains([each.hue for each in others]):
            if gain <= gain_to_beat:
                break
            if all(abs(_turn(hue, each.hue)) >= HUES_APART for each in others) and _fits(
                candidate(hue), others
            ):
                return candidate(hue)
        return None

    chosen: list[Candidate] = []
    while len(chosen) < LEADING_COLOURS and (added := best_beside(chosen, least_gain)):
        chosen.append(added)
        # Each in turn gives way to the best colour beside the rest.
        unmoved = 1
        for _ in range(ROUNDS * len(chosen)):
            if unmoved == len(chosen):
                break
            oldest, *rest = chosen
            chosen = [*rest, best_beside(rest, 0) or oldest]
            unmoved = unmoved + 1 if chosen[-1] is oldest else 1
    if not chosen:
        return []
    first = max(chosen, key=lambda each: _strength(votes, each.hue))
    chosen.sort(key=lambda each: (each is not first, -each.weight))
    last = best_beside(chosen, least_gain)
    return [*chosen, last] if last else chosen


def _candidate(votes: list[Vote], vote: Vote) -> Candidate:
    angles = [(abs((other.hue - vote.hue + 180) % 360 - 180), other) for other in votes]
    near = _pooled([other for angle, other in angles if angle <= NEAR], vote.hue)
    own_area = sum(other.area for angle, other in angles if angle <= HUES_APART / 2)
    chroma, hue = max(near.saturation, LEAST_SATURATION), radians(vote.hue)
    light = with_peak(from_oklab((1, chroma * cos(hue), chroma * sin(hue))), 1)
    return Candidate(
        hue=vote.hue % 360,
        weight=near.weight,
        area=near.area,
        own_area=own_area,
        ycc=_ycc(near.rgb),
        light=light,
        lab=to_oklab(light),
    )


def _strength(votes: list[Vote], hue: float) -> float:
    return sum(vote.weight * max(0, FAMILY - abs(_turn(hue, vote.hue))) for vote in votes)


def _fits(new: Candidate, chosen: list[Candidate]) -> bool:
    return (
        new.area >= LEAST_AREA
        and all(dist(new.lab, each.lab) >= COLOURS_APART for each in chosen)
        and not any(_is_fringe(new, each) for each in chosen)
        and not any(_is_edge(new, *pair) for pair in combinations(chosen, 2))
    )


def _is_fringe(new: Candidate, old: Candidate) -> bool:
    """Whether it is only what compression leaves around a colour."""
    return new.own_area < min(FRINGE_AREA, old.own_area) and abs(_turn(old.hue, new.hue)) < FAMILY


def _is_edge(new: Candidate, one: Candidate, other: Candidate) -> bool:
    """Whether it is only what smoothing leaves where two colours meet."""
    return new.area < min(EDGE_AREA, one.area, other.area) and any(
        dist(new.ycc, mix(one.ycc, other.ycc, step / 12)) <= EDGE_DISTANCE for step in range(1, 12)
    )


def _ycc(rgb: Triple) -> Triple:
    """YCbCr with little regard for luma, which compression keeps sharp while it smears the rest."""
    red, green, blue = rgb
    luma = 0.299 * red + 0.587 * green + 0.114 * blue
    return luma / 3, 0.564 * (blue - luma), 0.713 * (red - luma)
