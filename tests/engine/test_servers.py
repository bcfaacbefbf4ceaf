"""SDK servers that are not OpenRGB 1.0."""

import asyncio

import pytest

from app.engine import policy
from app.hardware import connection, exchange
from app.hardware.simulator.catalogue import build
from app.lighting.echo import Echo
from app.lighting.report import State, Why
from app.service.requests import EditDevices, EditZones, Identify, Pause, Status
from tests.support.product import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    all_show,
    apply,
    holdlight,
    light,
    rival_writes,
    serving,
    simulated,
    sticks,
)
from tests.support.system import until

WHITE = b"\xff" * 3
SENT = (State.UNKNOWN, "sent; this server cannot confirm it")


def findings(reply):
    return {(zone.state, zone.reason) for zone in reply.report.zones}


@pytest.mark.parametrize(("constant", "same"), [(BLACK, "black"), (WHITE, "white")])
async def test_a_constant_readback_is_never_in_sync_and_never_drift(constant, same, clock):
    hub = build("deeprgb")
    async with simulated([hub], 4, constant=constant) as simulator:
        async with serving(simulator, clock=clock) as service:
            await service.set("drift", restore_automatically=True)
            assert findings(await apply(service, same)) == {SENT}
            assert all_show([hub], constant)
            await service.ask(EditZones(("Rear",), ignore=True))
            hub.received = []
            reply = await apply(service, "red")
            assert (reply.exit_status, light(hub, "Front"), len(hub.received)) == (1, RED * 4, 1)

            await service.ask(EditDevices(("all",), refresh_seconds=60))
            await clock.move(2)
            await clock.move(2)
            hub.power_cycle()
            await clock.move(60)
            await until(lambda: light(hub, "Front") == RED * 4)
            assert "was sent" in (await service.ask(Identify(("Front",), seconds=0.1))).message
            await apply(service, same)
            assert service.notices.shown == []
        async with serving(simulator, resident=False, clock=clock) as command:
            assert SENT in findings(await command.ask(Status()))


async def test_a_scene_that_was_never_sent_is_not_said_to_be():
    async with simulated(sticks(1), 4, constant=BLACK) as simulator:
        async with serving(simulator) as service:
            await apply(service, "red")
            await simulator.stop()
            await until(lambda: service.report.problem)
            await apply(service, "blue")
        await simulator.start()
        async with serving(simulator, resident=False) as command:
            assert (await command.ask(Status())).report.zones[0].reason.startswith("not sent yet")


async def test_a_constant_readback_costs_a_wearing_device_no_retry():
    gpu = build("sapphire")
    async with simulated([gpu], 4, constant=BLACK) as simulator, serving(simulator) as service:
        assert findings(await apply(service, "red")) == {SENT}
        assert (light(gpu), gpu.flash_writes) == (RED, 2)


async def test_a_readback_that_was_only_slow_is_trusted_again():
    (stick,) = sticks(1)
    stick.faults.delay = 0.7
    async with simulated([stick], 4) as simulator, serving(simulator) as service:
        assert findings(await apply(service, "red")) == {SENT}
        stick.faults.delay = 0

        async def confirmed():
            return (await service.ask(Status())).exit_status == 0

        await until(confirmed)


async def test_black_is_confirmed_on_an_old_server_that_does_remember():
    hub = build("deeprgb")
    async with simulated([hub], 4) as simulator, serving(simulator) as service:
        assert (await apply(service, power=False)).exit_status == 0
    assert all_show([hub], BLACK)


async def test_a_rounded_readback_is_unconfirmed_and_a_real_change_is_still_drift():
    keyboard = build("g810")
    async with simulated([keyboard], 3, rounds=True) as simulator:
        async with serving(simulator, fades=True) as service:
            assert (await apply(service, "red")).exit_status == 0
            assert findings(await apply(service, "ff8000")) == {SENT}
            assert service.notices.shown == []
        async with serving(simulator, resident=False) as command:
            assert findings(await command.ask(Status())) == {SENT}
        rival_writes(simulator, keyboard)
        async with serving(simulator, resident=False) as command:
            (zone,) = (await command.ask(Status())).report.zones
    assert (zone.why, zone.reason) == (Why.RIVAL, "1 of 117 LEDs differ")


@pytest.mark.parametrize(
    ("sent", "reported"),
    [("ff3700", "f83400"), ("ff3700", "f03000"), ("401000", "ff4000")],
    ids=["five and six bits", "four bits", "no brightness"],
)
def test_other_roundings_are_recognised(sent, reported):
    assert Echo.EXACT.after_write(BLUE, bytes.fromhex(sent), bytes.fromhex(reported)) is Echo.ROUNDED
    assert not Echo.ROUNDED.could_be(GREEN, bytes.fromhex(sent))


async def test_replies_that_all_name_device_zero_are_told_apart():
    machines = sticks(3)
    async with simulated(machines, 3, names_device_zero=True) as simulator, serving(simulator) as service:
        await apply(service, "red")
        assert (await apply(service, "blue", zone="ENE DRAM 2")).report.state is State.IN_SYNC
    assert [light(machine)[:3] for machine in machines] == [RED, BLUE, RED]


async def test_a_device_that_is_never_described_shifts_no_others_colours():
    first, mute, last = machines = sticks(3)
    async with simulated(machines, 3, names_device_zero=True) as simulator:
        handle = simulator.handle
        simulator.handle = lambda client, *request: request[:2] == (1, 1) or handle(client, *request)
        async with serving(simulator) as service:
            reply = await apply(service, "red")
    assert (all_show([first, last], RED), mute.received, reply.report.unreadable) == (True, [], 1)


@pytest.mark.parametrize(
    "order",
    ["new ignored lit", "lit ignored", "lit", "ignored lit new", "new lit"],
)
@pytest.mark.parametrize("polled", [False, True])
async def test_an_unannounced_shift_sends_an_ignored_device_nothing(order, polled, clock):
    machines = dict(zip(("ignored", "lit", "new"), (*sticks(2), build("mouse")), strict=True))
    listed = [machines["ignored"], machines["lit"]]
    async with simulated(listed, 4, announces=False) as simulator, serving(simulator, clock=clock) as service:
        await service.ask(EditDevices(("ENE DRAM 1",), ignore=True))
        await apply(service, "red")
        simulator.plug([machines[name] for name in order.split()])
        managed = [machines[name] for name in order.split() if name != "ignored"]
        if polled:
            await clock.move(3)
            await until(lambda: all_show(managed, RED))
        asking = asyncio.create_task(apply(service, "blue"))
        await until(lambda: all_show(managed, BLUE))
        assert (await asking).exit_status == 0
    assert machines["ignored"].received == []


@pytest.fixture
def quick_watchdog(monkeypatch):
    monkeypatch.setattr(exchange, "WATCHDOG_SECONDS", 0.05)


@pytest.mark.usefixtures("quick_watchdog")
async def test_a_stall_is_sat_out_on_the_same_socket():
    (stick,) = sticks(1)
    async with simulated([stick], 4, dies_on_hang_up=True) as simulator, serving(simulator) as service:
        await apply(service, "red")
        clients = set(simulator.clients)
        simulator.stall()
        assert (await apply(service, "blue")).exit_status == 3
        assert (await service.ask(Status())).exit_status == 3
        simulator.stall(False)
        await until(lambda: light(stick) == BLUE * 8 and service.report.state is State.IN_SYNC)
        assert (simulator.clients, simulator.died) == (clients, False)


@pytest.mark.usefixtures("quick_watchdog")
async def test_a_connection_that_stays_wedged_is_replaced_without_hanging_up(monkeypatch):
    monkeypatch.setattr(connection, "WEDGED_SECONDS", 0.1)
    async with simulated(sticks(1), 4, dies_on_hang_up=True) as simulator, serving(simulator) as service:
        await apply(service, "red")
        (wedged,) = simulator.clients
        wedged.transport.pause_reading()
        assert (await service.ask(Status())).exit_status == 3
        await until(lambda: service.report.state is State.IN_SYNC)
        wedged.transport.resume_reading()
        await until(lambda: wedged not in simulator.clients)
        assert not simulator.died


async def test_a_command_that_gives_up_on_a_stalled_server_does_not_kill_it():
    async with simulated(sticks(1), 4, dies_on_hang_up=True) as simulator:
        simulator.stall()
        assert (await holdlight("--server", simulator.address, "status")).status == 3
        simulator.stall(False)
        await until(lambda: not simulator.clients)
        assert not simulator.died


async def test_a_constant_readback_is_not_painted_onto_a_zone_that_is_left_alone():
    hub = build("deeprgb")
    async with simulated([hub], 4, constant=WHITE) as simulator:
        async with serving(simulator) as service:
            await apply(service, "lime")
            await service.ask(EditZones(("Rear",), ignore=True))
        async with serving(simulator) as service:
            await apply(service, "red")
    assert (light(hub, "Front"), light(hub, "Rear")) == (RED * 4, GREEN * 4)


async def test_a_constant_white_is_not_painted_onto_a_zone_that_was_never_lit():
    cooler = build("fury")
    cooler.run_mode("Direct")
    cooler.set_colours(0, GREEN * 24)
    async with simulated([cooler], 4, constant=WHITE) as simulator, serving(simulator) as service:
        await apply(service, "red", zone="Fury Slot 2")
    assert (light(cooler, "Fury Slot 2"), light(cooler, "Fury Slot 4")) == (RED * 12, GREEN * 12)


async def test_a_constant_that_happens_to_match_confirms_nothing_on_a_wearing_device():
    gpu = build("sapphire")
    gpu.run_mode("Static")
    async with simulated([], 4, constant=WHITE) as simulator:
        async with serving(simulator, resident=False) as command:
            await apply(command, "white")
        simulator.plug([gpu])
        async with serving(simulator, resident=False) as command:
            assert (await command.ask(Status())).report.zones[0].reason.startswith("not sent yet")
            assert findings(await apply(command, "white")) == {SENT}
    assert light(gpu) == WHITE


def test_a_readback_that_is_exact_again_is_no_longer_taken_for_rounded():
    assert Echo.ROUNDED.after_write(BLUE, GREEN, GREEN) is Echo.EXACT


async def test_a_device_that_went_undescribed_for_a_while_is_found_again(monkeypatch):
    monkeypatch.setattr(connection, "RELIST_SECONDS", 0.1)
    machines = sticks(2)
    async with simulated(machines, 4) as simulator:
        handle = simulator.handle
        simulator.handle = lambda client, *request: request[:2] == (0, 1) or handle(client, *request)
        async with serving(simulator) as service:
            await apply(service, "red")
            simulator.handle = handle
            await until(lambda: all_show(machines, RED))


@pytest.mark.parametrize("ending", ["pause", "quit"])
async def test_a_pause_or_a_quit_does_not_drop_the_repeats_that_are_owed(ending, monkeypatch):
    monkeypatch.setattr(policy, "SLOWEST_WRITE_SECONDS", 0.9)
    (stick,) = sticks(1)
    async with simulated([stick], 4) as simulator, serving(simulator) as service:
        stick.faults.busy = 0.6
        await apply(service, "red")
        await apply(service, "blue")
        if ending == "pause":
            await service.ask(Pause())
            assert light(stick) == BLUE * 8
    assert light(stick) == BLUE * 8
