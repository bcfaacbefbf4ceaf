from itertools import combinations

import pytest
from coloraide import Color
from hypothesis import given, settings
from hypothesis import strategies as st

from app.colour.palette import palette_of
from app.colour.palette_wheel import MISSED, Wheel
from tests.support.seen import angle, shown, white

RED, BLUE, GREY, NAVY, ORANGE = (255, 0, 0), (0, 0, 255), (128, 128, 128), (10, 20, 60), (255, 128, 0)
byte = st.integers(0, 255)
swatch_lists = st.lists(st.tuples(st.integers(1, 5000), st.tuples(byte, byte, byte)), max_size=40)


def palette(*swatches):
    return palette_of(swatches, swatches).colours


def shares(*swatches):
    return palette_of(swatches, swatches).shares


def hue(colour):
    return Color(colour).convert("oklch")["hue"]


@pytest.mark.parametrize("rgb", [(0, 0, 0), (255, 255, 255), GREY, (9, 0, 2), (130, 128, 125)])
def test_no_hue_gives_white(rgb):
    assert palette((100, rgb)) == ("#ffffff",)


@pytest.mark.parametrize("rgb", [RED, BLUE, ORANGE, (0, 255, 0), (255, 0, 170)])
def test_a_bright_flat_colour_is_kept_exactly(rgb):
    assert palette((1, rgb)) == ("#" + bytes(rgb).hex(),)


@pytest.mark.parametrize("dim", ["#0a143c", "#5a3214", "#002800"])
def test_a_dim_colour_keeps_its_hue_at_full_brightness(dim):
    (colour,) = palette((1, tuple(bytes.fromhex(dim[1:]))))
    assert max(bytes.fromhex(colour[1:])) == 255
    assert hue(colour) == pytest.approx(hue(dim), abs=1)


def test_the_dominant_hue_comes_first():
    assert palette((70, RED), (30, BLUE)) == ("#ff0000", "#0000ff")
    assert palette((30, RED), (70, BLUE)) == ("#0000ff", "#ff0000")


def test_a_share_is_the_area_however_dim_and_grey_has_none():
    assert shares((85, NAVY), (15, ORANGE)) == (85, 15)
    assert shares((60, GREY), (30, RED), (10, BLUE)) == (75, 25)


def test_a_small_accent_gets_enough_to_be_seen():
    assert shares((99, NAVY), (1, ORANGE)) == (95, 5)


def test_shades_of_one_colour_are_one_colour():
    assert len(palette(*[(25, (0, green, 255)) for green in (215, 222, 229, 236)])) == 1


def test_a_pastel_becomes_vivid_and_keeps_its_hue():
    (colour,) = palette((1, (255, 200, 220)))
    assert white(shown(colour)[0]) < 0.2
    assert hue(colour) == pytest.approx(hue("#ffc8dc"), abs=1)


def test_dark_foliage_is_green_and_a_lemon_stays_yellow():
    red, green, _ = shown(*palette((1, (62, 76, 20))))[0]
    assert red < green / 2
    assert palette((1, (255, 255, 0))) == ("#ffff00",)


def test_a_small_accent_is_kept():
    assert palette((995, GREY), (5, RED)) == ("#ff0000",)
    assert palette((995, NAVY), (5, ORANGE))[1:] == ("#ff8000",)


def test_a_speck_is_not_an_accent():
    assert palette((9999, GREY), (1, RED)) == ("#ffffff",)


def test_an_edge_is_dropped_but_a_purple_of_its_own_is_not():
    assert len(palette((49, RED), (49, BLUE), (2, (128, 0, 128)))) == 2
    assert "#ff00ff" in palette((49, RED), (49, BLUE), (2, (255, 0, 255)))
    assert "#ff00ff" in palette((40, RED), (40, BLUE), (20, (128, 0, 128)))


def test_grain_that_cancels_out_has_no_vote():
    grain = [(330, (40, 8, 8)), (330, (8, 40, 8)), (330, (8, 8, 40))]
    assert palette_of(grain, [(1, (19, 19, 19))]).colours == ("#ffffff",)
    assert len(palette_of(grain, grain).colours) == 3


@settings(deadline=None, database=None)
@given(swatch_lists)
def test_any_palette_is_short_bright_distinct_and_blind_to_order(swatches):
    colours = palette(*swatches)
    assert 1 <= len(colours) <= 4
    assert all(max(bytes.fromhex(colour[1:])) == 255 for colour in colours)
    assert all(angle(hue(a), hue(b)) > 14 for a, b in combinations(colours, 2))
    assert colours == ("#ffffff",) or all(white(shown(colour)[0]) < 0.25 for colour in colours)
    parts = shares(*swatches)
    assert (len(parts), sum(parts)) == (len(colours), 100)
    assert list(parts) == sorted(parts, reverse=True) and parts[-1] >= 5
    assert palette(*reversed(swatches)) == colours


@settings(deadline=None, database=None)
@given(
    st.lists(st.tuples(st.integers(0, 359), st.integers(1, 9)), min_size=1),
    st.lists(st.integers(0, 359), max_size=4),
)
def test_the_wheel_agrees_with_visiting_every_hue(weights, chosen):
    def cost(hues):
        angles = [min((abs((h - at + 180) % 360 - 180) for h in hues), default=180) for at, _ in weights]
        return sum(w * (a + max(0, a - MISSED)) for a, (_, w) in zip(angles, weights, strict=True))

    gains = Wheel(weights).gains(chosen)
    assert sorted(hue for _, hue in gains) == sorted(hue for hue, _ in weights)
    for gain, candidate in gains:
        assert gain == pytest.approx(cost(chosen) - cost([*chosen, candidate]))
