"""Single commands on OpenRGB's real drivers, judged by the colour that each LED is sent."""

import pytest

from tests.support.product import holdlight
from tests.usb.decoders.base import Effect
from tests.usb.models import MODELS

RED, GREEN, BLUE, ORANGE, BLACK = "#ff0000", "#00ff00", "#0000ff", "#ff3700", "#000000"


def each_of(models):
    return pytest.mark.parametrize("model", models, ids=lambda model: model.name.replace(" ", "_"))


@each_of(MODELS)
async def test_colours_off_a_wake_and_a_zone_left_alone(plug_in, model):
    (device,) = await plug_in(model)

    # No colour of this gradient is bright enough for Lian Li's drivers to dim it.
    rows = await device.apply("red", "ff8000", "--across", "zones")
    await device.expect("a gradient", {zone: rows[zone]["target"] for zone in device.zones})
    for zone in device.zones:
        if device.leds[zone] > 2:
            assert (device.shows(zone)[0], device.shows(zone)[-1]) == (RED, ORANGE), zone

    await device.apply("--off")
    await device.expect("off", device.everywhere(BLACK))
    await device.apply("--on", "blue")
    await device.expect("one colour", device.everywhere(BLUE))

    device.lose_power()
    if rows[device.zones[0]]["wears_flash"]:
        await device.apply()  # only this spends a write on a colour that OpenRGB reports already
    else:
        await device.apply("blue")
    await device.expect("the same colour after a wake", device.everywhere(BLUE))

    *managed, left_alone = device.zones
    if managed:
        await holdlight("zone", device.ids[left_alone], "--ignore")
        await device.apply("red", confirmed=managed)
        wanted = device.everywhere(RED) | {left_alone: BLUE}
        await device.expect(f"all but {left_alone}", wanted)
        await device.apply("lime", "--zone", device.ids[managed[0]], confirmed=managed)
        await device.expect(f"{managed[0]} only", wanted | {managed[0]: GREEN})


@each_of([model for model in MODELS if model.effect])
async def test_an_effect_runs_if_it_is_confirmed_and_always_ends(plug_in, model):
    (device,) = await plug_in(model)
    effect = ("--effect", model.effect)
    await device.apply("red")

    # Many devices cannot run an effect beside plain colours, but what is confirmed must be so.
    rows = await device.apply("blue", *effect, "--zone", device.ids[device.zones[0]], confirmed=())
    true = {zone: device.claimed(rows[zone]) for zone in device.zones if rows[zone]["state"] == "in_sync"}
    await device.expect("an effect on one zone", true)
    assert all(rows[zone]["reason"] for zone in device.zones if zone not in true)
    await device.apply("--off")
    await device.expect("off, straight after the effect", device.everywhere(BLACK))

    await device.apply("--on", confirmed=())
    await device.apply("blue", *effect, *device.every_zone())
    await device.expect("an effect on every zone", device.everywhere(Effect(model.effect_number)))
    await device.apply("lime", "--follow")
    await device.expect("a colour after the effect", device.everywhere(GREEN))


@each_of([model for model in MODELS if model.effect and len(model.outputs) > 1])
async def test_what_is_confirmed_beside_lighting_kept_from_openrgb_is_so(plug_in, model):
    (device,) = await plug_in(model)
    effect, colour = ("blue", "--effect", model.effect), ("red",)
    for name, kept, chosen in (("Still", colour, effect), ("Moving", effect, colour)):
        await device.apply(*kept, "--follow", *device.every_zone())
        assert (await holdlight("scene", "--capture", name)).status == 0
        await holdlight("scene", name)
        rows = await device.apply(*chosen, "--zone", device.ids[device.zones[0]], confirmed=())
        true = {zone: device.claimed(rows[zone]) for zone in device.zones if rows[zone]["state"] == "in_sync"}
        await device.expect(f"one zone changed in {name}", true)
        assert all(rows[zone]["reason"] for zone in device.zones if zone not in true)
