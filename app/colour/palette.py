"""A palette for LEDs from a picture's colours.

An LED has no brown, grey or navy, so only hue and saturation count. Each colour votes for its hue with its
area times its chroma. Hues are then chosen one at a time to cut the mean angle from a vote to the nearest.
"""

from collections.abc import Iterable
from itertools import combinations
from math import atan2, cos, degrees, dist, hypot, radians, sin
from typing import NamedTuple

from app.colour.space import LINEAR, Triple, from_oklab, mix, to_hex, to_oklab, with_peak

Swatch = tuple[int, tuple[int, int, int]]  # a number of pixels, and their sRGB bytes

NEUTRAL = ("#ffffff",)
MOST_COLOURS = 5
LEADING_COLOURS = 4  # these make a good palette by themselves, for a rig with few zones

GREY_CHROMA = 0.02  # in OKLab; about the least that the eye can tell from grey
BLACK, DARK = 12, 28  # a colour gains its vote as its strongest byte goes from one to the other
LEAST_COLOUR = 3e-4  # the votes of a vivid accent on about 0.15% of the picture
LEAST_AREA = 0.002
LEAST_GAIN = 0.15  # degrees off the mean angle
LEAST_SATURATION = 0.05  # chroma over lightness; anything paler is white on an LED
HUES_APART = 10  # degrees
COLOURS_APART = 0.04  # in OKLab, at full brightness
NEAR = 12  # degrees within which a vote supports a hue
REACH = 20  # degrees within which a vote pulls on a chosen hue
FAR = 60  # degrees past which one wrong hue is as bad as another
EDGE_AREA = 0.04  # a smaller share that is a mixture of two larger ones is the edge between them
EDGE_DISTANCE = 24  # sRGB bytes from an exact mixture
STEP = 3  # degrees between the hues that are tried


class Vote(NamedTuple):
    hue: float
    weight: float
    area: float
    saturation: float
    rgb: Triple


def has_colour(swatches: Iterable[Swatch]) -> bool:
    return sum(vote.weight for vote in _votes(swatches)) >= LEAST_COLOUR


def palette_of(swatches: Iterable[Swatch]) -> tuple[str, ...]:
    """One to five distinct colours at full brightness, the dominant hue first. White if there is no hue."""
    votes = _votes(swatches)
    if sum(vote.weight for vote in votes) < LEAST_COLOUR:
        return NEUTRAL
    sectors: dict[int, list[Vote]] = {}
    for vote in votes:
        sectors.setdefault(round(vote.hue / STEP) % (360 // STEP), []).append(vote)
    votes = [_pooled(sector, sector[0].hue) for _, sector in sorted(sectors.items())]
    return tuple(to_hex(_light(choice)) for choice in _choose(votes)) or NEUTRAL


def _votes(swatches: Iterable[Swatch]) -> list[Vote]:
    ordered = sorted(swatches)
    pixels = sum(count for count, _ in ordered)
    votes = []
    for count, (red, green, blue) in ordered:
        lightness, a, b = to_oklab((LINEAR[red], LINEAR[green], LINEAR[blue]))
        chroma = hypot(a, b)
        visible = min(1, (max(red, green, blue) - BLACK) / (DARK - BLACK))
        if count and chroma > GREY_CHROMA and visible > 0:
            area = count / pixels
            weight = area * (chroma - GREY_CHROMA) * visible
            votes.append(Vote(degrees(atan2(b, a)), weight, area, chroma / lightness, (red, green, blue)))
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
    return Vote(around + turn / total, total, areas, saturations / total, mean)


def _light(vote: Vote) -> Triple:
    chroma, hue = max(vote.saturation, LEAST_SATURATION), radians(vote.hue)
    return with_peak(from_oklab((1, chroma * cos(hue), chroma * sin(hue))), 1)


def _choose(votes: list[Vote]) -> list[Vote]:
    total = sum(vote.weight for vote in votes)
    candidates = [near for vote in votes if (near := _support(votes, vote.hue)).area >= LEAST_AREA]
    # What each candidate would cost each vote, if it were that vote's nearest.
    costs = [[vote.weight * abs(_turn(each.hue, vote.hue)) for vote in votes] for each in candidates]
    chosen: list[Vote] = []
    while len(chosen) < MOST_COLOURS:
        now = [
            vote.weight * min((abs(_turn(each.hue, vote.hue)) for each in chosen), default=FAR)
            for vote in votes
        ]
        enough = sum(now) - LEAST_GAIN * total
        ranked = sorted(
            (sum(map(min, now, cost)), each) for cost, each in zip(costs, candidates, strict=True)
        )
        for cost, candidate in ranked:
            if cost > enough:
                return chosen
            if _is_edge(candidate, chosen):
                continue
            trial = [*chosen, candidate]
            if not _distinct(trial):
                continue
            if len(trial) <= LEADING_COLOURS:
                settled = _settled(votes, trial)
                trial = _dominant_first(votes, settled if _distinct(settled) else trial)
            chosen = trial
            break
        else:
            break
    return chosen


def _support(votes: list[Vote], hue: float) -> Vote:
    return _pooled([vote for vote in votes if abs((vote.hue - hue + 180) % 360 - 180) <= NEAR], hue)


def _settled(votes: list[Vote], chosen: list[Vote]) -> list[Vote]:
    """Each choice moved to the middle of the nearby votes that it is the nearest to."""
    for _ in range(4):
        groups: list[list[Vote]] = [[] for _ in chosen]
        for vote in votes:
            angle, nearest = min((abs(_turn(each.hue, vote.hue)), n) for n, each in enumerate(chosen))
            if angle <= REACH:
                groups[nearest].append(vote)
        chosen = [
            _pooled(group, each.hue) if group else each for group, each in zip(groups, chosen, strict=True)
        ]
    return chosen


def _dominant_first(votes: list[Vote], chosen: list[Vote]) -> list[Vote]:
    """The hue with most votes around it, counting those of its neighbours, then the rest by their own."""
    first = max(
        chosen,
        key=lambda each: sum(v.weight * max(0, 2 * REACH - abs(_turn(each.hue, v.hue))) for v in votes),
    )
    return sorted(chosen, key=lambda each: (each is not first, -each.weight))


def _distinct(chosen: list[Vote]) -> bool:
    return all(abs(_turn(a.hue, b.hue)) >= HUES_APART for a, b in combinations(chosen, 2)) and all(
        dist(a, b) >= COLOURS_APART for a, b in combinations([to_oklab(_light(each)) for each in chosen], 2)
    )


def _is_edge(candidate: Vote, chosen: list[Vote]) -> bool:
    """Whether it is only what smoothing or compression leaves where two chosen colours meet."""
    if candidate.area >= EDGE_AREA:
        return False
    return any(
        dist(candidate.rgb, mix(a.rgb, b.rgb, step / 16)) <= EDGE_DISTANCE
        for a, b in combinations(chosen, 2)
        if candidate.area < min(a.area, b.area)
        for step in range(1, 16)
    )
