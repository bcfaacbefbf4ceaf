"""How well a palette stands for a picture's hues. The first four colours count.

hue_error  mean angle from a pixel to the nearest palette hue in OKLab, weighted by chroma
missed     over 10% of that weight is more than 30 degrees from every colour
invented   a palette hue that under 0.1% of the pixels are near
lead       the first colour has at least half the strongest hue's weight
unstable   the palette moves when the picture is resized to 75% and saved as JPEG
twins      two palette hues are within 15 degrees, which LEDs show as one
white      the mean share of white in the palette's light

The colour maths is separate from the app's, so that a mistake there cannot hide itself here.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[np.float64]
Extractor = Callable[[Path], Sequence[str]]

MEASURES = ("hue_error", "missed", "invented", "lead", "unstable", "twins", "white")
TO_LMS = np.array(
    [
        [0.4122214708, 0.5363325363, 0.0514459929],
        [0.2119034982, 0.6806995451, 0.1073969566],
        [0.0883024619, 0.2817188376, 0.6299787005],
    ]
)
TO_LAB = np.array(
    [
        [0.2104542553, 0.7936177850, -0.0040720468],
        [1.9779984951, -2.4285922050, 0.4505937099],
        [0.0259040371, 0.7827717662, -0.8086757660],
    ]
)


def designs(folder: Path) -> list[Path]:
    """One landscape picture of at least 1024 px for each design."""
    found = {}
    for path in sorted(folder.rglob("*")):
        if (
            path.suffix in {".jpg", ".png", ".webp"}
            and not path.is_symlink()
            and "screenshot" not in path.name
        ):
            with Image.open(path) as image:
                if image.width >= max(image.height, 1024):
                    found[re.sub(r"\d+x\d+", "", str(path.with_suffix("")))] = path
    return list(found.values())


def working_copies(folder: Path, scratch: Path) -> Iterator[tuple[Path, Path]]:
    """Each opaque design as a 1024 px PNG and as a smaller JPEG."""
    for number, path in enumerate(designs(folder)):
        with Image.open(path) as image:
            image.thumbnail((1024, 1024), Image.Resampling.BOX)
            if image.convert("RGBA").getchannel("A").getextrema()[0] < 200:
                continue
            copy = image.convert("RGB")
        png, jpeg = scratch / f"{number}.png", scratch / f"{number}.jpg"
        copy.save(png, compress_level=1)
        copy.resize((copy.width * 3 // 4, copy.height * 3 // 4), Image.Resampling.LANCZOS).save(
            jpeg, quality=80
        )
        yield png, jpeg


def mean_scores(extract: Extractor, copies: list[tuple[Path, Path]]) -> dict[str, float]:
    scores = [score(png, extract(png), extract(jpeg)) for png, jpeg in copies]
    return {name: float(np.mean([each[name] for each in scores if name in each])) for name in MEASURES}


def score(picture: Path, colours: Sequence[str], colours_again: Sequence[str]) -> dict[str, float]:
    palette, again = (
        np.array([list(bytes.fromhex(c[1:])) for c in each[:4]]) for each in (colours, colours_again)
    )
    pixels = _pixels(picture)
    _, chroma, hue = _lch(pixels)
    weight, chosen = np.maximum(chroma - 0.02, 0), _hues(palette)
    support = (_angles(hue[(chroma >= 0.01) & (pixels.max(1) >= 16)], chosen) <= 15).sum(0)
    apart = np.linalg.norm(_at_full_brightness(palette)[:, None] - _at_full_brightness(again), axis=2)
    result = {
        "invented": (support < 0.001 * len(pixels)).any(),
        "unstable": max(apart.min(0).max(), apart.min(1).max()) > 5,
        "twins": (_angles(chosen, chosen) < 15).sum() > len(chosen),
    }
    if weight.mean() >= 5e-4:
        error = _angles(hue, chosen).min(1, initial=60)
        circle = np.arange(360.0)
        strength = (_angles(circle, circle) <= 20) @ np.bincount(hue.astype(int) % 360, weight, 360)
        first = _hues(palette[:1])
        result |= {
            "hue_error": np.average(error, weights=weight),
            "missed": np.average(error > 30, weights=weight) > 0.1,
            "lead": len(first) > 0 and strength[int(first[0]) % 360] >= strength.max() / 2,
            "white": np.mean(_linear(palette).min(1) / (_linear(palette).max(1) + 1e-9)),
        }
    return {name: float(value) for name, value in result.items()}


def _pixels(picture: Path) -> Array:
    with Image.open(picture) as image:
        pixels = np.asarray(image).reshape(-1, 3)
    return pixels[np.random.default_rng(1).integers(len(pixels), size=40_000)]


def _linear(rgb: Array) -> Array:
    rgb = rgb / 255
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def _oklab(light: Array) -> Array:
    return np.cbrt(light @ TO_LMS.T) @ TO_LAB.T


def _lch(rgb: Array) -> tuple[Array, Array, Array]:
    lightness, a, b = _oklab(_linear(rgb)).T
    return lightness, np.hypot(a, b), np.degrees(np.arctan2(b, a)) % 360


def _angles(these: Array, those: Array) -> Array:
    return abs((these[:, None] - those[None] + 180) % 360 - 180)


def _hues(palette: Array) -> Array:
    lightness, chroma, hue = _lch(palette)
    return hue[(chroma >= 0.04 * lightness) & (palette.max(1) >= 16)]


def _at_full_brightness(palette: Array) -> Array:
    light = _linear(palette) + 1e-5
    return _oklab(light / light.max(1, keepdims=True))[:, 1:] * 100
