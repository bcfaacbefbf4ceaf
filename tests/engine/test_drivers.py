"""What real drivers do behind the server, judged by the simulator's physical LEDs."""

import asyncio

import pytest
from msgspec.structs import replace
from openrgb.utils import PacketType

from app.colour.led import split_leds
from app.desktop.places import find_places
from app.desktop.power import PowerEvent
from app.errors import BadInput
from app.hardware.simulator.catalogue import build, catalogue
from app.lighting.change import Change
from app.lighting.choice import Effect
from app.lighting.fixture import Fixture
from app.lighting.report import State, Why
from app.lighting.styles import Across
from app.service.requests import (
    Doctor,
    EditDevices,
    EditZones,
    HeaderAnswer,
    Headers,
    History,
    KeepTheirs,
    Preview,
    Restore,
)
from tests.support.product import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    all_show,
    apply,
    board,
    light,
    rival_writes,
    serving,
    simulated,
    zone_of,
)
from tests.support.system import until

both_protocols = pytest.mark.parametrize("protocol", [4, 6])


async def test_a_zone_effect_runs_and_ends_where_direct_takes_the_entire_device():
    cooler = build("kraken")
    async with simulated([cooler]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        assert (await apply(service, "blue", zone="Ring", shows=Effect("Fading"))).exit_status == 0
        assert (light(cooler, "Ring"), light(cooler, "Logo")) == ("Fading", RED)
        assert (await apply(service, power=False)).exit_status == 0
        assert all_show([cooler], BLACK)
        assert (await apply(service, "lime", "blue", follow=True, across=Across.ZONES)).exit_status == 0
        assert split_leds(light(cooler, "Ring"))[::7] == [GREEN, BLUE]


async def test_a_switch_to_direct_shows_none_of_the_old_colours():
    cooler, seen = build("kraken"), set()
    async with simulated([cooler]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        cooler.run_mode("Fading")
        simulator.announce(cooler)
        simulator.on_change = lambda: seen.add(light(cooler, "Logo"))
        await apply(service, "blue")
    assert seen == {"Fading", BLUE}


@both_protocols
@pytest.mark.parametrize("model", ["deeprgb", "asrock"])
async def test_leaving_a_zone_alone_stops_no_other_where_zone_writes_fail(model, protocol):
    machine = build(model)
    lit, alone = (zone.name for zone in machine.reported.zones)
    async with simulated([machine], protocol) as simulator, serving(simulator) as service:
        await apply(service, "lime")
        await service.ask(EditZones((alone,), ignore=True))
        assert (await apply(service, "red", "blue")).exit_status == 0
    leds = split_leds(light(machine, lit))
    assert (leds[0], leds[-1], set(split_leds(light(machine, alone)))) == (RED, BLUE, {GREEN})


async def test_a_whole_device_write_carries_what_another_program_last_set():
    hub = build("deeprgb")
    async with simulated([hub]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        await service.ask(KeepTheirs(("Front",)))
        for colour in (GREEN, BLACK):  # the second comes too soon to have been read
            rival_writes(simulator, hub, colour)
            await asyncio.sleep(0.01)
        await apply(service, "blue")
    assert (light(hub, "Front"), light(hub, "Rear")) == (BLACK + RED * 3, BLUE * 4)


async def test_where_zone_writes_work_a_zone_that_is_left_alone_gets_no_bytes():
    machine = board(ARGB_V2_1=3)
    async with simulated([machine]) as simulator, serving(simulator) as service:
        await service.ask(EditZones(("LED_C",), ignore=True))
        await apply(service, "red")
    assert PacketType.RGBCONTROLLER_UPDATELEDS not in machine.received


async def test_a_hub_whose_custom_mode_sends_nothing_is_lit_by_static_and_counts_fans():
    hub = build("unihub_sl")
    async with simulated([hub]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        assert light(hub) == RED * 3
        with pytest.raises(BadInput, match="0 to 4 fans"):
            await service.ask(EditZones(("Channel 2",), leds=48))


@pytest.mark.usefixtures("no_burst_limit")
@pytest.mark.parametrize(
    ("model", "marked", "rationed"),
    [
        ("unihub_v2", "", False),
        ("unihub_sl", "", False),
        ("asrock", "", True),
        ("sapphire", "", True),
        ("sapphire", "free", False),
        ("ene", "wearing", True),
    ],
)
async def test_a_slideshow_is_rationed_by_quirk_and_by_the_owners_word(model, marked, rationed):
    machine = build(model)
    async with simulated([machine]) as simulator, serving(simulator) as service:
        await service.ask(EditDevices(("all",), writes=marked))
        await service.follow_wallpaper("#ff0000")
        for number in range(72):
            await service.put_up_wallpaper(("#00ff00", "#0000ff")[number % 2])
        await service.put_up_wallpaper("#ff0000")
        assert (all_show([machine], RED), service.report.zones[0].wears_flash) == (not rationed, rationed)
    assert not rationed or len(machine.received) == 2 + 24


@pytest.mark.parametrize(("model", "most"), [("g810", 10), ("ene", 3), ("unihub_v2", 1)])
async def test_a_fade_keeps_to_the_rate_that_the_bus_can_bear(model, most):
    machine = build(model)
    async with simulated([machine]) as simulator, serving(simulator, fades=True) as service:
        await apply(service, "red")
        machine.received = []
        await apply(service, "blue")
        assert 1 <= len(machine.received) <= most


async def test_a_preview_keeps_to_that_rate_too(clock):
    hub = build("unihub_v2")
    async with simulated([hub]) as simulator, serving(simulator, clock=clock) as service:
        await apply(service, "red")
        hub.received, began = [], clock.monotonic()
        for brightness in range(20, -1, -1):
            await service.ask(Preview(Change(brightness=brightness)))
            await asyncio.sleep(0.005)
        await until(lambda: all_show([hub], BLACK))
        assert len(hub.received) <= 2 * (clock.monotonic() - began) + 2


async def test_the_size_that_would_disable_a_header_is_never_sent():
    machine = build("asrock")
    async with simulated([machine]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        with pytest.raises(BadInput, match="give it 31"):
            await service.ask(EditZones(("Addressable Header 1",), leds=30))
        with find_places().rig.open("a") as rig:
            rig.write('\n[devices.asrock-b650-steel-legend.zones."Addressable Header 1"]\nleds = 30\n')
        await until(lambda: service.report.zones[0].layout.facts.leds == 30)
        zone = (await apply(service, "blue")).report.zones[0]
    assert (zone.why, all_show([machine], BLUE)) == (Why.CONFLICT, True)


@pytest.mark.parametrize(("protocol", "name"), [(4, "NZXT Kraken X3"), (6, "Some other cooler")])
async def test_a_device_that_finds_its_own_sizes_is_not_offered_for_resizing(protocol, name):
    async with simulated([build("kraken", name=name)], protocol) as simulator, serving(simulator) as service:
        assert (await apply(service, "red")).exit_status == 0
        with pytest.raises(BadInput, match="cannot be resized"):
            await service.ask(EditZones(("Spare",), leds=10))


async def test_a_static_mode_with_no_colour_limit_is_lit_where_the_server_allows_and_else_explained():
    old, new = build("k510"), build("k510")
    async with simulated([old], protocol=4) as simulator, serving(simulator) as service:
        assert ((await apply(service, "red")).exit_status, light(old)) == (0, RED)
    async with simulated([new]) as simulator, serving(simulator) as service:
        (zone,) = (await apply(service, "red")).report.zones
    assert (zone.why, new.received) == (Why.CONFLICT, [])
    assert "takes no colour" in zone.reason


@both_protocols
@pytest.mark.parametrize("model", ["vengeance_pro", "g815"])
async def test_a_driver_that_skips_what_is_unchanged_is_relit_after_sleep(model, protocol, clock):
    machine = build(model)
    async with simulated([machine], protocol) as simulator:
        async with serving(simulator, clock=clock) as service:
            await apply(service, "red")
            machine.flash_writes = 0
            await apply(service, "blue")
            assert machine.flash_writes == 0
            machine.power_cycle()
            await service.power(PowerEvent.WAKE)
            await until(lambda: all_show([machine], BLUE))
        machine.power_cycle()
        async with serving(simulator, resident=False) as command:
            assert (await apply(command, "blue")).exit_status == 0
    assert all_show([machine], BLUE)


async def test_an_empty_effects_only_header_does_not_make_its_board_unreadable_on_protocol_5():
    machine = build("msi")
    machine.resize(0, 0)
    async with simulated([machine], protocol=5) as simulator, serving(simulator) as service:
        report = (await apply(service, "red")).report
        assert [zone.state for zone in report.zones] == [State.EMPTY, State.IN_SYNC]
        assert (await service.ask(Headers(HeaderAnswer.LIGHT))).report.state is State.IN_SYNC
    assert all_show([machine], RED)


async def test_off_is_not_confirmed_while_an_empty_header_may_run_on():
    machine = build("aura")
    machine.fixtures.append(Fixture("Fans", "Aura Addressable 1", 48))
    async with simulated([machine]) as simulator, serving(simulator) as service:
        reply = await apply(service, power=False)
        assert (reply.exit_status, light(machine, "Aura Addressable 1")) == (1, "Rainbow")
        assert "cannot light or darken" in reply.report.zones[1].reason
        await service.ask(Headers(HeaderAnswer.LIGHT))
    assert all_show([machine], BLACK)


async def test_headers_that_are_lit_without_counting_show_the_whole_palette_on_any_chain():
    machine, hub = board(), build("unihub_sl")
    machine.fixtures.append(Fixture("One fan", "ARGB_V2_1", 16))
    async with simulated([machine, hub]) as simulator, serving(simulator) as service:
        await apply(service, "red", "blue")
        checks = [check for check in (await service.ask(Doctor())).checks if check.level == "problem"]
        assert [check.name for check in checks if check.topic == "Devices"] == ["Empty headers"]
        report = (await service.ask(Headers(HeaderAnswer.LIGHT))).report
        assert (report.state, zone_of(report, "Channel 2").layout.size) == (State.IN_SYNC, 4)
        assert {RED, BLUE} <= set(split_leds(light(machine, "ARGB_V2_1")))
        assert zone_of(report, "ARGB_V2_1").layout.facts.confirmed == {}

        await service.ask(EditZones(("ARGB_V2_1",), leds=16))
        await apply(service, across=Across.ZONES)
    assert split_leds(light(machine, "ARGB_V2_1"))[::15] == [RED, BLUE]


async def test_a_conflict_between_the_owners_choices_is_not_blamed_on_another_program(clock):
    laptop = build("dell")
    async with simulated([laptop]) as simulator, serving(simulator, clock=clock) as service:
        await service.set("drift", restore_automatically=True)
        await apply(service, "red")
        assert (await apply(service, zone="Left", shows=Effect("Breathing"))).exit_status == 0
        reply = await apply(service, "blue", zone="Right")
        (zone,) = reply.scoped.zones
        assert (reply.exit_status, zone.why, zone.reason) == (
            1,
            Why.CONFLICT,
            "the whole device runs Breathing",
        )
        await service.let_pass(12)
        assert "0 zones" in (await service.ask(KeepTheirs())).message
        assert service.notices.shown == []
        assert {entry.kind for entry in (await service.ask(History())).history} == {"revision"}


async def test_white_is_declared_as_the_driver_that_dims_it_will_send_it():
    hub = build(
        replace(catalogue()["unihub_v2"], name="Lian Li Uni Hub - AL", description="Lian Li Uni Hub - AL")
    )
    async with simulated([hub]) as simulator, serving(simulator) as service:
        await apply(service, "white")
        assert (await service.ask(Restore())).exit_status == 0
    assert all_show([hub], bytes([153] * 3))


async def test_a_change_of_mode_after_sleep_leaves_no_zone_in_the_other_mode():
    machine = board(ARGB_V2_1=3)
    async with simulated([machine]) as simulator:
        async with serving(simulator, resident=False) as command:
            await apply(command, "red")
            await command.ask(EditZones(("LED_C",), ignore=True))
        async with serving(simulator, resident=False) as command:
            await apply(command, "blue")
    assert (machine.reported.mode.name, light(machine, "ARGB_V2_1")) == ("Direct", BLUE * 3)
    assert light(machine, "LED_C") == RED
