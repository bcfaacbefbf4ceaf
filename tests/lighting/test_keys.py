import pytest

from app.errors import BadInput
from app.lighting.keys import keys_named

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
