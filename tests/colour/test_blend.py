from itertools import combinations, pairwise

import pytest
from coloraide import Color

from tests.support.seen import angle, hue, shown, white

COLOURS = [
    Color("hsv", [degrees, saturation, 1]).convert("srgb").to_string(hex=True)
    for degrees in range(0, 360, 30)
    for saturation in (1, 0.5, 0.2)
]


def furthest_from_both_ends(leds):
    ends = hue(leds[0]), hue(leds[-1])
    return max(min(angle(hue(led), end) for end in ends) for led in leds if white(led) < 0.9)


def test_no_blend_strays_further_from_its_ends_than_red_to_blue_does():
    for pair in combinations(COLOURS, 2):
        assert furthest_from_both_ends(shown(*pair, leds=13)) < 67, pair


@pytest.mark.parametrize("pair", [("#0000ff", "#fffdd0"), ("#ffe8b0", "#0060ff")])
def test_blue_meets_cream_in_white_and_never_green(pair):
    leds = shown(*pair, leds=97)
    assert furthest_from_both_ends(leds) < 25
    assert all(max(led) == 255 for led in leds)
    assert all(abs(a - b) < 20 for one, other in pairwise(leds) for a, b in zip(one, other, strict=True))


def test_pure_opposites_meet_in_shadow_and_stay_pure():
    leds = shown("#0000ff", "#ffff00", leds=25)
    assert furthest_from_both_ends(leds) < 1
    assert all(white(led) == 0 for led in leds)
    assert 0 < max(leds[12]) < 64 < max(leds[9])


def test_red_to_blue_keeps_the_bytes_that_saved_scenes_have_shown():
    assert (
        b"".join(shown("#ff0000", "#0000ff", leds=7)).hex(" ", 3)
        == "ff0000 ff0005 ff0030 a400ff 0a00ff 0002ff 0000ff"
    )
