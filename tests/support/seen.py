"""What an LED's three bytes look like, by colour maths that is not the app's."""

from coloraide import Color

from app.colour.led import Calibration, split_leds
from app.lighting.spread import Tone, spread


def shown(*colours, warmth=0, leds=24):
    tone = Tone(brightness=100, warmth=warmth, saturation=100, calibration=Calibration())
    return split_leds(spread(colours, leds, tone))


def colour_of(led):
    return Color("srgb-linear", [byte / 255 for byte in led])


def hue(led):
    return colour_of(led).convert("oklch")["hue"]


def white(led):
    return min(led) / max(led)


def angle(one, other):
    return abs((one - other + 180) % 360 - 180)
