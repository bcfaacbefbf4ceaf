from itertools import combinations, pairwise
from statistics import fmean

import pytest
from coloraide import Color

from app.agent.phrases.painting import STEPS
from app.lighting.levels import Level
from app.storage.settings import NightSettings
from tests.support.seen import angle, colour_of, hue, shown, white

BIT, STEP, _ = STEPS[Level.WARMTH]
ORANGE = Color("#ff8000").convert("oklch")["hue"]
BOTH_WAYS = pytest.mark.parametrize(("sign", "goal"), [(1, ORANGE), (-1, ORANGE + 180)])
WHEEL = [
    Color("hsv", [degrees, saturation, 1]).convert("srgb").to_string(hex=True)
    for degrees in range(0, 360, 3)
    for saturation in (1, 0.6, 0.35)
]
PALETTES = [
    ("#00dcff", "#0040ff"),
    ("#00ffe0", "#0080ff", "#9000ff"),
    ("#00ffff", "#00c8ff"),
    ("#00ff00", "#00ffe0"),
    ("#9000ff", "#ff50b0"),
    ("#ff0000", "#00ff00", "#0000ff"),
    ("#80c8ff", "#c0a0ff", "#ff90c8"),
]


def led(colour, warmth=0):
    return shown(colour, warmth=warmth)[0]


@BOTH_WAYS
@pytest.mark.parametrize("size", [BIT, STEP])
def test_a_step_takes_every_hue_a_fifth_of_the_way_and_adds_no_white(sign, goal, size):
    for colour in WHEEL:
        before, after = led(colour), led(colour, sign * size)
        slack = 3 if size == BIT else 1  # degrees, for whole bytes
        if size == STEP or angle(hue(before), goal) < 150:
            assert angle(hue(after), goal) <= 0.8 * angle(hue(before), goal) + slack, colour
        else:
            assert angle(hue(after), goal) < angle(hue(before), goal), colour
        assert white(after) <= white(before), colour


@BOTH_WAYS
@pytest.mark.parametrize("palette", PALETTES)
def test_a_step_takes_a_palette_a_fifth_of_the_way_with_no_seam(palette, sign, goal):
    before, after = shown(*palette), shown(*palette, warmth=sign * STEP)
    was, now = (fmean(angle(hue(each), goal) for each in leds) for leds in (before, after))
    assert now <= 0.8 * was
    assert all(max(each) == 255 for each in after)


@pytest.mark.parametrize("palette", PALETTES)
def test_no_warmth_passes_through_white(palette):
    most = max(map(white, shown(*palette)))
    for warmth in range(-100, 101, 3):
        assert max(map(white, shown(*palette, warmth=warmth))) <= most + 0.1, warmth


@BOTH_WAYS
def test_three_steps_leave_nothing_of_the_other_side(sign, goal):
    for colour in (*WHEEL, "#ffffff", "#e0ecff", "#ffd0a0"):
        after = led(colour, 3 * sign * STEP)
        assert angle(hue(after), goal) < 40 and white(after) < 0.2, colour


def test_wholly_warm_colours_can_still_be_told_apart():
    leds = [led(colour, 3 * STEP) for colour in ("#ff0000", "#00ff00", "#0000ff", "#00ffe0")]
    assert all(colour_of(a).delta_e(colour_of(b), method="ok") > 0.02 for a, b in combinations(leds, 2))


def test_a_skys_blues_go_the_same_way_round():
    hues = [hue(led(colour, BIT)) for colour in ("#00dcff", "#00b4ff", "#0080ff", "#0000ff")]
    assert all(0 < later - earlier < 20 for earlier, later in pairwise(hues))


@pytest.mark.parametrize("colour", ["#ffffff", "#fefeff", "#fffffe", "#e0ecff"])
@pytest.mark.parametrize("warmth", [STEP, NightSettings().warmth])
def test_any_white_becomes_warm_white_and_not_pink(colour, warmth):
    assert colour_of(led(colour, warmth)).delta_e("#ffd0a0", method="ok") < 0.06
    assert 60 < hue(led(colour, warmth)) < 80


def test_night_hours_leave_no_colour_blue_or_green():
    assert all(
        red >= max(green, blue) for red, green, blue in (led(c, NightSettings().warmth) for c in WHEEL)
    )


def test_warmth_keeps_the_brightness_and_black():
    assert max(led("#004080", STEP)) == max(led("#004080"))
    assert led("#000000", STEP) == bytes(3)
