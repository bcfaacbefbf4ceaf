import pytest

from app.colour.led import split_leds
from app.errors import BadInput
from app.hardware.simulator.catalogue import build
from app.lighting.keys import keys_named
from app.lighting.styles import Across
from tests.support.product import RED, apply, light, serving, simulated

MODIFIERS = ["left shift", "right shift", "left control", "right control"]
OFFERED = [*"123-a", "f1", "f2", "f3", *MODIFIERS, "space", "left arrow"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Left Shift space", ["left shift", "space"]),
        ("left ctrl", ["left control"]),
        ("left-shift left", ["left shift", "left arrow"]),
        ("f1-f2 2-3 -", ["f1", "f2", "2", "3", "-"]),
    ],
)
def test_keys_as_people_type_them(typed, meant):
    assert keys_named([typed], OFFERED) == meant


@pytest.mark.parametrize("typed", ["", "f3-f1", "a spcae"])
def test_a_name_that_means_no_key_is_refused(typed):
    with pytest.raises(BadInput):
        keys_named([typed], OFFERED)


async def test_keys_outlast_a_new_direction_but_not_new_colours():
    keyboard = build("g810")
    async with simulated([keyboard]) as simulator, serving(simulator) as service:
        await apply(service, "green", "blue", zone="keyboard")
        await apply(service, "red", zone="keyboard", keys=("wasd",))
        await apply(service, zone="keyboard", across=Across.LEFT)
        assert split_leds(light(keyboard)).count(RED) == 4
        await apply(service, "blue", "green", zone="keyboard", across=Across.UP)
        assert RED not in split_leds(light(keyboard))
