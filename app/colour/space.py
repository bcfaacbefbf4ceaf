"""Conversions between "#rrggbb" as a screen shows it, linear light, and OKLab."""

from math import cbrt

Triple = tuple[float, float, float]
XYZ_TO_SRGB = ((3.2406, -1.5372, -0.4986), (-0.9689, 1.8758, 0.0415), (0.0557, -0.2040, 1.0570))


def decode(value: float) -> float:
    """One sRGB channel, 0 to 1, as linear light."""
    return value / 12.92 if value <= 0.04045 else float(((value + 0.055) / 1.055) ** 2.4)


def encode(light: float) -> float:
    """One channel of linear light, clipped to 0 to 1, as sRGB."""
    if light <= 0.0031308:
        return max(light, 0.0) * 12.92
    return 1.0 if light >= 1 else float(1.055 * light ** (1 / 2.4) - 0.055)


LINEAR = tuple(decode(byte / 255) for byte in range(256))


def to_light(colour: str) -> Triple:
    red, green, blue = bytes.fromhex(colour[1:])
    return LINEAR[red], LINEAR[green], LINEAR[blue]


def to_hex(light: Triple) -> str:
    return "#" + bytes(round(255 * encode(channel)) for channel in light).hex()


def to_oklab(light: Triple) -> Triple:
    red, green, blue = light
    long = cbrt(0.4122214708 * red + 0.5363325363 * green + 0.0514459929 * blue)
    medium = cbrt(0.2119034982 * red + 0.6806995451 * green + 0.1073969566 * blue)
    short = cbrt(0.0883024619 * red + 0.2817188376 * green + 0.6299787005 * blue)
    return (
        0.2104542553 * long + 0.7936177850 * medium - 0.0040720468 * short,
        1.9779984951 * long - 2.4285922050 * medium + 0.4505937099 * short,
        0.0259040371 * long + 0.7827717662 * medium - 0.8086757660 * short,
    )


def from_oklab(lab: Triple) -> Triple:
    """Linear light, with channels below the gamut clipped to zero."""
    lightness, a, b = lab
    long = (lightness + 0.3963377774 * a + 0.2158037573 * b) ** 3
    medium = (lightness - 0.1055613458 * a - 0.0638541728 * b) ** 3
    short = (lightness - 0.0894841775 * a - 1.2914855480 * b) ** 3
    return (
        max(0.0, 4.0767416621 * long - 3.3077115913 * medium + 0.2309699292 * short),
        max(0.0, -1.2684380046 * long + 2.6097574011 * medium - 0.3413193965 * short),
        max(0.0, -0.0041960863 * long - 0.7034186147 * medium + 1.7076147010 * short),
    )


def mix(start: Triple, end: Triple, share: float) -> Triple:
    return (
        start[0] + (end[0] - start[0]) * share,
        start[1] + (end[1] - start[1]) * share,
        start[2] + (end[2] - start[2]) * share,
    )


def with_peak(light: Triple, peak: float) -> Triple:
    """The same hue and saturation, scaled so that the strongest channel is `peak`. Black stays black."""
    scale = peak / (max(light) or 1)
    return light[0] * scale, light[1] * scale, light[2] * scale
