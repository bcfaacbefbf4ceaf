"""Motion moves what is free to write, stays confirmed, and gives way."""

import asyncio
from itertools import pairwise

import pytest

from app.agent.assistant import Assistant
from app.colour.led import split_leds
from app.desktop.power import PowerEvent
from app.hardware.simulator.catalogue import build
from app.lighting.report import State
from app.lighting.styles import Across, Motion
from app.service.requests import EditZones, Pause, Restore, Status
from tests.support.product import (
    BLACK,
    GREEN,
    RED,
    all_show,
    apply,
    board,
    light,
    rival_writes,
    serving,
    simulated,
)
from tests.support.system import until

both_protocols = pytest.mark.parametrize("protocol", [4, 6])


async def moves(machine, frames=6, zone=None):
    seen = set()
    await until(lambda: seen.add(light(machine, zone)) or len(seen) > frames)
    return seen


@both_protocols
@pytest.mark.parametrize("motion", [Motion.FLOW, Motion.BREATHE, Motion.WAVE])
async def test_it_moves_stays_in_sync_and_spares_slow_and_wearing_devices(protocol, motion):
    keyboard, stick, gpu, states = build("g810"), build("ene"), build("zotac"), set()
    async with simulated([keyboard, stick, gpu], protocol) as simulator, serving(simulator) as service:
        await apply(service, "red", "blue", motion=motion, speed=100)
        service.subscribe(lambda: states.add(service.report.state))
        keyboard.received, stick.received, gpu.received = [], [], []
        await moves(keyboard, frames=20)
        reply = await service.ask(Status())
        assert (reply.exit_status, [bool(zone.still) for zone in reply.report.zones]) == (
            0,
            [True, True, False],
        )
        assert 0 < len(stick.received) <= len(keyboard.received) / 2 and gpu.received == []
        assert states <= {State.IN_SYNC} and service.notices.shown == []


@both_protocols
@pytest.mark.parametrize("change", ["colours", "mode"])
async def test_it_gives_way_on_that_device_alone_until_restored(protocol, change):
    keyboard, mouse = build("g810"), build("mouse")
    async with simulated([keyboard, mouse], protocol) as simulator, serving(simulator) as service:
        await apply(service, "red", "blue", motion=Motion.BREATHE, speed=100)
        await moves(keyboard)

        def rival_is_noticed():
            if change == "mode":
                keyboard.run_mode(keyboard.reported.modes[-1].name)
                simulator.announce(keyboard)
            else:
                rival_writes(simulator, keyboard)
            return service.report.zones[0].state is State.DRIFTED

        await until(rival_is_noticed)
        keyboard.received = []
        await moves(mouse, frames=10)
        assert keyboard.received == [] and service.report.zones[1].state is State.IN_SYNC
        assert (await service.ask(Restore())).exit_status == 0
        await moves(keyboard)


def filmed(simulator, machine):
    """A list that gets each frame that the machine shows from now on."""
    frames = [light(machine)]
    simulator.on_change = lambda: light(machine) == frames[-1] or frames.append(light(machine))
    return frames


def furthest_apart(one, other):
    return max(map(abs, map(int.__sub__, one, other)))


async def test_a_wave_starts_from_the_still_picture():
    keyboard = build("g810")
    async with simulated([keyboard]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        frames = filmed(simulator, keyboard)
        await apply(service, motion=Motion.WAVE, speed=0)
        await until(lambda: len(frames) > 25)
        assert max(furthest_apart(*pair) for pair in pairwise(frames)) < 60


@pytest.mark.parametrize("others", [[], ["mouse"]])
async def test_a_restored_device_goes_on_without_a_jump(others, clock):
    keyboard = build("g810")
    async with (
        simulated([keyboard, *map(build, others)]) as simulator,
        serving(simulator, clock=clock) as service,
    ):
        await apply(service, "red", motion=Motion.WAVE, speed=0)
        await clock.move(5)
        await moves(keyboard, frames=25)
        await until(lambda: rival_writes(simulator, keyboard) or service.report.in_state(State.DRIFTED))
        if others:
            await clock.move(5)
        await asyncio.sleep(1.2)  # motion looks once a second whether anything still moves
        frames = filmed(simulator, keyboard)
        await service.ask(Restore())
        await until(lambda: len(frames) > 6)
        assert max(furthest_apart(*pair) for pair in pairwise(frames[1:])) < 60


@both_protocols
async def test_frames_wait_for_a_slow_driver(protocol):
    keyboard = build("g810")
    async with simulated([keyboard], protocol) as simulator, serving(simulator) as service:
        await apply(service, "red", "blue", motion=Motion.WAVE)
        keyboard.faults.delay, keyboard.received = 0.15, []
        frames = filmed(simulator, keyboard)
        await until(lambda: len(frames) > 8)
        assert len(keyboard.received) <= len(frames) + 2
        assert (await apply(service, "green")).exit_status == 0


async def test_a_server_that_rounds_only_some_frames_is_not_taken_for_a_rival():
    mouse, states = build("mouse"), set()
    async with simulated([mouse], 4, rounds=True) as simulator, serving(simulator) as service:
        await apply(service, "red", "#ffff00", across=Across.ZONES)
        assert service.report.state is State.IN_SYNC  # as its one LED is red, which rounds to itself
        service.subscribe(lambda: states.add(service.report.state))
        await apply(service, motion=Motion.FLOW, speed=100)
        await moves(mouse, frames=40)
        assert State.DRIFTED not in states


async def test_a_rival_with_nearly_our_colours_is_not_taken_for_rounding():
    keyboard = build("g810")
    async with simulated([keyboard], 4) as simulator, serving(simulator) as service:
        await apply(service, "red", brightness=50, motion=Motion.BREATHE)
        await moves(keyboard)

        async def rival_is_noticed():
            rival_writes(simulator, keyboard, RED)
            await asyncio.sleep(0.5)
            return service.report.state is State.DRIFTED

        await until(rival_is_noticed)


@both_protocols
async def test_frames_that_the_server_drops_are_not_confirmed_for_long(protocol):
    keyboard = build("g810")
    async with simulated([keyboard], protocol) as simulator, serving(simulator) as service:
        await apply(service, "red", "blue", motion=Motion.FLOW, speed=100)
        keyboard.faults.ignored = 1
        await until(lambda: service.report.state is State.DRIFTED)


async def test_it_stops_while_dark_paused_or_on_battery(clock):
    keyboard = build("g810")
    async with simulated([keyboard]) as simulator, serving(simulator, clock=clock) as service:
        await service.set("sleep", off_on_lock=True)
        await apply(service, "red", motion=Motion.BREATHE, speed=100)

        async def rests_on(colour):
            await until(lambda: all_show([keyboard], colour))
            await service.let_pass(2)
            keyboard.received = []
            await service.let_pass(60)
            assert (keyboard.received, service.report.state) == ([], State.IN_SYNC)
            assert all_show([keyboard], colour)

        async def unplug(on_battery):
            service.on_battery = on_battery
            await service.set("lights", motion_on_battery=False)
            await service.let_pass(30)

        for stop, colour, go_on in (
            (apply(service, power=False), BLACK, apply(service, power=True)),
            (service.power(PowerEvent.LOCK), BLACK, service.power(PowerEvent.UNLOCK)),
            (service.ask(Pause()), RED, service.ask(Pause(False))),
            (unplug(on_battery=True), RED, unplug(on_battery=False)),
        ):
            await moves(keyboard)
            await stop
            await rests_on(colour)
            await go_on
        await moves(keyboard)


@both_protocols
async def test_a_zone_that_is_left_alone_keeps_what_its_owner_gives_it(protocol):
    machine = board(ARGB_V2_1=1, ARGB_V2_2=16)
    async with simulated([machine], protocol) as simulator, serving(simulator) as service:
        await apply(service, "white")
        await service.ask(EditZones(("ARGB_V2_1",), ignore=True))
        await apply(service, "red", "blue", motion=Motion.WAVE, speed=100)
        await moves(machine, zone="ARGB_V2_2")

        async def holds():
            rival_writes(simulator, machine)
            await moves(machine, zone="ARGB_V2_2")
            return light(machine, "ARGB_V2_1") == GREEN

        await until(holds)
        assert not service.report.in_state(State.DRIFTED)


async def test_keys_hold_their_colour_while_the_rest_flows():
    keyboard = build("g810")
    async with simulated([keyboard]) as simulator, serving(simulator) as service:
        await apply(service, "green", "blue", motion=Motion.FLOW, speed=100)
        await apply(service, "red", zone="keyboard", keys=("arrows",))
        assert {split_leds(frame).count(RED) for frame in await moves(keyboard)} == {4}


async def test_the_assistant_judges_by_the_picture_and_not_by_the_moment():
    keyboard = build("g810")
    async with simulated([keyboard]) as simulator, serving(simulator) as service:
        await apply(service, "red", "blue", brightness=50, motion=Motion.BREATHE, speed=100)
        for words in ("a bit brighter", "a bit dimmer") * 2:
            await moves(keyboard, frames=8)
            assert (await Assistant(service).turn(words)).verdict == "verified"
