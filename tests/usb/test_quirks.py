"""What single drivers get wrong, or make easy to get wrong."""

import pytest

from tests.support.product import holdlight
from tests.usb.decoders import asrock, asus
from tests.usb.decoders.base import Effect
from tests.usb.models import (
    AURA_BOARD,
    DEEPRGB,
    KRAKEN,
    LIGHTING_NODE,
    POLYCHROME_BOARD,
    UNI_HUB_SL,
    UNI_HUB_SL_V2,
)

RED, GREEN = "#ff0000", "#00ff00"


async def test_asrock_is_never_sent_the_size_that_means_no_such_header(plug_in):
    (board,) = await plug_in(POLYCHROME_BOARD)
    await board.apply("red")
    result = await holdlight("zone", board.ids["Addressable Header 1"], "--leds", asrock.ABSENT)
    tables = [packet[4:8] for packet in board.log.packets() if packet[1:4] == b"\x15\0\2"]
    assert set(tables) == {bytes([1, 1, 24, 80])}
    assert result.status == 2
    await board.apply("lime")
    await board.expect("after the refusal", board.everywhere(GREEN))


async def test_nzxt_finds_its_own_sizes_so_none_is_asked_for(plug_in):
    (kraken,) = await plug_in(KRAKEN)
    result = await holdlight("apply", "red", "--json")
    spare = kraken.rows(result)["RGB Header"]
    assert (spare["leds"], result.status) == (0, 0)
    assert spare["state"] != "empty"
    for zone in ("RGB Header", "Ring"):
        assert (await holdlight("zone", kraken.ids[zone], "--leds", 12)).status == 2, zone


@pytest.mark.parametrize("model", [LIGHTING_NODE, KRAKEN], ids=["Corsair", "NZXT"])
async def test_the_switch_to_direct_shows_no_frame_of_old_colours(plug_in, model):
    (device,) = await plug_in(model)
    await device.apply("red")
    await device.apply("blue", "--effect", model.effect, *device.every_zone())
    effect = Effect(model.effect_number)
    await device.expect("the effect", device.everywhere(effect))

    start = len(device.log.packets())
    await device.apply("lime", "--follow")
    await device.expect("the colour", device.everywhere(GREEN))
    for zone in device.zones:
        assert all(shown in (effect, [GREEN] * device.leds[zone]) for shown in device.history(zone, start))


async def test_an_empty_asus_header_is_sent_nothing_and_is_not_in_sync(plug_in):
    (board,) = await plug_in(AURA_BOARD)
    for words, colour in ((["red"], RED), (["--off"], "#000000")):
        rows = await board.apply(*words)
        await board.expect(words[0], board.everywhere(colour))
        for header in (2, 3):
            assert rows[f"Addressable RGB Header {header}"]["state"] != "in_sync"
            # With no mode its firmware's effect goes on, so it cannot be called dark either.
            assert header not in board.decoder.modes
            assert not board.decoder.staged[header]
    assert board.decoder.modes == {0: asus.DIRECT, 1: asus.DIRECT}


async def test_lian_lis_cut_off_colour_packet_is_not_called_in_sync(plug_in):
    (hub,) = await plug_in(UNI_HUB_SL)
    rows = await hub.apply("red")
    await hub.expect("red", hub.everywhere(RED))
    assert {len(packet) for packet in hub.log.packets() if packet[1] == 0x30} == {8}
    assert "only the first two LEDs" in rows["Channel 1"]["reason"]


async def test_an_effect_past_an_empty_lian_li_channel_is_not_confirmed(plug_in):
    (hub,) = await plug_in(UNI_HUB_SL_V2)
    await holdlight("zone", hub.ids["Channel 1"], "--leds", 0)
    await holdlight("apply", "red")
    result = await holdlight("apply", "--effect", "Breathing", "--zone", hub.ids["Channel 2"], "--json")
    assert hub.shows("Channel 2") == [RED] * 16
    assert (result.status, "no effect past" in hub.rows(result)["Channel 2"]["reason"]) == (1, True)


async def test_deeprgb_gets_no_size_that_its_packet_cannot_hold(plug_in):
    (hub,) = await plug_in(DEEPRGB)
    assert (await holdlight("zone", hub.ids[hub.zones[0]], "--leds", 300)).status == 2
