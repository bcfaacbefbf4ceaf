"""The physical side of a simulated device."""

from msgspec import Struct


class Fixture(Struct, frozen=True, forbid_unknown_fields=True):
    """Something in the case that lights up, and the zone that it is really wired to."""

    name: str
    zone: str
    leds: int
    order: str = "RGB"
    shape: str = "bar"
    keys: tuple[str, ...] = ()  # a keyboard's rows, with a dot for a gap
    box: tuple[float, float, float, float] = (0, 0, 0, 0)  # in the picture of the case
