"""What owners run into."""

import asyncio

import pytest
from msgspec.structs import replace

from app.hardware.simulator.catalogue import build
from app.lighting.fixture import Fixture
from app.lighting.report import State
from app.service.requests import EditDevices, EditZones, Forget, SameDevice, Status
from tests.support.product import (
    BLUE,
    GREEN,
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


def in_sync(service):
    return until(lambda: service.report.state is State.IN_SYNC)


@both_protocols
async def test_at_login_the_server_is_absent_then_empty_then_fills(protocol):
    async with simulated([*sticks(2), build("g810")], protocol) as simulator, serving(simulator) as service:
        await apply(service, "red")
    simulator.plug([])
    machines = [*sticks(2), build("g810")]
    async with serving(simulator) as service:
        assert (service.report.state, service.report.exit_status) == (State.UNKNOWN, 3)
        await simulator.start()
        await until(lambda: service.report.summary.startswith("Waiting for OpenRGB"))
        for count in (1, 2):
            assert service.report.state is not State.IN_SYNC
            simulator.plug(machines[:count])
            await until(lambda count=count: all_show(machines[:count], RED))
        simulator.plug(machines)
        await until(lambda: all_show(machines, RED))
        await in_sync(service)
        assert service.notices.shown == []
    await simulator.stop()


@both_protocols
@pytest.mark.parametrize("fault", ["cuts_replies", "silent"])
async def test_a_failing_server_is_unknown_and_then_reapplied(protocol, fault):
    (stick,) = sticks(1)
    async with simulated([stick], protocol) as simulator, serving(simulator) as service:
        await apply(service, "red")
        setattr(simulator, fault, True)
        reply = await service.ask(Status())
        assert (reply.exit_status, reply.report.zones[0].state) == (3, State.UNKNOWN)
        stick.power_cycle()
        setattr(simulator, fault, False)
        await until(lambda: light(stick) == RED * 8)
        await in_sync(service)


async def test_fifty_restarts_leave_one_socket():
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        for _ in range(50):
            await simulator.stop()
            stick.power_cycle()
            await until(lambda: service.report.problem)
            await simulator.start()
            await service.ask(Status())
            await until(lambda: light(stick) == RED * 8)
        assert (len(simulator.clients), service.notices.shown) == (1, [])


@both_protocols
async def test_devices_come_back_in_another_order_with_other_paths(protocol):
    async with simulated([*sticks(3), build("g810")], protocol) as simulator, serving(simulator) as service:
        await service.ask(EditZones(("ENE DRAM 3",), ignore=True))
        await apply(service, "red")
        await apply(service, "blue", zone="ENE DRAM 2")
        first, second, ignored = sticks(3, bus=7)
        keyboard = build("g810", location="HID: /dev/hidraw9")
        simulator.plug([keyboard, ignored, second, first], rescan=True)
        await until(lambda: all_show([first, keyboard], RED) and all_show([second], BLUE))
        await in_sync(service)
        assert (ignored.received, service.notices.shown) == ([], [])


async def test_a_stick_that_is_a_zone_can_vanish_and_be_forgotten():
    both = build("fury")
    async with simulated([both]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        one = build("fury")
        one.reported = replace(one.reported, zones=one.reported.zones[:1], colours=bytes(36))
        simulator.plug([one], rescan=True)
        await until(lambda: light(one) == RED * 12)
        reply = await service.ask(Status())
        assert (reply.exit_status, zone_of(reply.report, "Fury Slot 4").state) == (1, State.MISSING)
        assert (await service.ask(Forget(("Fury Slot 4",)))).exit_status == 0


async def test_an_absent_peripheral_counts_only_when_asked_for():
    (stick,) = sticks(1)
    async with simulated([stick, build("mouse")]) as simulator, serving(simulator) as service:
        simulator.plug([stick])
        await until(lambda: service.report.in_state(State.AWAY))
        assert (await apply(service, "red")).exit_status == 0
        assert (await apply(service, "blue", zone="mouse")).exit_status == 1


@both_protocols
async def test_a_slow_bus_gives_no_false_drift_no_backlog_and_holds_up_nobody(protocol):
    slow, keyboard = sticks(4), build("g810")
    async with simulated([*slow, keyboard], protocol) as simulator, serving(simulator) as service:
        await apply(service, "white")
        states = set()
        service.subscribe(lambda: states.update(zone.state for zone in service.report.zones))
        for stick in slow:
            stick.faults.delay, stick.received = 0.2, []
        requests = [asyncio.create_task(apply(service, f"{shade:02x}ff00")) for shade in range(60, -1, -2)]
        await until(lambda: light(keyboard) == GREEN * 117)
        assert not all_show(slow, GREEN)
        await asyncio.wait(requests)
        assert all_show(slow, GREEN)
        assert State.DRIFTED not in states
        assert max(len(stick.received) for stick in slow) <= 4
        assert [request.result().exit_status for request in requests][-2:] == [1, 0]


async def test_a_mouse_that_forgets_is_refreshed():
    mouse = build("mouse")
    async with simulated([mouse]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        await service.ask(EditDevices(("mouse",), refresh_seconds=1))
        mouse.power_cycle()
        await until(lambda: light(mouse) == RED)


async def test_channel_order_and_white_are_per_zone():
    machine = board(ARGB_V2_1=2, ARGB_V2_2=2)
    machine.fixtures[-1] = Fixture("Swapped", "ARGB_V2_2", 2, order="GRB")
    async with simulated([machine]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        assert light(machine, "ARGB_V2_2") == GREEN * 2
        await service.ask(EditZones(("ARGB_V2_2",), order="GRB", white="ffb0f0"))
        assert all_show([machine], RED)
        await apply(service, "white")
    assert (light(machine, "ARGB_V2_1"), light(machine, "ARGB_V2_2")) == (
        b"\xff\xff\xff" * 2,
        b"\xff\xb0\xf0" * 2,
    )


async def test_pastels_do_not_look_white():
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator) as service:
        await apply(service, "ffb6c1")
    assert light(stick)[:3] == bytes((255, 119, 136))


async def test_an_effects_program_gets_one_notification_and_can_keep_its_zone():
    stick, keyboard = build("ene"), build("g810")
    async with simulated([stick, keyboard]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        keyboard.received = []
        for frame in range(45):
            keyboard.set_colours(0, bytes((0, frame, 200)) * (117 - frame))
            simulator.announce(keyboard, colours_only=True)
            await asyncio.sleep(1 / 30)
        assert ([title for title, _ in service.notices.shown], keyboard.received) == (
            ["Something changed your lights"],
            [],
        )

        service.notices.actions["Keep theirs"]()
        await in_sync(service)
        await apply(service, "blue")
        assert (light(stick), keyboard.received, service.notices.visible) == (BLUE * 8, [], False)
        await apply(service, follow=True, zone="keyboard")
        assert light(keyboard) == BLUE * 117


async def test_a_renamed_device_gets_nothing_until_the_owner_says_that_it_is_the_same():
    async with simulated([build("g810")]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        await apply(service, "blue", zone="keyboard")
        renamed = build("g810", name="Logitech G810 Orion Spectrum")
        simulator.plug([renamed], rescan=True)
        await until(lambda: service.report.questions)
        assert ((await apply(service, "red")).exit_status, renamed.received) == (1, [])
        assert (await service.ask(SameDevice(1, "logitech-g810/"))).exit_status == 0
    assert light(renamed) == BLUE * 117
