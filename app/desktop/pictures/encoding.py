"""HDR and wide-gamut pixels as sRGB. The codes are those of ITU-T H.273, which every format shares."""

from collections.abc import Callable
from functools import cache, partial
from math import exp
from typing import Any, NamedTuple

from PIL import Image, ImageMath

from app.colour.space import XYZ_TO_SRGB, Triple, decode, encode

Curve = Callable[[float], float]  # from a stored value of 0 to 1 to light, where 1 is paper white
Primaries = tuple[float, ...]  # x and y of white, red, green and blue, as in a PNG's cHRM

D65 = (0.3127, 0.3290)
SRGB = (*D65, 0.640, 0.330, 0.300, 0.600, 0.150, 0.060)
P3 = (0.680, 0.320, 0.265, 0.690, 0.150, 0.060)
PRIMARIES: dict[int, Primaries] = {
    4: (0.310, 0.316, 0.670, 0.330, 0.210, 0.710, 0.140, 0.080),  # NTSC of 1953
    9: (*D65, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046),  # BT.2020 and BT.2100
    11: (0.314, 0.351, *P3),  # cinema
    12: (*D65, *P3),  # Display P3
}
PAPER_WHITE_NITS = 203
HLG_PAPER_WHITE = 0.265  # the light of a 75% signal
STEPS = 65535  # Pillow's table from integers to bytes has one entry more


class Encoding(NamedTuple):
    primaries: Primaries = SRGB
    curve: Curve = decode


def _pq(value: float) -> float:
    root = value ** (1 / 78.84375)
    share = (max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    return float(share * 10_000 / PAPER_WHITE_NITS)


def _hlg(value: float) -> float:
    light = value**2 / 3 if value <= 0.5 else (exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return light / HLG_PAPER_WHITE


def power_curve(gamma: float) -> Curve:
    return partial(pow, exp=gamma)


CURVES: dict[int, Curve] = {5: power_curve(2.8), 8: power_curve(1), 16: _pq, 17: power_curve(2.6), 18: _hlg}


def from_codes(primaries: int, transfer: int) -> Encoding:
    """A code that is not listed is unspecified, or so near sRGB that viewers take it for that."""
    return Encoding(PRIMARIES.get(primaries, SRGB), CURVES.get(transfer, decode))


def to_srgb(image: Image.Image, encoding: Encoding) -> Image.Image:
    """Takes an RGB image. A highlight is dimmed as a whole, since clipping a channel changes its hue."""
    if encoding == Encoding():
        return image
    table = [encoding.curve(byte / 255) for byte in range(256)]
    stored = [band.point(table, "F") for band in image.split()]
    light = [_weighted_sum(stored, row) for row in _matrix(encoding.primaries)]
    peak = _compute(lambda v: v["max"](v["max"](v["r"], v["g"]), v["max"](v["b"], 1.0)), light)
    bands = [
        ImageMath.lambda_eval(lambda v: v["int"](v["band"] / v["peak"] * STEPS), band=band, peak=peak)
        for band in light
    ]
    return Image.merge("RGB", [band.point(_srgb_bytes(), "L") for band in bands])


def _weighted_sum(bands: list[Image.Image], weights: Triple) -> Image.Image:
    red, green, blue = weights
    return _compute(lambda v: v["max"](v["r"] * red + v["g"] * green + v["b"] * blue, 0.0), bands)


def _compute(formula: Callable[[dict[str, Any]], Any], bands: list[Image.Image]) -> Image.Image:
    result: Image.Image = ImageMath.lambda_eval(formula, r=bands[0], g=bands[1], b=bands[2])
    return result


@cache
def _srgb_bytes() -> list[int]:
    return [round(255 * encode(step / STEPS)) for step in range(STEPS + 1)]


def _matrix(primaries: Primaries) -> list[Triple]:
    """From light in these primaries to light in sRGB's, such that white stays white."""
    rows = []
    for row in XYZ_TO_SRGB:
        from_red, from_green, from_blue = (share * _dot(row, each) for share, each in _in_white(primaries))
        total = from_red + from_green + from_blue
        rows.append((from_red / total, from_green / total, from_blue / total))
    return rows


def is_gamut(primaries: Primaries) -> bool:
    """Whether white lies inside the three primaries, as it does in any that are not damaged."""
    return all(share > 0 for share, _ in _in_white(primaries))


def _in_white(primaries: Primaries) -> list[tuple[float, Triple]]:
    """How much of each primary makes white, by Cramer's rule, with that primary."""
    white, red, green, blue = (_xyz(*primaries[at : at + 2]) for at in (0, 2, 4, 6))
    return [
        (_volume(white, green, blue), red),
        (_volume(red, white, blue), green),
        (_volume(red, green, white), blue),
    ]


def _xyz(x: float, y: float) -> Triple:
    return x, y, 1 - x - y


def _dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _volume(a: Triple, b: Triple, c: Triple) -> float:
    return _dot(a, (b[1] * c[2] - b[2] * c[1], b[2] * c[0] - b[0] * c[2], b[0] * c[1] - b[1] * c[0]))
