"""Where a zone's parts lie, and which new part is an old one under another name."""

from collections.abc import Sequence
from typing import NamedTuple

from app.lighting.rig import Part, ZoneFacts


class Stretch(NamedTuple):
    part: Part | None  # None for the LEDs that are in no part
    start: int  # counted from the end at which the zone's colours begin
    leds: int

    @property
    def end(self) -> int:
        return self.start + self.leds

    def on_the_wire(self, facts: ZoneFacts, total: int) -> slice:
        """Its bytes in a frame of this many LEDs."""
        first = total - self.end if facts.reverse else self.start
        return slice(max(first, 0) * 3, max(first + self.leds, 0) * 3)


def stretches(parts: Sequence[Part], total: int = 0) -> list[Stretch]:
    """A part may lie past `total`, if the zone has shrunk."""
    found, start = [], 0
    for part in parts:
        found.append(Stretch(part, start, part.leds))
        start += part.leds
    return [*found, Stretch(None, start, total - start)] if start < total else found


def renamed(old: Sequence[Part], new: Sequence[Part]) -> dict[str, str]:
    """Old keys to new ones: a name that has gone, with a name that has come in its place."""
    old_keys, new_keys = {part.key for part in old}, {part.key for part in new}
    if len(old) == len(new):
        pairs = list(zip(old, new, strict=True))
    else:
        by_start = {each.start: each.part for each in stretches(new)}
        pairs = [
            (each.part, now) for each in stretches(old) if each.part and (now := by_start.get(each.start))
        ]
    return {was.key: now.key for was, now in pairs if was.key not in new_keys and now.key not in old_keys}
