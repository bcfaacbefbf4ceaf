"""The command against the real OpenRGB, judged by what reaches a DDP strip and a WiZ bulb."""

import asyncio
import sys

from openrgb.utils import RGBColor

from tests.support.product import holdlight
from tests.support.real_server import HUB, KEYBOARD, custom, stick
from tests.support.system import until

ORANGE = bytes((255, 55, 0))


def device(client, name):
    return next(each for each in client.devices if name in each.name)


def states(result):
    return {zone["name"]: zone["state"] for zone in result.json["zones"] if zone["state"] != "in_sync"}


async def test_apply_reaches_the_wire_as_led_duty(openrgb):
    openrgb.configure([stick(0x70), stick(0x71)], [KEYBOARD], strip_leds=30).start()
    result = await holdlight("apply", "ff8000", "--json")
    assert (result.status, result.json["state"], result.json["revision"]) == (0, "in_sync", 1)
    assert result.zone("Strip")["reported"] == ["#ff3700"] * 30
    await until(lambda: openrgb.strip.shows == ORANGE * 30)
    assert (await holdlight("apply", "#FF8000", "--json")).json["revision"] == 1


async def test_one_changed_led_is_drift_and_apply_repairs_it(openrgb):
    openrgb.configure([stick(0x70)], strip_leds=30).start()
    await holdlight("apply", "ff8000")
    with openrgb.rival() as rival:
        device(rival, "Strip").leds[7].set_color(RGBColor(0, 255, 0))
    await until(lambda: openrgb.strip.shows[21:24] == b"\0\xff\0")

    status = await holdlight("status", "--json")
    assert (status.status, states(status)) == (1, {"Strip": "drifted"})
    assert status.zone("Strip")["reason"] == "1 of 30 LEDs differ"
    assert openrgb.strip.shows[21:24] == b"\0\xff\0"

    assert (await holdlight("apply")).status == 0
    await until(lambda: openrgb.strip.shows == ORANGE * 30)


async def test_mode_brightness_zero_is_drift_though_the_colours_match(openrgb):
    openrgb.configure([stick(0x70)], strip_leds=10).start()
    await holdlight("apply", "ff8000")
    with openrgb.rival() as rival:
        strip = device(rival, "Strip")
        mode = strip.modes[strip.active_mode]
        mode.brightness = 0
        strip.set_mode(mode)
        await asyncio.sleep(0.05)
        strip.set_color(RGBColor(*ORANGE))
    await until(lambda: openrgb.strip.shows == bytes(30))

    status = await holdlight("status", "--json")
    assert states(status) == {"Strip": "drifted"}
    assert status.zone("Strip")["reported"] == status.zone("Strip")["target"]
    assert "brightness is 0" in status.zone("Strip")["reason"]

    assert (await holdlight("apply", "ff8000")).status == 0
    await until(lambda: openrgb.strip.shows == ORANGE * 10)


async def test_an_effect_over_a_matching_buffer_is_drift(openrgb):
    openrgb.configure([stick(0x70)], bulb=True).start()

    def bulb_is_blue():
        return [(openrgb.bulb.shows or {}).get(channel) for channel in "rgb"] == [0, 0, 255]

    await holdlight("apply", "blue")
    await until(bulb_is_blue)
    with openrgb.rival() as rival:
        device(rival, "Wiz").set_mode("Ocean")
    await until(lambda: openrgb.bulb.shows.get("sceneId"))

    status = await holdlight("status", "--json")
    (bulb,) = (zone for zone in status.json["zones"] if zone["state"] != "in_sync")
    assert (bulb["state"], bulb["kind"], bulb["reported_effect"]) == ("drifted", "light", "Ocean")

    assert (await holdlight("apply")).status == 0
    await until(bulb_is_blue)


async def test_an_empty_header_is_never_success_until_marked_unused(openrgb):
    openrgb.configure([stick(0x70)], [HUB]).start()
    result = await holdlight("apply", "red", "--json")
    assert (result.status, result.json["state"]) == (1, "needs_setup")
    assert (await holdlight("apply", "red", "--zone", "ram")).status == 0
    assert (await holdlight("zone", "hub", "--ignore")).status == 0
    assert (await holdlight("status")).status == 0


async def test_no_devices_is_never_success(openrgb):
    openrgb.configure().start()
    result = await holdlight("apply", "red", "--json")
    assert (result.status, result.json["state"]) == (1, "unknown")
    assert "no devices" in result.json["summary"]
    assert ("administrator rights" if sys.platform == "win32" else "permission") in result.err


async def test_a_resize_is_verified_and_comes_back_after_a_restart(openrgb):
    openrgb.configure(debug=[HUB]).start()
    await holdlight("apply", "red")
    result = await holdlight("zone", "hub", "--leds", "45", "--json")
    assert (result.status, result.zone("Hub")["reported"]) == (0, ["#ff0000"] * 45)

    openrgb.stop()
    for saved in openrgb.folder.iterdir():  # as after an upgrade that loses OpenRGB's sizes
        if saved.is_file() and saved.name != "OpenRGB.json":
            saved.unlink()
    openrgb.start()
    assert (await holdlight("status", "--json")).zone("Hub")["reason"] == "it has 0 LEDs, not 45"
    assert (await holdlight("apply")).status == 0
    with openrgb.rival() as rival:
        assert rival.devices[0].colors == [RGBColor(255, 0, 0)] * 45


async def test_a_resize_that_the_server_would_ignore_is_refused(openrgb):
    openrgb.configure([custom("Board", "motherboard", "HID: /dev/hidraw0", {"Header": (0, 60, 40)})]).start()
    result = await holdlight("zone", "Header", "--leds", "45")
    assert result.status == 2
    assert "cannot be resized" in result.err


async def test_a_resize_past_the_limit_is_never_sent(openrgb):
    openrgb.configure(debug=[HUB]).start()
    result = await holdlight("zone", "hub", "--leds", "5000")
    assert result.status == 2
    assert "0 to 100 LEDs" in result.err
    with openrgb.rival() as rival:
        assert rival.devices[0].colors == []


async def test_channel_order_shows_on_the_wire(openrgb):
    openrgb.configure(strip_leds=5).start()
    await holdlight("apply", "ff8000")
    assert (await holdlight("zone", "strip", "--order", "grb")).status == 0
    await until(lambda: openrgb.strip.shows == bytes((55, 255, 0)) * 5)


async def test_names_and_ignores_hold_when_devices_return_shuffled(openrgb):
    def fans(path):
        return custom("Fan Hub", "cooler", f"HID: /dev/hidraw{path}", {"Fans": 12})

    openrgb.configure([stick(0x70), stick(0x71), stick(0x72), fans(2)]).start()
    assert (await holdlight("zone", "ENE DRAM 2", "--name", "Внутренняя")).status == 0
    await holdlight("zone", "ENE DRAM 3", "--ignore")
    openrgb.stop()
    openrgb.configure([fans(9), stick(0x72, bus=4), stick(0x70, bus=4), stick(0x71, bus=4)]).start()

    await holdlight("apply", "red")
    result = await holdlight("apply", "blue", "--zone", "внутренняя", "--json")
    assert (result.status, result.json["rig_state"], result.json["questions"]) == (0, "in_sync", [])
    with openrgb.rival() as rival:
        first = {each.metadata.location[-4:]: each.colors[0] for each in rival.devices}
    red, blue, black = RGBColor(255, 0, 0), RGBColor(0, 0, 255), RGBColor(0, 0, 0)
    assert first == {"raw9": red, "0x70": red, "0x71": blue, "0x72": black}


async def test_one_missing_stick_fails_the_command_and_the_rest_are_applied(openrgb):
    openrgb.configure([stick(0x70), stick(0x71), stick(0x72)]).start()
    await holdlight("apply", "red")
    openrgb.stop()
    openrgb.configure([stick(0x70), stick(0x72)]).start()
    result = await holdlight("apply", "blue", "--json")
    assert (result.status, states(result)) == (1, {"ENE DRAM 2": "missing"})
    assert (await holdlight("zone", "ENE DRAM 2", "--forget")).status == 0
    assert (await holdlight("status")).status == 0
