import shlex

import pytest
from coloraide import Color
from hypothesis import given
from hypothesis import strategies as st

from app.colour.names import all_names, led_colour
from app.colour.typed import parse_colour, parse_colours, parse_white
from app.errors import BadInput


@pytest.mark.parametrize(
    "typed",
    [
        *("255,0,0", "255, 0, 0", "255 , 0 , 0", "255 0 0", "255 000 000", "(255, 0, 0)", "[255,0,0]"),
        *("100%,0%,0%", "RGB(255, 0, 0)", "rgb (255 0 0)", "rgb(100% 0% 0%)", "hsl(360deg 100% 50%)"),
        *("hsl(0, 100, 50)", "hsv(0, 100%, 100%)", "0xFF0000", "#f00", "f00", "Red,"),
    ],
)
def test_red_whole_or_split_by_a_shell(typed):
    assert parse_colours([typed]) == parse_colours(typed.split()) == ("#ff0000",)


@pytest.mark.parametrize(
    ("line", "colours"),
    [
        ("red blue", "ff0000 0000ff"),
        ("'red blue'", "ff0000 0000ff"),
        ("ff0000,008000,112233", "ff0000 008000 112233"),
        ("255,0,0 0,0,255", "ff0000 0000ff"),
        ("255, 0, 0 0, 0, 255", "ff0000 0000ff"),
        ("255 0 0 0 0 255", "ff0000 0000ff"),
        ("255 0 0, 0 0 255", "ff0000 0000ff"),
        ("rgb(255,0,0),rgb(0,0,255)", "ff0000 0000ff"),
        ("f00 000 080", "ff0000 000000 008800"),
        ("orange red", "ff8000 ff0000"),
        ("'orange red'", "ff4500"),
        ("navy blue", "0000ff 0000ff"),
        ("olive drab red", "c2ff46 ff0000"),
        ("red light sky blue warm white", "ff0000 87cefa ffd0a0"),
    ],
)
def test_several_colours(line, colours):
    assert parse_colours(shlex.split(line)) == tuple(f"#{colour}" for colour in colours.split())


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("255", "ambiguous"),
        ("red 128", "ambiguous"),
        ("255,0", "ambiguous"),
        ("255,,0,0", "ambiguous"),
        ("255,0 0", "ambiguous"),
        ("2700", "2700K"),
        ("1,0,0", "0 to 1"),
        ("rgb(1.0, 0.5, 0)", "0 to 1"),
        ("hsl(0, 1, 0.5)", "0 to 1"),
        ("256 256 256", "out of range"),
        ("-1,0,0", "out of range"),
        ("rgb(120%, 0%, 0%)", "out of range"),
        ("hsl(400, 100%, 50%)", "out of range"),
        ("300K", "out of range"),
        ("255,50%,0", "mixes"),
        ("#ff000080", "alpha"),
        ("#f008", "alpha"),
        ("rgba(255, 0, 0, 0.5)", "alpha"),
        ("rgb(255 0 0 / 50%)", "alpha"),
        ("0xf00", "six digits"),
        ("rgb(255, 0, 0", "brackets"),
        ("oklch(0.7 0.2 30)", "notation"),
        ("dark mauve", "'dark mauve'"),
        ("red,blue", "2 colours"),
    ],
)
def test_what_is_unclear_is_refused(typed, cause):
    with pytest.raises(BadInput, match=cause):
        parse_colour(typed)


@pytest.mark.parametrize("kelvin", [2000, 2700, 4000, 6500, 10000])
def test_a_temperature_agrees_with_a_reference(kelvin):
    assert Color(parse_colour(f"{kelvin}K")).delta_e(Color.blackbody("srgb", kelvin), method="ok") < 0.01


def test_a_name_is_dim_only_if_it_says_so():
    for name in all_names():
        assert parse_colour(name) == led_colour(name)
        if not any(word in name for word in ("dark", "gray", "grey", "black")):
            assert max(bytes.fromhex(parse_colour(name)[1:])) >= 0xBC, name


@pytest.mark.parametrize("typed", ["warm white", "2700K"])
def test_a_white_balance_is_not_a_look(typed):
    with pytest.raises(BadInput, match="bytes"):
        parse_white(typed)


@given(st.lists(st.sampled_from([*"0159,.%()[]#/- k²;", "255", "rgb", "hsl", "red", "light", "0x"])))
def test_any_text_is_a_colour_or_a_refusal(pieces):
    try:
        colours = parse_colours(["".join(pieces)])
    except BadInput:
        return
    assert all(len(bytes.fromhex(colour[1:])) == 3 for colour in colours)
