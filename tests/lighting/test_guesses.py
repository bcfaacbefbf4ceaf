"""Guessed places leave each light of a real rig in view."""

from itertools import combinations, permutations
from math import dist

import pytest

from app.lighting.guesses import FRONT, Shape, guess_places
from app.lighting.places import points_of
from app.lighting.refs import Ref
from app.lighting.rig import DeviceFacts, Identity, Rig


def guessed(**kinds):
    """Each kind of device has its zones' shapes by name."""
    devices = {kind: DeviceFacts(Identity(kind, kind, zones=tuple(zones))) for kind, zones in kinds.items()}
    shapes = {Ref(kind, name): shape for kind, zones in kinds.items() for name, shape in zones.items()}
    return {ref.zone: place for ref, place in guess_places(Rig(devices=devices), shapes).items()}


def headers(**leds):
    return {name: Shape(count, header=True) for name, count in leds.items()}


@pytest.mark.parametrize(
    "chains",
    [
        headers(a=48, b=48, c=48, d=16),
        headers(a=48, front=48, top=32, rear=16),
        headers(**dict.fromkeys("abcdefghijkl", 16)),
        headers(a=0, b=0, c=3, d=3, e=4, f=1),
    ],
)
def test_nothing_overlaps(chains):
    places = guessed(
        cooler=chains,
        motherboard={f"board {n}": Shape(4) for n in range(6)},
        ram={f"stick {n}": Shape(8) for n in range(4)},
        strip={"Ring": Shape(8), "Logo": Shape(1), **headers(one=30, two=30, three=30, four=30, five=30)},
        gpu={"card": Shape(9)},
    )
    lit = [name for name in places if name != "five" and (name not in chains or chains[name].leds)]
    for first, second in combinations(lit, 2):
        ours, theirs = points_of(places[first], 60), points_of(places[second], 60)
        assert min(dist(a, b) for a in ours for b in theirs) > 1.5, (first, second)
    assert places["five"] != places["one"]


def test_a_name_wins_its_bay_and_an_empty_header_takes_none():
    assert guessed(cooler=headers(a=48, front=48))["front"] == FRONT
    assert guessed(cooler=headers(a=0, b=48))["b"] == FRONT


def test_any_number_of_zones_stays_in_the_picture():
    many = {f"zone {n}": Shape(16) for n in range(200)}
    for kind in ("strip", "keyboard", "mouse", "light", "ram", "cooler"):
        for place in guessed(**{kind: many}).values():
            assert all(0 <= coordinate <= 100 for coordinate in (*place.start, *place.end))


@pytest.mark.parametrize("names", list(permutations(["Top strip", "Front strip", "Rear strip", "Shelf"])))
def test_a_strip_lies_along_the_side_that_its_name_gives(names):
    places = guessed(strip={name: Shape(30, header=True) for name in names})
    middles = {name: place.at(0.5) for name, place in places.items()}
    assert middles["Top strip"][1] < 10 and middles["Shelf"][1] > 70
    assert middles["Rear strip"][0] < 10 and middles["Front strip"][0] > 90


def test_two_strips_on_one_side_lie_next_to_each_other():
    one, other = guessed(strip={"Top 1": Shape(30), "Top 2": Shape(30)}).values()
    assert one.start[1] < other.start[1] < 10
