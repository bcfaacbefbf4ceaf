"""Weights around the hue circle, with running sums that price a choice of hues without visiting each."""

from bisect import bisect
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, pairwise
from math import exp

MISSED = 30  # degrees past which a hue looks left out, so that each further degree counts twice
STEP = 3  # degrees between the hues that are tried
BLUR = 6  # degrees, as a standard deviation
NEGLIGIBLE = 5e-4  # of the whole weight; such steps are left out, for speed

_BELL = {offset: exp(-((offset * STEP / BLUR) ** 2) / 2) for offset in range(-5, 6)}


def blurred(weights: Iterable[tuple[float, float]]) -> list[tuple[float, float]]:
    """The weights at every step, each shared with its neighbours, so that noise does not decide a choice."""
    steps = 360 // STEP
    sharp = [0.0] * steps
    for hue, weight in weights:
        below, past = divmod(hue / STEP, 1)
        sharp[int(below) % steps] += weight * (1 - past)
        sharp[int(below + 1) % steps] += weight * past
    soft, whole = [0.0] * steps, sum(_BELL.values())
    for step, weight in enumerate(sharp):
        if weight:
            for offset, height in _BELL.items():
                soft[(step + offset) % steps] += weight * height / whole
    least = NEGLIGIBLE * sum(soft)
    return [(step * STEP, weight) for step, weight in enumerate(soft) if weight > least]


class Wheel:
    def __init__(self, weights: list[tuple[float, float]]) -> None:
        """Takes pairs of a hue in degrees and its weight."""
        self._candidates = sorted(hue % 360 for hue, _ in weights)
        self._arcs: dict[tuple[float, float], list[tuple[float, float]]] = {}
        self._cost = cache(self._cost_of_arc)
        # Several laps, so that no arc has to wrap.
        laps = sorted((hue % 360 + lap, weight) for hue, weight in weights for lap in (-360, 0, 360))
        self._hues = [hue for hue, _ in laps]
        self._weights = list(accumulate((weight for _, weight in laps), initial=0.0))
        self._moments = list(accumulate((hue * weight for hue, weight in laps), initial=0.0))

    def gains(self, chosen: list[float]) -> list[tuple[float, float]]:
        """Each hue, after how far adding it would cut the weighted angles to the nearest; the best first."""
        if not chosen:
            worst = (180 + 180 - MISSED) * self._weights[-1] / 3
            gains = [(worst - self._cost(hue, hue + 360), hue) for hue in self._candidates]
        else:
            posts = [max(chosen) - 360, *sorted(chosen), min(chosen) + 360]
            gains = [gain for arc in pairwise(posts) for gain in self._gains_within(*arc)]
        return sorted(gains, reverse=True)

    def _gains_within(self, start: float, end: float) -> list[tuple[float, float]]:
        if (start, end) not in self._arcs:
            whole = self._cost(start, end)
            inside = self._candidates[bisect(self._candidates, start) : bisect(self._candidates, end)]
            self._arcs[start, end] = [
                (whole - self._cost(start, hue) - self._cost(hue, end), hue) for hue in inside
            ]
        return self._arcs[start, end]

    def _cost_of_arc(self, start: float, end: float) -> float:
        missed = self._angles(start + MISSED, end - MISSED) if end - start > 2 * MISSED else 0
        return self._angles(start, end) + missed

    def _angles(self, start: float, end: float) -> float:
        """The weighted angles from the hues of an arc to its nearer end."""
        hues, weights, moments = self._hues, self._weights, self._moments
        low, middle, high = bisect(hues, start), bisect(hues, (start + end) / 2), bisect(hues, end)
        rising = moments[middle] - moments[low] - start * (weights[middle] - weights[low])
        falling = end * (weights[high] - weights[middle]) - (moments[high] - moments[middle])
        return rising + falling
