"""The whole PC as one surface to draw on. It does not change when a device is merely absent."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from msgspec.structs import replace

from app.lighting.device import Zone
from app.lighting.guesses import Shape, guess_places
from app.lighting.pieces import Piece, pieces_of
from app.lighting.places import Place, points_of
from app.lighting.refs import Ref
from app.lighting.rig import Rig
from app.lighting.styles import Across, Band

NARROWEST = 0.5


def shape_of(zone: Zone) -> Shape:
    return Shape(zone.slots, ring=zone.ring, header=zone.resizable, keys=zone.keys)


class Stage:
    def __init__(self, rig: Rig, seen: Mapping[str, Shape]) -> None:
        """`seen` is by zone id."""
        self.rig, self.seen = rig, seen
        self._pieces: dict[tuple[Ref, int], tuple[Piece, ...]] = {}
        self._whole_bands: dict[Across, Band | None] = {}

    def shape(self, ref: Ref) -> Shape:
        shape, declared = self.seen.get(ref.zone_id, Shape()), self.rig.facts(ref).leds
        return shape if declared is None else replace(shape, leds=declared)

    def pieces(self, zone: Ref, leds: int) -> tuple[Piece, ...]:
        if (pieces := self._pieces.get((zone, leds))) is None:
            pieces = self._pieces[zone, leds] = pieces_of(
                zone, self.rig.facts(zone), self._guesses[zone], leds
            )
        return pieces

    def whole_band(self, across: Across) -> Band | None:
        if across not in self._whole_bands:
            rig = self.rig
            lit = (ref for ref in rig.refs() if not (rig.devices[ref.device].ignore or rig.facts(ref).ignore))
            self._whole_bands[across] = self.band(across, lit)
        return self._whole_bands[across]

    def band(self, across: Across, refs: Iterable[Ref]) -> Band | None:
        """Over these zones and parts. None where each should have the whole blend, as they lie abreast."""
        if across is Across.ZONES:
            return None
        pieces = (
            piece
            for ref in refs
            for piece in self.pieces(ref.whole, self.shape(ref).leds)
            if not ref.part or piece.ref == ref
        )
        distances = [
            across.distance(point)
            for place, leds in {(piece.place, piece.leds) for piece in pieces}
            for point in points_of(place, leds if place.fans else min(leds, 2))
        ]
        if not distances or max(distances) - min(distances) < NARROWEST:
            return None
        return Band(across, round(min(distances), 2), round(max(distances), 2))

    @cached_property
    def _guesses(self) -> dict[Ref, Place]:
        return guess_places(self.rig, {ref: self.shape(ref) for ref in self.rig.refs()})
