import pytest
from coloraide import Color
from hypothesis import given
from hypothesis import strategies as st

from app.colour.adjust import saturate
from app.colour.led import ORDERS, Calibration, as_seen, cross_fade, split_leds, to_duty
from app.colour.space import from_oklab, to_hex, to_light, to_oklab
from app.colour.typed import parse_colour
from app.errors import BadInput
from app.lighting.counting import Count, channel_order
from app.lighting.spread import Tone, duty_of, spread

colours = st.binary(min_size=3, max_size=3).map(lambda rgb: f"#{rgb.hex()}")
PLAIN = Tone(100, 0, 100, Calibration())


@pytest.mark.parametrize("typed", ["ff8800", "#FF8800", " #f80 ", "F80"])
def test_hex_as_people_type_it(typed):
    assert parse_colour(typed) == "#ff8800"


@pytest.mark.parametrize("typed", ["SkyBlue", "sky blue", "SKY-BLUE"])
def test_names_as_people_type_them(typed):
    assert parse_colour(typed) == "#87ceeb"


def test_an_unknown_colour_names_the_nearest():
    with pytest.raises(BadInput, match=r"'ornge'.*orange"):
        parse_colour("ornge")


@given(colours)
def test_oklab_agrees_with_a_reference_and_comes_back(colour):
    lab = to_oklab(to_light(colour))
    assert lab == pytest.approx(Color(colour).convert("oklab").coords(), abs=2e-4)
    assert to_hex(from_oklab(lab)) == colour


def test_screen_orange_becomes_led_duty():
    assert duty_of("#ff8000", PLAIN) == bytes((255, 55, 0))
    assert to_duty(to_light("#ff8000"), Calibration(gamma=1)) == bytes((255, 128, 0))
    assert to_duty(to_light("#ffffff"), Calibration(white="#ffb0f0", order="GRB")) == bytes((176, 255, 240))


@pytest.mark.parametrize("order", ORDERS)
def test_a_calibrated_led_is_drawn_as_it_looks(order):
    calibration = Calibration(white="#ffb0f0", order=order)
    assert as_seen(to_duty(to_light("#ff00ff"), calibration), calibration) == "#ff00ff"


def test_saturation_runs_from_white_to_pure():
    assert to_hex(saturate(to_light("#ff8080"), 0)) == "#ffffff"
    assert to_hex(saturate(to_light("#ff8080"), 200)) == "#ff0101"
    assert to_hex(saturate(to_light("#ff8000"), 200)) == "#ff8000"


def test_the_dimmest_orange_is_still_orange_and_zero_is_dark():
    red, green, blue = duty_of("#ff8000", Tone(1, 0, 100, Calibration()))
    assert red > green > blue == 0
    assert duty_of("#ff8000", Tone(0, 0, 100, Calibration())) == bytes(3)


def test_a_blend_runs_between_its_colours_without_paling_or_sagging():
    leds = split_leds(spread(("#ff0000", "#0000ff"), 30, PLAIN))
    assert (leds[0], leds[-1]) == (b"\xff\0\0", b"\0\0\xff")
    assert len(set(leds)) > 20
    assert all(max(led) == 255 and min(led) == 0 for led in leds)


def test_a_fade_is_halfway_in_oklab():
    middle = cross_fade(b"\xff\0\0", b"\0\0\xff", 0.5, Calibration())
    assert (
        Color(as_seen(middle, Calibration())).delta_e(Color("red").mix("blue", space="oklab"), method="ok")
        < 0.005
    )


def test_any_chain_is_counted_in_at_most_eleven_answers():
    for length in range(1025):
        count, answers = Count(0, 1024), 0
        while not count.done:
            count, answers = count.after(length >= count.probe), answers + 1
        assert (count.least, answers <= 11) == (length, True)


def test_two_answers_give_the_channel_order():
    assert [channel_order(order[0], order[1]) for order in ORDERS] == list(ORDERS)
