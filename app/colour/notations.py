"""One colour written in numbers, as "#rrggbb". Text arrives in lower case."""

import re
from collections.abc import Sequence
from colorsys import hls_to_rgb, hsv_to_rgb

from app.colour.space import XYZ_TO_SRGB, Triple, to_hex, with_peak
from app.errors import BadInput

NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)%?")
LEAST_KELVIN, MOST_KELVIN = 1000, 15000
NO_ALPHA = "An LED has no alpha: leave that out, and dim it with the brightness."


def from_hex(word: str) -> str | None:
    """None if the word is not meant as hex."""
    if match := re.fullmatch(r"(?:#|0x)?([0-9a-f]{6})", word):
        return f"#{match[1]}"
    if match := re.fullmatch(r"#?([0-9a-f]{3})", word):
        return "#" + "".join(digit * 2 for digit in match[1])
    if re.fullmatch(r"(?:#|0x)?[0-9a-f]{8}|#[0-9a-f]{4}", word):
        raise BadInput(f"{word!r} has a fourth part. {NO_ALPHA} Write six digits, such as ff8000.")
    if word.startswith(("#", "0x")):
        raise BadInput(f"{word!r} is not a hex colour. Write six digits of 0-9 and a-f, such as ff8000.")
    return None


def from_function(name: str, inside: str) -> str:
    """Reads rgb(), hsl() and hsv(). CSS would clamp a part that is out of range; this refuses it."""
    shown = f"{name}({inside})"
    kind = name.removesuffix("a")
    if kind not in ("rgb", "hsl", "hsv", "hsb"):
        raise BadInput(f"{shown!r} is not a notation that Holdlight reads. Write rgb(), hsl(), hsv() or hex.")
    parts = inside.replace(",", " ").split()
    example = "rgb(255, 128, 0)" if kind == "rgb" else f"{kind}(30, 100%, 50%)"
    if "/" in inside or len(parts) == 4:
        raise BadInput(f"{shown!r} has a fourth part. {NO_ALPHA} Write three, such as {example}.")
    if parts and kind != "rgb":
        parts[0] = parts[0].removesuffix("deg").removesuffix("°")
    if len(parts) != 3 or not all(NUMBER.fullmatch(part) for part in parts):
        raise BadInput(f"{shown!r} needs three numbers, such as {example}.")
    if kind == "rgb":
        return from_rgb(parts, shown)

    if parts[0].endswith("%") or not 0 <= float(parts[0]) <= 360:
        raise BadInput(f"In {shown!r}, {parts[0]} is out of range: a hue runs from 0 to 360 degrees.")
    _refuse_fractions(parts[1:], shown, example)
    hue = float(parts[0]) / 360
    saturation, level = (_share(part, 100, shown) for part in parts[1:])
    if kind == "hsl":
        return _as_hex(hls_to_rgb(hue, level, saturation))
    return _as_hex(hsv_to_rgb(hue, saturation, level))


def from_rgb(parts: Sequence[str], shown: str) -> str:
    """Three numbers of 0 to 255, or three percentages."""
    if len({part.endswith("%") for part in parts if float(part.rstrip("%"))}) > 1:
        raise BadInput(f"{shown!r} mixes percentages and numbers. Write 255,128,0 or 100%,50%,0%.")
    _refuse_fractions(parts, shown, "255,128,0 or 100%,50%,0%")
    red, green, blue = (_share(part, 255, shown) for part in parts)
    return _as_hex((red, green, blue))


def from_kelvin(kelvin: int) -> str:
    """The colour of a black body at full brightness, by Krystek's approximation in CIE 1960 UCS."""
    if not LEAST_KELVIN <= kelvin <= MOST_KELVIN:
        raise BadInput(
            f"A colour temperature runs from {LEAST_KELVIN}K to {MOST_KELVIN}K, so {kelvin}K is out of range."
        )
    u = (0.860117757 + 1.54118254e-4 * kelvin + 1.28641212e-7 * kelvin**2) / (
        1 + 8.42420235e-4 * kelvin + 7.08145163e-7 * kelvin**2
    )
    v = (0.317398726 + 4.22806245e-5 * kelvin + 4.20481691e-8 * kelvin**2) / (
        1 - 2.89741816e-5 * kelvin + 1.61456053e-7 * kelvin**2
    )
    x, y, z = 3 * u, 2 * v, 4 - u - 10 * v  # in proportion to CIE XYZ
    red, green, blue = (row[0] * x + row[1] * y + row[2] * z for row in XYZ_TO_SRGB)
    return to_hex(with_peak((red, green, blue), 1))


def _refuse_fractions(parts: Sequence[str], shown: str, example: str) -> None:
    """Some programs count to 1, and their brightest colour would be all but black here."""
    if not any(part.endswith("%") for part in parts) and 0 < max(map(float, parts)) <= 1:
        raise BadInput(f"{shown!r} is ambiguous: it may be on a scale of 0 to 1. Write it like {example}.")


def _share(part: str, full: int, shown: str) -> float:
    most, unit = (100, "%") if part.endswith("%") else (full, "")
    value = float(part.removesuffix("%"))
    if not 0 <= value <= most:
        raise BadInput(f"In {shown!r}, {part} is out of range: each part runs from 0 to {most}{unit}.")
    return value / most


def _as_hex(shares: Triple) -> str:
    return "#" + bytes(round(255 * share) for share in shares).hex()
