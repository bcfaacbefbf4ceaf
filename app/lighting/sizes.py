"""The sizes that a zone can be given."""

from msgspec import Struct

from app.lighting.device import Zone
from app.lighting.traits import Traits

UNCOUNTED_LEDS = 120  # longer than three of the densest fans; the LEDs that are not there cost nothing


class Sizes(Struct, frozen=True):
    least: int = 0
    most: int = 0
    refused: tuple[int, ...] = ()
    counts_fans: bool = False

    @property
    def resizable(self) -> bool:
        return self.least != self.most

    @property
    def unit(self) -> str:
        return "fans" if self.counts_fans else "LEDs"

    @property
    def uncounted(self) -> int:
        """A size that lights all of an ordinary chain."""
        return self.holding(UNCOUNTED_LEDS)

    def holding(self, length: int) -> int:
        """The size to give a chain of this length: the nearest that is safe, longer if possible."""
        length = max(self.least, min(length, self.most))
        candidates = (*range(length, min(length + len(self.refused), self.most) + 1), length - 1)
        return next(size for size in candidates if size not in self.refused)

    def objection(self, size: int) -> str:
        """Why this size must not be sent. Empty if it may."""
        if not self.resizable:
            return f"cannot be resized: its device says that it has {self.most} {self.unit}"
        if not self.least <= size <= self.most:
            return f"takes {self.least} to {self.most} {self.unit}"
        if size in self.refused:
            return f"would stop working at that size; give it {self.holding(size)}"
        return ""


def sizes_of(zone: Zone, traits: Traits) -> Sizes:
    if not traits.can_resize(zone):
        return Sizes(zone.size, zone.size, counts_fans=traits.size_counts_fans)
    most = min(zone.leds_max, traits.most_leds or zone.leds_max)
    return Sizes(zone.leds_min, most, traits.refused_sizes, traits.size_counts_fans)
