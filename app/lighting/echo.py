"""How faithfully a server's readback follows what it is sent. Not every SDK server is OpenRGB."""

from enum import StrEnum

from app.colour.led import split_leds

ROUNDING_STEPS = 36  # what a server that keeps three bits a channel can lose


class Echo(StrEnum):
    UNPROVEN = "unproven"  # no write has yet been seen to change it
    EXACT = "exact"
    ROUNDED = "rounded"
    CONSTANT = "constant"

    @property
    def inexact(self) -> bool:
        return self in (Echo.ROUNDED, Echo.CONSTANT)

    def may_be_constant(self, reported: bytes) -> bool:
        """The servers that have no memory report all black or all white."""
        return self is Echo.UNPROVEN and set(reported) in ({0}, {255})

    def could_be(self, reported: bytes, sent: bytes) -> bool:
        """Whether such a server might report these colours after it was sent those."""
        return reported == sent or self is Echo.CONSTANT or (self is Echo.ROUNDED and _near(reported, sent))

    def after_write(self, before: bytes, sent: bytes, after: bytes) -> "Echo":
        """What is known once readback has had its time to follow a write."""
        never_moved = self in (Echo.UNPROVEN, Echo.CONSTANT)
        if never_moved and after == before:
            return self if after == sent else Echo.CONSTANT
        if after != sent and _near(after, sent):
            return Echo.ROUNDED
        return Echo.EXACT if never_moved or before != after == sent else self


def _near(reported: bytes, sent: bytes) -> bool:
    if len(reported) != len(sent):
        return False
    pairs = set(zip(split_leds(reported), split_leds(sent), strict=True))
    return all(_within(theirs, ours) or _within(theirs, _at_full_brightness(ours)) for theirs, ours in pairs)


def _within(one: bytes, other: bytes) -> bool:
    return all(abs(first - second) <= ROUNDING_STEPS for first, second in zip(one, other, strict=True))


def _at_full_brightness(led: bytes) -> bytes:
    """ColorHoster keeps hue and saturation, and by default no value."""
    peak = max(led)
    return bytes(round(channel * 255 / peak) if peak else 255 for channel in led)
