"""A first place for each zone, from its device's kind, its names and its number of LEDs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from app.lighting.counting import FAN_PRESETS
from app.lighting.places import MOST_FANS, SIDE, Place
from app.lighting.refs import Ref
from app.lighting.rig import Rig, ZoneFacts
from app.lighting.select import words_in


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
    MAT = auto()
    DESK = auto()


FRONT, TOP = Place((86, 19), (86, 70), fans=3), Place((25, 11.5), (73, 11.5), fans=3)
REAR, FLOOR = Place((15.5, 23), (15.5, 38), fans=1), Place((29, 65.5), (68, 65.5), fans=3)
CORNERS = (Place((15.5, 4), (15.5, 19), fans=1), Place((86, 3.5), (86, 18.5), fans=1))
SIDES = {
    "bottom": Place((10, 73.4), (93, 73.4)),
    "top": Place((10, 2.2), (93, 2.2)),
    "front": Place((96.2, 5), (96.2, 71)),
    "rear": Place((6.6, 5), (6.6, 71)),
}
# Each kind of thing takes its places in turn. A place for fans is a bay, which short chains share.
PLACES = {
    Spot.FANS: (FRONT, TOP, FLOOR, REAR, *CORNERS, Place((15.5, 58), (15.5, 72), fans=1)),
    Spot.STRIP: tuple(SIDES.values()),
    Spot.RAM: tuple(Place((x, 25), (x, 45)) for x in (54, 57.5, 61, 64.5, 68, 71.5, 50.5, 47.5)),
    Spot.GPU: tuple(Place((17, y), (58, y)) for y in (51.5, 55.5, 53.5)),
    Spot.PUMP: (Place((38, 26), (38, 44), fans=1), Place((38, 29), (38, 41), fans=1)),
    Spot.PUMP_LOGO: (Place((36, 35), (40, 35)),),
    Spot.BOARD: (
        Place((25.8, 25), (25.8, 43)),
        Place((64, 52), (72, 52)),
        Place((75.3, 24), (75.3, 56)),
        Place((29, 47), (45, 47)),
        Place((31, 22.8), (45, 22.8)),
        Place((64, 56), (72, 56)),
    ),
    Spot.KEYBOARD: (Place((16, 82), (72, 97)),),
    Spot.MOUSE: (Place((84, 90), (84, 93)), Place((84, 84.5), (84, 86.5))),
    Spot.MAT: (Place((78, 99), (92, 99)),),
    Spot.DESK: (*(Place((x, 84), (x, 96)) for x in (7, 96, 3, 99)), Place((16, 78), (92, 78))),
}
BY_KIND = {
    "ram": Spot.RAM,
    "gpu": Spot.GPU,
    "motherboard": Spot.BOARD,
    "storage": Spot.BOARD,
    "strip": Spot.STRIP,
    "case": Spot.STRIP,
    "mouse": Spot.MOUSE,
    "mousemat": Spot.MAT,
}
TYPED_ON = {"keyboard", "keypad", "laptop"}
INSIDE = {*BY_KIND, "cooler"} - {"mouse", "mousemat"}
BAYS = {"front": FRONT, "top": TOP, "radiator": TOP, "rear": REAR, "back": REAR, "bottom": FLOOR}
NAMED_SIDES = SIDES | {"back": SIDES["rear"]}
FEWEST_ON_A_FAN = 8  # a hub's channel with fewer has one LED for each fan
ASIDE = 2  # how far things step aside each time that their places run out


class _Chain(NamedTuple):
    ref: Ref
    fans: int
    bay: Place | None  # that its name gives
    empty: bool


class _Strip(NamedTuple):
    ref: Ref
    side: Place | None  # that its name gives
    empty: bool


def guess_places(rig: Rig, shapes: Mapping[Ref, Shape]) -> dict[Ref, Place]:
    """In the rig's order, so that a new device moves nothing else. An empty zone takes up no room."""
    taken: Counter[Spot] = Counter()
    places, chains, strips = {}, [], []
    for ref in rig.refs():
        device, facts, shape = rig.devices[ref.device], rig.facts(ref), shapes.get(ref, Shape())
        words = words_in(f"{facts.name or ref.zone} {facts.group}")
        spot = _spot(device.openrgb.kind, words, facts, shape)
        if spot is Spot.FANS:
            bay = next((BAYS[word] for word in BAYS if word in words), None)
            chains.append(_Chain(ref, _likely_fans(facts, shape), bay, empty=not shape.leds))
            continue
        if spot is Spot.STRIP:
            side = next((NAMED_SIDES[word] for word in NAMED_SIDES if word in words), None)
            strips.append(_Strip(ref, side, empty=not shape.leds))
            continue
        laps, turn = divmod(taken[spot], len(PLACES[spot]))
        places[ref] = _stepped_aside(PLACES[spot][turn], laps * ASIDE)
        if shape.leds:
            taken[spot] += 1
    return places | _in_bays(chains) | _along_sides(strips)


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
    # OpenRGB calls some coolers strips.
    if kind == "cooler" or (kind == "strip" and words & {"pump", "ring", "logo"}):
        return Spot.PUMP if shape.leds > 2 else Spot.PUMP_LOGO
    return Spot.FANS if shape.ring and kind not in ("ram", "gpu") else BY_KIND[kind]


def _fans_on(facts: ZoneFacts, shape: Shape) -> int:
    """0 where the LEDs do not divide into fans of a common size."""
    if len(facts.parts) > 1 and len({part.leds for part in facts.parts}) == 1:
        return len(facts.parts)
    if facts.uncounted:
        return 0
    return next((shape.leds // each for each in FAN_PRESETS.values() if shape.leds % each == 0), 0)


def _likely_fans(facts: ZoneFacts, shape: Shape) -> int:
    if shape.header and shape.leds < FEWEST_ON_A_FAN:
        return max(1, shape.leds)
    if facts.uncounted:
        return FRONT.fans
    fans = _fans_on(facts, shape) or round(shape.leds / min(FAN_PRESETS.values()))
    return max(1, min(fans, MOST_FANS))


def _in_bays(chains: Sequence[_Chain]) -> dict[Ref, Place]:
    """Chains whose names give a bay go first. One that is too long for its room gets smaller fans."""
    free = {bay: bay.fans for bay in PLACES[Spot.FANS]}
    places = {}
    for chain in sorted(chains, key=lambda chain: chain.bay is None):
        if not any(free.values()):
            free = {bay: bay.fans for bay in free}
        fitting = next(
            (bay for bay, room in free.items() if room >= chain.fans), max(free, key=free.__getitem__)
        )
        bay = chain.bay if chain.bay and free[chain.bay] else fitting
        first, room = bay.fans - free[bay], min(chain.fans, free[bay])
        places[chain.ref] = Place(bay.at(first / bay.fans), bay.at((first + room) / bay.fans), chain.fans)
        if not chain.empty:
            free[bay] -= room
    return places


def _along_sides(strips: Sequence[_Strip]) -> dict[Ref, Place]:
    """Strips whose names give a side go first, and the others take the emptiest."""
    taken = dict.fromkeys(PLACES[Spot.STRIP], 0)
    places = {}
    for strip in sorted(strips, key=lambda strip: strip.side is None):
        side = strip.side or min(taken, key=taken.__getitem__)
        places[strip.ref] = _stepped_aside(side, taken[side] * ASIDE)
        if not strip.empty:
            taken[side] += 1
    return places


def _stepped_aside(place: Place, distance: float) -> Place:
    """Across its own length, toward the middle of the picture."""
    axis = 0 if place.start[0] == place.end[0] else 1
    step = distance % (SIDE / 2) * (1 if place.start[axis] < SIDE / 2 else -1)
    start, end = ((x + step, y) if axis == 0 else (x, y + step) for x, y in (place.start, place.end))
    return replace(place, start=start, end=end)
