"""Each way in which OpenRGB reports success that means nothing, judged by the simulator's physical LEDs."""

import pytest
from msgspec.structs import replace
from openrgb.utils import PacketType

from app.desktop.places import find_places
from app.hardware.simulator.catalogue import build, catalogue
from app.lighting.report import State
from app.service.requests import EditZones, Restore, Status
from tests.support.product import (
    BLACK,
    BLUE,
    RED,
    all_show,
    apply,
    board,
    light,
    serving,
    simulated,
    sticks,
    zone_of,
)
from tests.support.system import until

both_protocols = pytest.mark.parametrize("protocol", [4, 6])


@pytest.mark.parametrize("protocol", [3, 4, 5, 6])
async def test_every_kind_of_device_is_lit(protocol):
    machines = [
        board(ARGB_V2_1=45),
        *(build(model) for model in catalogue() if model not in ("aorus", "k510")),
    ]
    async with simulated(machines, protocol) as simulator, serving(simulator) as service:
        report = (await apply(service, "red")).report
    assert all_show(machines, RED)
    assert {zone.state for zone in report.zones} == {State.IN_SYNC, State.EMPTY, State.UNMANAGED}
    assert [zone.layout.zone for zone in report.in_state(State.UNMANAGED)] == ["Spare"]
    forbidden = {PacketType.RGBCONTROLLER_SAVEMODE, PacketType.RGBCONTROLLER_SETCUSTOMMODE}
    assert not any(forbidden.intersection(machine.received) for machine in machines)


@both_protocols
async def test_an_acknowledged_write_that_did_nothing_is_drift_after_bounded_retries(protocol):
    stubborn, willing = sticks(2)
    async with simulated([stubborn, willing], protocol) as simulator, serving(simulator) as service:
        await apply(service, "red")
        stubborn.faults.ignored, stubborn.received = 1, []
        reply = await apply(service, "blue")
    assert (reply.exit_status, [zone.state for zone in reply.report.zones]) == (
        1,
        [State.DRIFTED, State.IN_SYNC],
    )
    assert "did not hold" in reply.report.zones[0].reason
    assert (light(stubborn), light(willing), len(stubborn.received)) == (RED * 8, BLUE * 8, 8)


@both_protocols
async def test_a_read_that_overtakes_its_write_is_not_taken_for_failure(protocol):
    (stick,) = sticks(1)
    async with simulated([stick], protocol) as simulator, serving(simulator, resident=False) as service:
        await apply(service, "red")
        stick.faults.delay, stick.received = 0.05, []
        assert (await apply(service, "blue")).exit_status == 0
    assert (light(stick), len(stick.received)) == (BLUE * 8, 3)  # the frame and its two repeats


async def test_a_stranded_write_is_planned_again_on_the_same_connection():
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator, resident=False) as service:
        await apply(service, "red")
        clients, stick.faults.strand, stick.faults.delay = set(simulator.clients), 1, 0.02
        assert (await apply(service, "blue")).exit_status == 0
        assert (light(stick), simulator.clients) == (BLUE * 8, clients)
        assert (await apply(service, "red")).exit_status == 0
        assert light(stick) == RED * 8


@both_protocols
@pytest.mark.parametrize(
    ("mode", "settings", "reason"),
    [
        ("Direct", {"brightness": 0}, "mode brightness is 0, not 255"),
        ("Color Cycle", {}, "mode is Color Cycle, not Direct"),
    ],
)
async def test_mode_and_its_brightness_are_part_of_the_target(protocol, mode, settings, reason):
    machine = board(ARGB_V2_1=5)
    async with simulated([machine], protocol) as simulator, serving(simulator) as service:
        await apply(service, "red")
        machine.run_mode(mode, **settings)
        zone = zone_of((await service.ask(Status())).report, "ARGB_V2_1")
        assert (zone.state, zone.reason, zone.reported) == (State.DRIFTED, reason, zone.target)
        await service.ask(Restore())
    assert all_show([machine], RED)


@both_protocols
async def test_a_mode_that_only_claims_to_be_direct_is_sent_again(protocol):
    (stick,) = sticks(1)
    stick.run_mode("Rainbow")
    stick.set_custom_mode()
    async with simulated([stick], protocol) as simulator, serving(simulator, resident=False) as service:
        await apply(service, "red")
    assert light(stick) == RED * 8


async def test_off_is_written_even_though_a_fresh_server_reports_black():
    (stick,) = sticks(1)
    stick.set_custom_mode()
    async with simulated([stick]) as simulator, serving(simulator, resident=False) as service:
        assert (await apply(service, power=False)).exit_status == 0
    assert light(stick) == BLACK * 8


async def test_a_zones_own_mode_is_seen_and_put_right():
    machine = board(ARGB_V2_1=5, ARGB_V2_2=5)
    async with simulated([machine]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        machine.run_mode("Breathing", zone_index=1)
        simulator.announce(machine)
        drifted = await until(lambda: service.report.in_state(State.DRIFTED))
        assert [(zone.layout.zone, zone.reported_effect) for zone in drifted] == [("ARGB_V2_2", "Breathing")]
        await service.ask(Restore())
    assert all_show([machine], RED)


async def test_the_final_frame_is_repeated_for_a_device_that_dropped_it():
    (stick,) = sticks(1)
    async with simulated([stick], protocol=4) as simulator, serving(simulator) as service:
        stick.faults.busy = 0.25
        await apply(service, "red")
        stick.faults.lost = 1
        assert (await apply(service, "blue")).exit_status == 0
        assert light(stick) == RED * 8
        stick.faults.lost = 0
        await until(lambda: light(stick) == BLUE * 8)


@both_protocols
async def test_a_header_that_comes_back_at_the_wrong_size_is_resized(protocol):
    machine = board(ARGB_V2_1=45)
    async with simulated([machine], protocol) as simulator, serving(simulator) as service:
        await apply(service, "red")
        await service.ask(EditZones(("ARGB_V2_1",), leds=45))
        machine.resize(0, 0)
        assert zone_of((await service.ask(Status())).report, "ARGB_V2_1").reason == "it has 0 LEDs, not 45"
        await service.ask(Restore())
    assert all_show([machine], RED)


async def test_a_resize_that_is_acknowledged_and_ignored_is_not_confirmed():
    machine = board(ARGB_V2_1=40)
    machine.faults.ignores_resize = True
    async with simulated([machine]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        reply = await service.ask(EditZones(("ARGB_V2_1",), leds=45))
    assert reply.exit_status == 1
    assert reply.scoped.zones[0].reason == "the write did not hold: it has 40 LEDs, not 45"


async def test_a_size_past_the_limit_typed_into_the_rig_is_never_sent():
    hub = build("unihub_v2")
    async with simulated([hub]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        with find_places().rig.open("a") as rig:
            rig.write('\n[devices.lian-li-uni-hub-sl-v2.zones."Channel 1"]\nleds = 5000\n')
        await until(lambda: zone_of(service.report, "Channel 1").layout.facts.leds)
        zone = zone_of((await service.ask(Restore())).report, "Channel 1")
    assert (zone.state, zone.reason) == (State.DRIFTED, "5000 LEDs are declared, but it takes 0 to 96 LEDs")
    assert PacketType.RGBCONTROLLER_RESIZEZONE not in hub.received


async def test_one_unreadable_device_takes_no_other_down():
    odd, fine = build("kraken"), build("ene")
    odd.reported = replace(odd.reported, colours=b"")
    async with simulated([odd, fine]) as simulator, serving(simulator) as service:
        reply = await apply(service, "red")
    assert light(fine) == RED * 8
    assert "device number 1 is left out" in reply.report.notes[0]
    assert reply.exit_status == 1


async def test_the_gigabyte_collision_is_warned_of():
    async with simulated([board()]) as simulator, serving(simulator) as service:
        warned = [zone.layout.zone for zone in service.report.zones if "antenna" in zone.layout.warning]
    assert warned == ["ARGB_V2_4"]
