"""The physical side of a simulated device."""

from msgspec import Struct

from app.lighting.places import Matrix, Place


class Fixture(Struct, frozen=True, forbid_unknown_fields=True):
    """Something in the case that lights up, and the zone that it is really wired to."""

    name: str
    zone: str
    leds: int
    order: str = "RGB"
    place: Place | None = None
    kind: str = ""  # of its device
    matrix: Matrix = ()
