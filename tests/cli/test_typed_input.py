"""What people type, through the real command, judged by what the LEDs show."""

import os

import pytest

from app.desktop.places import find_places
from tests.support.product import BLUE, GREEN, RED, all_show, holdlight, simulated, sticks


@pytest.fixture
async def rig():
    async with simulated(sticks(1)) as simulator:
        os.environ["HOLDLIGHT_SERVER"] = simulator.address
        yield simulator


async def palette_after(*words):
    result = await holdlight(*words, "--json")
    assert result.status == 0, result
    return (await holdlight("status", "--json")).json["palette"]


async def test_colours_in_any_notation_reach_the_leds(rig):
    for words, shown in (
        ("255 255 255", b"\xff\xff\xff"),
        ("255,128,128", bytes((255, 55, 55))),
        ("0, 0, 255", BLUE),
        ("rgb(100% 0% 0%)", RED),
        ("green", GREEN),
    ):
        assert (await holdlight("apply", *words.split())).status == 0
        assert all_show(rig.machines, shown), words
    words = ["warm", "white", "red", "blue", "2700", "K", "0x00ff00,#f0f"]
    expected = ["#ffd0a0", "#ff0000", "#0000ff", "#ffad58", "#00ff00", "#ff00ff"]
    assert await palette_after("apply", *words) == expected


@pytest.mark.parametrize(
    ("typed", "colour"), [("purple", "#9000ff"), ("light blue", "#80c8ff"), ("255, 128, 0", "#ff8000")]
)
async def test_a_colour_means_the_same_in_a_command_and_in_chat(rig, typed, colour):
    assert await palette_after("chat", typed) == [colour]
    await holdlight("apply", "red")
    assert await palette_after("apply", typed) == [colour]


async def test_a_level_may_have_its_percent_sign(rig):
    await holdlight("apply", "orange", "--brightness", "30", "--warmth", "-20", "--saturation", "80")
    plain = (await holdlight("status", "--json")).json["zones"][0]["reported"]
    await holdlight("apply", "--brightness", "100", "--warmth", "0", "--saturation", "100")
    result = await holdlight(
        "apply", "--brightness", "30%", "--warmth", "-20%", "--saturation", "80%", "--json"
    )
    assert result.json["zones"][0]["reported"] == plain
    assert (await holdlight("device", "ram", "--brightness", "50%")).status == 0
    assert "brightness = 50" in find_places().rig.read_text()


async def test_a_white_balance_is_raw_bytes_with_css_names(rig):
    await holdlight("apply", "white")
    assert (await holdlight("device", "ram", "--white", "255,176,240")).status == 0
    assert all_show(rig.machines, bytes((255, 176, 240)))
    file = find_places().rig
    text = file.read_text()
    for stored, shown in (("pink", "ffc0cb"), ("999", "999999")):
        file.write_text(text.replace("#ffb0f0", stored))
        assert (await holdlight("apply")).status == 0
        assert all_show(rig.machines, bytes.fromhex(shown))


async def test_a_refusal_says_what_to_type_and_changes_nothing(rig):
    await holdlight("apply", "red")
    for words, hint in (
        ("apply 255", "'#255'"),
        ("apply 128 0", "three numbers"),
        ("apply 300,0,0", "0 to 255"),
        ("apply 0,0,255,128", "alpha"),
        ("apply ,", "no colour"),
        ("apply --brightness 0.3", "write 30%"),
        ("apply --saturation +10", "absolute"),
        ("apply --saturation 30,5", "whole percentage"),
        ("apply --speed 50% --zone ram", "effect"),
        ("device ram --white 255", "ambiguous"),
        ("apply off", "apply --off"),
        ("apply ON", "apply --on"),
        ("apply ocean", "apply --scene Ocean"),
        ("apply Evening", "--scene"),
        ("apply pic.png", "apply --image pic.png"),
        ("apply wallpaper", "apply --wallpaper"),
        ("apply blue 50%", "apply --brightness 50%"),
        ("apply ornge", "Nearest: orange"),
        ("aply blue", "Nearest: apply"),
        ("apply --brigthness 30", "Nearest: --brightness"),
        ("device ram --writes fre", "Nearest: free"),
    ):
        result = await holdlight(*words.split(), "--json")
        assert (result.status, hint in result.err, hint in result.json["error"]) == (2, True, True), result
    assert (await holdlight("status", "--json")).json["revision"] == 1
    assert all_show(rig.machines, RED)


@pytest.mark.parametrize(
    ("typed", "said"), [("30m", "30 minutes"), ("1h30", "90 minutes"), ("-5", "30m or 2h")]
)
async def test_a_snooze_may_have_its_unit(rig, typed, said):
    assert said in (await holdlight("snooze", typed)).err
