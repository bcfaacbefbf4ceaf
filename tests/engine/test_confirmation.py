"""A zone is confirmed only by a read that was asked for during the request, after the last write."""

import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from openrgb.utils import PacketType

from app.desktop.power import PowerEvent
from app.engine.channel import quirks_for
from app.hardware import exchange
from app.hardware.simulator.catalogue import build, catalogue
from app.lighting.absence import Absence
from app.lighting.change import Change
from app.lighting.choice import Choice, Effect, Pinned, WholePalette
from app.lighting.echo import Echo
from app.lighting.identity import identity_of
from app.lighting.judge import Progress, judge, layouts_of
from app.lighting.plan import Resend, Resize, SetMode, plan
from app.lighting.render import render
from app.lighting.report import State
from app.lighting.rig import DeviceFacts, Rig, ZoneFacts
from app.lighting.scene import Scene
from app.lighting.stage import Stage
from app.lighting.target import Look
from app.lighting.traits import traits_of
from app.service import requests
from tests.support.product import BLACK, apply, light, serving, simulated, sticks

READ = PacketType.REQUEST_CONTROLLER_DATA
REQUESTS = [
    requests.Status(),
    requests.Apply(Change(colours=("red",))),
    requests.Apply(Change(("ram",), ("red",))),
    requests.Restore(),
    requests.TakeBack(),
    requests.KeepTheirs(),
    requests.Pause(True),
    requests.Pause(False),
    requests.Snooze(),
    requests.EditZones(("ram",), note="Slot 2"),
    requests.EditDevices(("gpu",)),
    requests.Doctor(),
]


def overheard(simulator):
    """Grows by the device and kind of each request that the server gets."""
    heard, handle = [], simulator.handle

    def listen(client, device, kind, body):
        heard.append((device, kind))
        handle(client, device, kind, body)

    simulator.handle = listen
    return heard


@pytest.mark.parametrize("protocol", [4, 6])
async def test_every_request_ends_with_a_read_of_every_device(protocol):
    async with (
        simulated([build("ene"), build("zotac")], protocol) as simulator,
        serving(simulator) as service,
    ):
        await apply(service, "red")
        heard = overheard(simulator)
        for request in REQUESTS:
            heard.clear()
            assert (await service.ask(request)).report.state is State.IN_SYNC, request
            last = {device: kind for device, kind in heard if kind == READ or kind > 1000}
            assert list(last.values()) == [READ, READ], request


@pytest.mark.parametrize("request_", REQUESTS, ids=repr)
async def test_a_frozen_server_confirms_nothing(request_, monkeypatch):
    monkeypatch.setattr(exchange, "WATCHDOG_SECONDS", 0.05)
    async with simulated([build("ene"), build("zotac")]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        simulator.stall()
        reply = await service.ask(request_)
        assert (reply.report.exit_status, reply.report.in_state(State.IN_SYNC)) == (3, [])


async def test_a_zone_is_not_confirmed_while_its_resend_is_under_way():
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        stick.faults.delay = 0.1
        resending = asyncio.create_task(service.ask(requests.Restore(resend=True)))
        await asyncio.sleep(0)
        assert (await service.ask(requests.Status())).report.state is State.APPLYING
        assert (await resending).exit_status == 0


async def test_a_test_pattern_shows_through_the_lock_overlay():
    (stick,), seen = sticks(1), set()
    async with simulated([stick]) as simulator, serving(simulator) as service:
        await service.set("sleep", off_on_lock=True)
        await apply(service, "red")
        await service.power(PowerEvent.LOCK)
        simulator.on_change = lambda: seen.add(light(stick))
        await service.ask(requests.Identify(("ram",), seconds=0.1))
        assert (seen, light(stick)) == ({b"\xa0" * 24, BLACK * 8}, BLACK * 8)


colours = st.lists(st.sampled_from(["#ff0000", "#0000ff", "#ffffff", "#203040"]), max_size=3).map(tuple)


def drawn_look(data, device):
    effects = st.sampled_from(["", "", *(mode.name for mode in device.modes)])
    tints = colours.map(lambda own: Pinned(own) if own else WholePalette())
    shows = st.builds(lambda name, tint: Effect(name, tint=tint) if name else tint, effects, tints)
    choices = st.builds(Choice.showing, st.builds(Choice, off=st.booleans()), shows)
    ids = st.sampled_from([f"it/{zone.key}" for zone in device.zones])
    scene = Scene(
        data.draw(colours), power=data.draw(st.booleans()), zones=data.draw(st.dictionaries(ids, choices))
    )
    return Look(scene, absence=data.draw(st.sampled_from(Absence)))


def write_to(machine, write):
    if isinstance(write, Resize):
        machine.resize(write.zone, write.size)
    elif isinstance(write, SetMode):
        machine.set_mode(write.mode, write.zone, checked=True)
    elif write.zone is None:
        machine.set_colours(0, write.colours)
    else:
        machine.set_zone_colours(machine.reported.zones[write.zone], write.colours)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.sampled_from(list(catalogue())), st.sampled_from(Echo), st.data())
def test_in_sync_means_that_readback_equals_the_target_and_the_leds_show_it(model, echo, data):
    machine = build(model)
    quirks = quirks_for(machine.reported.name, machine.reported.description)
    traits = traits_of(machine.reported, quirks, "", echo, protocol=6)
    ignored = data.draw(st.sets(st.sampled_from([zone.key for zone in machine.reported.zones]), max_size=1))
    facts = DeviceFacts(identity_of(machine.reported), zones=dict.fromkeys(ignored, ZoneFacts(ignore=True)))
    stage = Stage(Rig(devices={"it": facts}), {})
    for _ in range(3):
        look = drawn_look(data, machine.reported)
        finished = data.draw(st.booleans())
        for resend in (Resend.MODE_AND_COLOURS, Resend.COLOURS)[: 2 if finished else 1]:
            for write in plan(
                machine.reported,
                render(machine.reported, key="it", stage=stage, traits=traits, look=look),
                resend,
            ):
                write_to(machine, write)
        device = machine.reported
        if disturbed := data.draw(st.booleans()):
            spoilt = bytearray(device.colours)
            spoilt[data.draw(st.integers(0, len(spoilt) - 1))] ^= data.draw(st.sampled_from([1, 128]))
            device = replace(device, colours=bytes(spoilt))
        layouts = layouts_of("it", stage, label="It", device=device, traits=traits, quirks=quirks)
        for zone in judge(
            layouts, device, render(device, key="it", stage=stage, traits=traits, look=look), look, Progress()
        ):
            if zone.state is not State.IN_SYNC:
                continue
            assert echo is not Echo.CONSTANT
            assert zone.target_effect == zone.reported_effect
            assert zone.target == zone.reported or (zone.target_effect and not zone.target)
            if finished and not disturbed:
                shown = light(machine, zone.layout.zone)
                assert shown == zone.target_effect or shown[: len(zone.target)] == zone.target != b""
