"""Finds a chain's real length from yes-or-no answers."""

from msgspec import Struct

LONGEST = 1024  # which takes at most 11 answers
FAN_PRESETS = {"Corsair LL, Lian Li SL": 16, "Cooler Master Halo": 24, "Corsair QL": 34}


class Count(Struct, frozen=True):
    """The length lies between `least` and `most`.

    Each question lights the LEDs from number `probe` on and asks whether anything is lit. Nobody has to
    count, and fans that a splitter mirrors count once.
    """

    least: int
    most: int

    @property
    def done(self) -> bool:
        return self.least == self.most

    @property
    def probe(self) -> int:
        return (self.least + self.most + 1) // 2

    @property
    def answers_left(self) -> int:
        return (self.most - self.least).bit_length()

    def after(self, anything_lit: bool) -> "Count":
        return Count(self.probe, self.most) if anything_lit else Count(self.least, self.probe - 1)


def channel_order(first: str, second: str) -> str:
    """From the colours, R, G or B, that the first and the second byte lit."""
    return first + second + next(channel for channel in "RGB" if channel not in (first, second))
