"""Places, keys and motion, on the real server's wire."""

from itertools import pairwise

from openrgb.utils import RGBColor

from app.colour.led import split_leds
from tests.support.processes import ended, resident
from tests.support.product import BLUE, RED, holdlight
from tests.support.real_server import KEYBOARD
from tests.support.system import until


def runs_from_red_to_blue(frame):
    leds = split_leds(frame)
    steady = all(one[0] >= other[0] and one[2] <= other[2] for one, other in pairwise(leds))
    return steady and (leds[0], leds[-1]) == (RED, BLUE)


async def test_one_blend_runs_across_two_placed_zones(openrgb):
    openrgb.configure(strip_leds=12, second_strip=True).start()
    strip, shelf = openrgb.strip, openrgb.second_strip
    assert (await holdlight("zone", "Strip/", "--place", "0,90", "48,50")).status == 0
    assert (await holdlight("zone", "Shelf/", "--place", "52,45", "100,10")).status == 0

    for words, first, second in (
        ("red blue", strip, shelf),
        ("red blue --across up", strip, shelf),
        ("green", None, None),
        ("red blue --zone Shelf/ --zone Strip/", strip, shelf),
    ):
        assert (await holdlight("apply", *words.split())).status == 0
        if first:
            await until(lambda a=first, b=second: runs_from_red_to_blue(a.shows + b.shows))

    await holdlight("apply", "blue", "red", "--follow", "--across", "left")
    await until(lambda: runs_from_red_to_blue(strip.shows + shelf.shows))
    await holdlight("apply", "red", "blue", "--across", "zones")
    await until(lambda: runs_from_red_to_blue(strip.shows) and shelf.shows == strip.shows)


async def test_four_red_keys_leave_the_blend_as_it_is(openrgb):
    openrgb.configure(debug=[KEYBOARD]).start()

    def keys():
        with openrgb.rival() as client:
            (keyboard,) = client.devices
            return {led.name: colour for led, colour in zip(keyboard.leds, keyboard.colors, strict=True)}

    await holdlight("apply", "green", "blue")
    before = keys()
    assert (await holdlight("apply", "red", "--zone", "keyboard", "--keys", "wasd")).status == 0
    assert keys() == before | {f"Key: {key}": RGBColor(255, 0, 0) for key in "WASD"}

    refused = await holdlight("apply", "red", "--keys", "esc,spcae")
    assert refused.status == 2 and "space" in refused.err
    await holdlight("apply", "--follow", "--keys", "w, A,s d")
    assert keys() == before


async def test_motion_is_smooth_confirmed_and_gives_way_to_a_rival(openrgb):
    openrgb.configure(strip_leds=30, second_strip=True).start()
    strip, shelf = openrgb.strip, openrgb.second_strip
    alone = await holdlight("apply", "red", "blue", "--motion", "flow", "--speed", "40")
    assert alone.status == 0 and "still picture" in alone.err
    still = await until(lambda: shelf.shows)

    async with resident("watch") as app:
        await until(lambda: len(set(strip.frames)) > 40)
        steps = [max(map(abs, map(int.__sub__, one, other))) for one, other in pairwise(strip.frames)]
        assert sorted(steps)[len(steps) // 2] <= 12  # of 255
        moving = await holdlight("status", "--json")
        assert moving.status == 0 and moving.zone("Strip")["moving"]

        with openrgb.rival() as client:
            theirs = next(device for device in client.devices if device.name == "Strip")

            def noticed():
                theirs.set_color(RGBColor(0, 255, 0), fast=True)
                return "drifted" in app.said()

            await until(noticed)
            theirs.set_color(RGBColor(0, 255, 0), fast=True)
        seen = len(set(shelf.frames))
        await until(lambda: len(set(shelf.frames)) > seen + 10)
        assert strip.shows == b"\0\xff\0" * 30

        app.terminate()
        await ended(app)
    await until(lambda: shelf.shows == still)
    assert strip.shows == b"\0\xff\0" * 30
