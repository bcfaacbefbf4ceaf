"""Between linear light and the three bytes that one LED is sent."""

from functools import lru_cache

from msgspec import Struct

from app.colour.space import Triple, decode, encode, from_oklab, mix, to_hex, to_oklab, with_peak

SRGB_GAMMA = 2.2
ORDERS = ("RGB", "RBG", "GRB", "GBR", "BRG", "BGR")
DARK = bytes(3)
# Below this many steps, a colour's weaker channels round away and it changes hue.
LEAST_DUTY = 6


class Calibration(Struct, frozen=True):
    gamma: float = SRGB_GAMMA
    white: str = "#ffffff"
    order: str = "RGB"


def to_duty(light: Triple, calibration: Calibration) -> bytes:
    if calibration.gamma != SRGB_GAMMA:
        light = (
            encode(light[0]) ** calibration.gamma,
            encode(light[1]) ** calibration.gamma,
            encode(light[2]) ** calibration.gamma,
        )
    white = bytes.fromhex(calibration.white[1:])
    duty = (light[0] * white[0], light[1] * white[1], light[2] * white[2])
    if 0 < max(duty) < LEAST_DUTY:
        duty = with_peak(duty, LEAST_DUTY)
    return bytes([min(255, round(duty["RGB".index(channel)])) for channel in calibration.order])


def from_duty(duty: bytes, calibration: Calibration) -> Triple:
    """The light that these bytes give on an LED with this calibration."""
    white = bytes.fromhex(calibration.white[1:])
    red, green, blue = (
        min(1.0, duty[calibration.order.index(channel)] / (full or 1))
        for channel, full in zip("RGB", white, strict=True)
    )
    if calibration.gamma == SRGB_GAMMA:
        return red, green, blue
    power = 1 / calibration.gamma
    return decode(red**power), decode(green**power), decode(blue**power)


@lru_cache(maxsize=4096)
def as_seen(duty: bytes, calibration: Calibration) -> str:
    """The screen colour that looks like this LED."""
    return to_hex(from_duty(duty, calibration))


def split_leds(frame: bytes) -> list[bytes]:
    return [frame[start : start + 3] for start in range(0, len(frame), 3)]


def cross_fade(start: bytes, end: bytes, share: float, calibration: Calibration) -> bytes:
    """The frame part of the way from one to another, blended in OKLab."""
    pairs = list(zip(split_leds(start), split_leds(end), strict=True))
    blended = {
        (old, new): to_duty(
            from_oklab(mix(_lab(old, calibration), _lab(new, calibration), share)), calibration
        )
        for old, new in set(pairs)
        if old != new
    }
    return b"".join([blended.get(pair, pair[1]) for pair in pairs])


@lru_cache(maxsize=1024)
def _lab(duty: bytes, calibration: Calibration) -> Triple:
    return to_oklab(from_duty(duty, calibration))
