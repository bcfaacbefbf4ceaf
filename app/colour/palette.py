"""A palette for LEDs from a picture's colours.

An LED has no brown, grey or navy, and shows a pastel as white, so hue is nearly all that counts. Hues are
chosen one at a time, for as long as another would plainly cut the mean angle from a vote to the nearest.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations
from math import cos, dist, radians, sin
from typing import NamedTuple

from app.colour.hue import light_of, turn, whiteness_of
from app.colour.palette_votes import Swatch, Vote, pooled, votes_of
from app.colour.palette_wheel import STEP, Wheel, blurred
from app.colour.space import Triple, from_oklab, mix, to_hex

MOST_COLOURS = 4
LEAST_SHARE = 5  # percent, or an accent would fall between the LEDs
WHITE_KEPT = 0.25  # of a pale colour's white
CLEAR = 0.03  # chroma past grey from which a colour's whole area counts toward a share

LEAST_COLOUR = 3e-4  # the votes of a vivid accent on about 0.15% of the picture
LEAST_AREA = 0.002
LEAST_GAIN = 1.5  # degrees off the mean angle
HUES_APART = 18  # degrees
TWINS = 16  # degrees within which LEDs show two hues as one
NEAR = 15  # degrees within which a vote supports a hue
OWN = 5  # degrees within which a vote is for that very hue
FAMILY = 40  # degrees within which hues are shades of one colour
ROUNDS = 3
EDGE_AREA = 0.04  # a smaller share that is a mixture of two larger ones is the edge between them
FRINGE_AREA = 0.005  # a smaller share in the family of a stronger colour is its fringe
EDGE_DISTANCE = 24  # bytes from an exact mixture


class Palette(NamedTuple):
    colours: tuple[str, ...]
    shares: tuple[int, ...]  # whole percentages, one for each colour


class Candidate(NamedTuple):
    """One hue, with the votes near it."""

    hue: float  # one of the wheel's steps
    exact_hue: float  # of the votes around that step, so that a flat colour comes out as it is
    area: float
    own_area: float
    saturation: float
    ycc: Triple


NEUTRAL = Palette(("#ffffff",), (100,))


def palette_of(close_up: Iterable[Swatch], from_afar: Iterable[Swatch]) -> Palette:
    """One to four distinct, vivid colours at full brightness, the largest first. White if there is no hue.

    Takes the colours of single pixels, and of patches large enough for grain to cancel out.
    """
    votes = votes_of(close_up, from_afar)
    if sum(vote.weight for vote in votes) < LEAST_COLOUR or not (chosen := _choose(votes)):
        return NEUTRAL
    areas = {each.hue: 0.0 for each in chosen}
    for vote in votes:
        _, nearest = min([(abs(turn(hue, vote.hue)), hue) for hue in areas])
        areas[nearest] += min(vote.area, vote.weight / CLEAR)
    chosen.sort(key=lambda each: -areas[each.hue])
    colours = tuple(map(_for_leds, chosen))
    return Palette(colours, _percentages([areas[each.hue] for each in chosen]))


def _for_leds(choice: Candidate) -> str:
    hue, chroma = choice.exact_hue, choice.saturation
    pictured = from_oklab((1, chroma * cos(radians(hue)), chroma * sin(radians(hue))))
    return to_hex(light_of(hue, WHITE_KEPT * whiteness_of(pictured)))


def _percentages(areas: list[float]) -> tuple[int, ...]:
    """Each accent's least share, and any rounding, comes out of the largest."""
    shares = [max(LEAST_SHARE, round(100 * area / sum(areas))) for area in areas]
    while sum(shares) > 100:
        shares[max(reversed(range(len(shares))), key=shares.__getitem__)] -= 1
    shares[0] += 100 - sum(shares)
    return tuple(shares)


def _choose(votes: list[Vote]) -> list[Candidate]:
    wheel = Wheel(blurred((vote.hue, vote.weight) for vote in votes))
    least_gain = LEAST_GAIN * sum(vote.weight for vote in votes)

    @cache
    def candidate(hue: float) -> Candidate | None:
        return _candidate(votes, hue)

    def best_beside(others: list[Candidate], gain_to_beat: float) -> Candidate | None:
        for gain, hue in wheel.gains([each.hue for each in others]):
            if gain <= gain_to_beat:
                break
            distinct = all(abs(turn(hue, each.hue)) >= HUES_APART for each in others)
            if distinct and (new := candidate(hue)) and _fits(new, others):
                return new
        return None

    chosen: list[Candidate] = []
    while len(chosen) < MOST_COLOURS and (added := best_beside(chosen, least_gain)):
        chosen.append(added)
        # Each in turn gives way to the best colour beside the rest.
        unmoved = 1
        for _ in range(ROUNDS * len(chosen)):
            if unmoved == len(chosen):
                break
            oldest, *rest = chosen
            chosen = [*rest, best_beside(rest, 0) or oldest]
            unmoved = unmoved + 1 if chosen[-1] is oldest else 1
    return chosen


def _within(angle: float, hue: float, votes: list[Vote]) -> list[Vote]:
    return [vote for vote in votes if abs(turn(hue, vote.hue)) <= angle]


def _candidate(votes: list[Vote], hue: float) -> Candidate | None:
    near = _within(NEAR, hue, votes)
    if sum(vote.area for vote in near) < LEAST_AREA:
        return None
    support, same = pooled(near, hue), _within(STEP, hue, near)
    return Candidate(
        hue=hue,
        exact_hue=pooled(same, hue).hue if same else hue,
        area=support.area,
        own_area=sum(vote.area for vote in _within(OWN, hue, near)),
        saturation=support.saturation,
        ycc=_ycc(support.rgb),
    )


def _fits(new: Candidate, chosen: list[Candidate]) -> bool:
    return (
        all(abs(turn(new.exact_hue, each.exact_hue)) >= TWINS for each in chosen)
        and not any(_is_fringe(new, each) for each in chosen)
        and not any(_is_edge(new, *pair) for pair in combinations(chosen, 2))
    )


def _is_fringe(new: Candidate, old: Candidate) -> bool:
    """Whether it is only what compression leaves around a colour."""
    return new.own_area < min(FRINGE_AREA, old.own_area) and abs(turn(old.hue, new.hue)) < FAMILY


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
