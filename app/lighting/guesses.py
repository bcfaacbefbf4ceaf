"""A first place for each zone, from its device's kind, its names and its number of LEDs."""

import re
from collections import Counter
from collections.abc import Mapping
from enum import Enum, auto

from msgspec import Struct
from msgspec.structs import replace

from app.lighting.counting import FAN_PRESETS
from app.lighting.places import Place
from app.lighting.refs import Ref
from app.lighting.rig import Rig, ZoneFacts


class Shape(Struct, frozen=True, omit_defaults=True):
    """A zone as OpenRGB last listed it."""

    leds: int = 0
    ring: bool = False
    header: bool = False  # something can be plugged into it
    keys: tuple[str, ...] = ()


class Spot(Enum):
    FANS = auto()
    STRIP = auto()
    RAM = auto()
    GPU = auto()
    PUMP = auto()
    PUMP_LOGO = auto()
    BOARD = auto()
    KEYBOARD = auto()
    MOUSE = auto()
    DESK = auto()


FRONT, TOP = Place((86, 19), (86, 70), fans=3), Place((24, 11), (72, 11), fans=3)
REAR, FLOOR = Place((14, 22), (14, 38), fans=1), Place((24, 65), (66, 65), fans=3)
# Each kind of thing takes its places in turn.
PLACES = {
    Spot.FANS: (FRONT, TOP, REAR, FLOOR),
    Spot.STRIP: (
        Place((10, 73), (94, 73)),
        Place((10, 2.5), (94, 2.5)),
        Place((96, 5), (96, 71)),
        Place((7, 5), (7, 71)),
    ),
    Spot.RAM: tuple(Place((x, 25), (x, 46)) for x in (53, 57, 61, 65, 69, 73, 49, 27)),
    Spot.GPU: tuple(Place((18, y), (60, y)) for y in (52, 54.5, 57)),
    Spot.PUMP: (Place((38, 26), (38, 44), fans=1), Place((38, 29), (38, 41), fans=1)),
    Spot.PUMP_LOGO: (Place((35, 35), (41, 35)),),
    Spot.BOARD: (
        Place((25, 25), (25, 44)),
        Place((64, 52), (72, 52)),
        Place((76, 24), (76, 56)),
        Place((28, 48.5), (46, 48.5)),
        Place((28, 22), (46, 22)),
    ),
    Spot.KEYBOARD: (Place((14, 81), (74, 97)),),
    Spot.MOUSE: (Place((86, 88), (86, 95)), Place((86, 82), (86, 85)), Place((91, 84), (91, 95))),
    Spot.DESK: (Place((14, 78), (94, 78)), Place((4, 80), (4, 97)), Place((14, 99), (94, 99))),
}
BY_KIND = {
    "ram": Spot.RAM,
    "gpu": Spot.GPU,
    "motherboard": Spot.BOARD,
    "storage": Spot.BOARD,
    "strip": Spot.STRIP,
    "case": Spot.STRIP,
    "mouse": Spot.MOUSE,
}
TYPED_ON = {"keyboard", "keypad", "laptop"}
INSIDE = {*BY_KIND, "cooler"} - {"mouse"}
BAYS = {"front": FRONT, "top": TOP, "radiator": TOP, "rear": REAR, "back": REAR, "bottom": FLOOR}


def guess_places(rig: Rig, shapes: Mapping[Ref, Shape]) -> dict[Ref, Place]:
    """In the rig's order, so that a new device moves nothing else."""
    taken: Counter[Spot] = Counter()
    places = {}
    for ref in rig.refs():
        device, facts, shape = rig.devices[ref.device], rig.facts(ref), shapes.get(ref, Shape())
        words = set(re.findall(r"[a-z]+", f"{facts.name or ref.zone} {facts.group}".casefold()))
        spot = _spot(device.openrgb.kind, words, facts, shape)
        place = PLACES[spot][taken[spot] % len(PLACES[spot])]
        if spot is Spot.FANS:
            place = _holding(next((BAYS[word] for word in BAYS if word in words), place), facts, shape)
        taken[spot] += 1
        places[ref] = place
    return places


def _spot(kind: str, words: set[str], facts: ZoneFacts, shape: Shape) -> Spot:
    if kind in TYPED_ON and (shape.keys or "keyboard" in words):
        return Spot.KEYBOARD
    if kind not in INSIDE:
        return BY_KIND.get(kind, Spot.DESK)
    if words & {"strip", "strips"}:
        return Spot.STRIP
    if words & {"fan", "fans", "radiator"}:
        return Spot.FANS
    if shape.header and kind not in ("ram", "gpu"):
        return Spot.FANS if kind == "cooler" or _fans_on(facts, shape) else Spot.STRIP
    if kind == "cooler":
        return Spot.PUMP if shape.leds > 2 else Spot.PUMP_LOGO
    return Spot.FANS if shape.ring and kind not in ("ram", "gpu") else BY_KIND[kind]


def _fans_on(facts: ZoneFacts, shape: Shape) -> int:
    """0 where the LEDs do not divide into fans of a common size."""
    if len(facts.parts) > 1 and len({part.leds for part in facts.parts}) == 1:
        return len(facts.parts)
    if facts.uncounted:
        return 0
    return next((shape.leds // each for each in FAN_PRESETS.values() if shape.leds % each == 0), 0)


def _holding(bay: Place, facts: ZoneFacts, shape: Shape) -> Place:
    """The bay, cut down or shared out for as many fans as there seem to be."""
    fans = _fans_on(facts, shape) or round(shape.leds / min(FAN_PRESETS.values()))
    fans = max(1, min(fans, 2 * bay.fans))
    return replace(bay, end=bay.at(min(1, fans / bay.fans)), fans=fans)
