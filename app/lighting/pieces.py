"""A zone's parts, each at its place."""

from msgspec import Struct

from app.lighting.parts import stretches
from app.lighting.places import Matrix, Place, Point, points_of
from app.lighting.refs import Ref
from app.lighting.rig import ZoneFacts, ref_of


class Piece(Struct, frozen=True):
    """A part, a whole zone that has none, or the LEDs that are in no part."""

    ref: Ref
    place: Place
    guessed: bool
    first: int  # the LED that is at the start of its place
    leds: int
    backwards: bool = False

    @property
    def indexes(self) -> range:
        """Its LEDs in the zone's frame, from the start of its place."""
        step = -1 if self.backwards else 1
        return range(self.first, self.first + step * self.leds, step)


def pieces_of(ref: Ref, facts: ZoneFacts, guess: Place, leds: int) -> tuple[Piece, ...]:
    whole, pieces = facts.place or guess, []
    for stretch in stretches(facts.parts, leds):
        if (count := min(stretch.leds, leds - stretch.start)) <= 0:
            break
        own = stretch.part.place if stretch.part else None
        turned = bool(stretch.part and stretch.part.reverse)
        first = stretch.start + count - 1 if turned else stretch.start
        piece = Piece(
            ref=ref_of(ref, stretch.part),
            place=own or (whole if count == leds else whole.section(stretch.start, count, leds)),
            guessed=not (own or facts.place),
            first=leds - 1 - first if facts.reverse else first,
            leds=count,
            backwards=turned != facts.reverse,
        )
        pieces.append(piece)
    return tuple(pieces)


def points_in(pieces: tuple[Piece, ...], matrix: Matrix = ()) -> tuple[Point, ...]:
    """One for each LED of the zone, in the order of its frame."""
    by_led: dict[int, Point] = {}
    for piece in pieces:
        points = points_of(piece.place, piece.leds, matrix if len(pieces) == 1 else ())
        by_led.update(zip(piece.indexes, points, strict=True))
    return tuple(by_led[led] for led in range(len(by_led)))
