"""One picture over the whole PC, from guessed and given places."""

import pytest

from app.colour.led import split_leds
from app.errors import BadInput
from app.hardware.simulator.catalogue import build
from app.lighting.places import Place
from app.lighting.report import State
from app.lighting.rig import Part
from app.service.requests import EditZones, KeepTheirs, Status
from tests.support.product import BLACK, BLUE, RED, all_show, apply, board, light, serving, simulated, sticks
from tests.support.system import until


async def test_a_colours_share_of_the_palette_is_its_share_of_the_pc():
    machines = [board(ARGB_V2_1=48, ARGB_V2_2=48), *sticks(4), build("kraken"), build("g810")]
    async with simulated(machines) as simulator, serving(simulator) as service:
        await apply(service, "blue", "red", shares=(85, 15))
    leds = [led for machine in machines for f in machine.fixtures for led in split_leds(machine.shows(f))]
    assert 0.7 < leds.count(BLUE) / len(leds) < 0.9 and RED in leds


async def test_the_picture_stays_put_while_a_device_is_away_and_stretches_for_a_new_one():
    keyboard, mouse = build("g810"), build("mouse")
    async with simulated([keyboard]) as simulator:
        async with serving(simulator) as service:
            await apply(service, "red", "blue")
            assert {RED, BLUE} <= set(split_leds(light(keyboard)))
            simulator.plug([keyboard, mouse])
            await until(lambda: all_show([mouse], BLUE) and BLUE not in split_leds(light(keyboard)))
            await until(lambda: service.report.state is State.IN_SYNC)
        simulator.plug([keyboard])
        async with serving(simulator, resident=False) as command:
            assert (await command.ask(Status())).exit_status == 0


async def test_a_part_has_a_place_of_its_own_and_keeps_it_under_another_name():
    machine = board(ARGB_V2_1=4)
    async with simulated([machine]) as simulator, serving(simulator) as service:
        await service.ask(EditZones(("ARGB_V2_1",), parts=(Part("A", 2), Part("B", 2))))
        await service.ask(EditZones(("ARGB_V2_1",), place=Place((0, 0), (0, 9))))
        await service.ask(EditZones(("A",), place=Place((100, 0), (100, 9))))
        await apply(service, "red", "blue")
        assert light(machine, "ARGB_V2_1") == BLUE * 2 + RED * 2
        await service.ask(EditZones(("ARGB_V2_1",), parts=(Part("Top", 2), Part("B", 2))))
        assert light(machine, "ARGB_V2_1") == BLUE * 2 + RED * 2
        await service.ask(EditZones(("ARGB_V2_1",), reverse=True))
        assert light(machine, "ARGB_V2_1") == RED * 2 + BLUE * 2


async def test_pinning_one_of_the_zones_that_share_a_gradient_leaves_the_others():
    ram = sticks(4)
    async with simulated(ram) as simulator, serving(simulator) as service:
        await apply(service, "red", "blue", zone="ram")
        before = [light(stick) for stick in ram]
        assert (before[0], before[-1], len(set(before))) == (RED * 8, BLUE * 8, 4)
        await apply(service, "white", zone="ENE DRAM 1")
        assert [light(stick) for stick in ram[1:]] == before[1:]


async def test_keys_are_refused_where_there_are_none():
    async with simulated(sticks(1)) as simulator, serving(simulator) as service:
        await apply(service, "blue")
        with pytest.raises(BadInput, match="no keys"):
            await apply(service, "red", zone="ram", keys=("wasd",))


async def test_off_turns_off_all_that_it_may_and_names_the_rest():
    theirs, ignored = sticks(2)
    async with simulated([theirs, ignored]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        await service.ask(KeepTheirs(("ENE DRAM 1",)))
        await service.ask(EditZones(("ENE DRAM 2",), ignore=True))
        report = (await apply(service, power=False)).report
    assert (light(theirs), light(ignored)) == (BLACK * 8, RED * 8)
    assert [zone.layout.title for zone in report.still_lit] == ["ENE DRAM 2"]
