"""Choices that are made on top of lighting which was kept from OpenRGB."""

import pytest

from app.colour.led import split_leds
from app.hardware.simulator.catalogue import build
from app.lighting.choice import Effect
from app.lighting.report import State
from app.lighting.rig import Part
from app.lighting.styles import Motion
from app.service.requests import Apply, CaptureScene, EditZones
from tests.support.product import BLACK, BLUE, GREEN, RED, apply, light, serving, simulated, sticks
from tests.support.system import until


def striped(machine):
    """In Direct, with its LEDs green and blue by turns."""
    machine.run_mode("Direct")
    leds = len(machine.reported.colours) // 3
    machine.set_colours(0, ((GREEN + BLUE) * leds)[: leds * 3])
    return machine


@pytest.fixture(params=["a saved scene", "off and on again"])
def keep(request):
    async def kept(service):
        if request.param == "a saved scene":
            await service.ask(CaptureScene("Theirs"))
            await service.ask(Apply(scene="Theirs"))
        else:
            await apply(service, power=False)
            await apply(service, power=True)

    return kept


async def test_keys_lie_over_it_and_stay_when_the_palette_changes(keep):
    keyboard = striped(build("g810"))
    wanted, escape = split_leds(light(keyboard)), keyboard.reported.zones[0].keys.index("escape")
    async with simulated([keyboard]) as simulator, serving(simulator) as service:
        await keep(service)
        assert (await apply(service, "red", zone="keyboard", keys=("esc",))).exit_status == 0
        wanted[escape] = RED
        assert split_leds(light(keyboard)) == wanted
        await apply(service, "blue")
        assert split_leds(light(keyboard)) == [BLUE] * escape + [RED] + [BLUE] * (len(wanted) - escape - 1)


async def test_a_part_changes_alone(keep):
    ram = striped(sticks(1)[0])
    theirs = light(ram)
    async with simulated([ram]) as simulator, serving(simulator) as service:
        await keep(service)
        await service.ask(EditZones(("ram",), parts=(Part("Tip", 2), Part("Middle", 2))))
        await apply(service, "red", zone="Tip")
        assert light(ram) == RED * 2 + theirs[6:]
        await apply(service, zone="Middle", brightness=50)
        dim = light(ram)[7]
        assert 0 < dim < 255 and light(ram) == RED * 2 + bytes([0, dim, 0, 0, 0, dim]) + theirs[12:]
        await apply(service, zone="Middle", power=False)
        assert light(ram) == RED * 2 + BLACK * 2 + theirs[12:]


async def test_a_zone_that_is_off_stays_off_under_a_new_palette(keep):
    ram, mouse = striped(sticks(1)[0]), striped(build("mouse"))
    async with simulated([ram, mouse]) as simulator, serving(simulator) as service:
        await keep(service)
        await apply(service, zone="mouse", power=False)
        await apply(service, "red")
        assert (light(mouse), light(ram)[:3]) == (BLACK, RED)


@pytest.mark.parametrize(("colours", "shown"), [(("red",), RED), ((), BLACK)])
async def test_one_zone_of_a_device_changes_and_is_confirmed(keep, colours, shown):
    board = striped(build("msi"))
    header = light(board, "JRAINBOW1")
    async with simulated([board]) as simulator, serving(simulator) as service:
        await keep(service)
        await apply(service, *colours, zone="Onboard LEDs", power=bool(colours))
        assert (light(board, "Onboard LEDs"), light(board, "JRAINBOW1")) == (shown * 6, header)
        assert [(zone.state, zone.reason) for zone in service.report.zones] == [(State.IN_SYNC, "")] * 2


async def test_an_effect_that_is_asked_for_wins_over_the_still_colours_beside_it(keep):
    board = striped(build("msi"))
    async with simulated([board]) as simulator, serving(simulator) as service:
        await keep(service)
        await apply(service, zone="Onboard LEDs", shows=Effect("Rainbow wave"))
        assert light(board, "Onboard LEDs") == "Rainbow wave"
        assert [zone.reason for zone in service.report.zones] == ["the whole device runs Rainbow wave", ""]


async def test_a_zone_with_modes_of_its_own_takes_a_colour_beside_a_kept_effect(keep):
    board = build("aorus")
    board.run_mode("Color Cycle")
    async with simulated([board]) as simulator, serving(simulator) as service:
        await keep(service)
        assert (await apply(service, "red", zone="LED_C")).exit_status == 0
        assert (light(board, "LED_C"), light(board, "I/O Cover")) == (RED, "Color Cycle")


async def test_a_hubs_zone_takes_an_effect_beside_kept_colours(keep):
    cooler = build("kraken")
    cooler.run_mode("Direct")
    cooler.set_colours(0, GREEN * (len(cooler.reported.colours) // 3))
    ring, logo, _ = cooler.reported.zones
    async with simulated([cooler]) as simulator, serving(simulator) as service:
        await keep(service)
        assert (await apply(service, zone=ring.name, shows=Effect("Fading"))).exit_status == 0
        assert (light(cooler, ring.name), light(cooler, logo.name)) == ("Fading", GREEN)


@pytest.mark.parametrize(
    ("motion", "moves"), [(Motion.BREATHE, True), (Motion.WAVE, True), (Motion.FLOW, False)]
)
async def test_kept_colours_dim_and_brighten_but_have_no_blend_to_flow(keep, motion, moves):
    keyboard = striped(build("g810"))
    theirs = light(keyboard)
    async with simulated([keyboard]) as simulator, serving(simulator) as service:
        await keep(service)
        await apply(service, motion=motion, speed=100)
        if moves:
            await until(lambda: light(keyboard) != theirs)
        assert list(map(bool, light(keyboard))) == list(map(bool, theirs))
        assert bool(service.report.zones[0].still) is moves
