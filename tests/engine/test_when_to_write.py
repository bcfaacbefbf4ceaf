import asyncio
from datetime import datetime, timedelta

import pytest

from app.desktop.power import PowerEvent
from app.engine import policy
from app.hardware.simulator.catalogue import build
from app.lighting.change import Change
from app.lighting.report import State
from app.service.requests import History, Pause, Preview, Restore, Snooze, Status, Watching
from tests.support.clock import MovableClock
from tests.support.desktop import fake_logind
from tests.support.product import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    all_show,
    apply,
    light,
    rival_writes,
    serving,
    simulated,
    sticks,
    use_up_flash_writes,
)
from tests.support.system import until

pytestmark = pytest.mark.usefixtures("no_burst_limit")


async def test_nothing_is_written_until_something_is_declared(clock):
    machines = [*sticks(1), build("zotac")]
    async with simulated(machines) as simulator, serving(simulator, clock=clock) as service:
        await service.power(PowerEvent.WAKE)
        simulator.plug(machines, rescan=True)
        await service.let_pass(12)
        reply = await service.ask(Restore(resend=True))
    assert (reply.report.state, reply.exit_status) == (State.UNMANAGED, 1)
    assert [machine.received for machine in machines] == [[], []]


async def test_asking_twice_costs_no_flash_and_makes_no_revision():
    machines = [*sticks(1), build("zotac"), build("sapphire")]
    async with simulated(machines) as simulator:
        for _ in range(2):
            for machine in machines:
                machine.received = []
            async with serving(simulator, resident=False) as service:
                reply = await apply(service, "red", "blue")
    assert (reply.report.revision, [bool(machine.received) for machine in machines]) == (
        1,
        [True, False, False],
    )


async def test_start_sends_again_though_readback_matches_and_flash_once(clock):
    stick, gpu = build("ene"), build("zotac")
    async with simulated([stick, gpu]) as simulator:
        async with serving(simulator, resident=False, clock=clock) as service:
            await apply(service, "red")
        stick.power_cycle()
        gpu.power_cycle()
        async with serving(simulator, clock=clock) as service:
            await until(lambda: all_show([stick, gpu], RED))
            simulator.plug([stick, gpu], rescan=True)
            await service.let_pass(12)
            assert (gpu.flash_writes, service.notices.shown) == (2, [])


async def test_after_a_wake_the_physical_leds_are_right_again(bus):
    stick, late, gpu, clock = build("ene"), build("g810"), build("zotac"), MovableClock()
    async with (
        fake_logind() as logind,
        simulated([stick, late, gpu]) as simulator,
        serving(simulator, clock=clock) as service,
    ):
        await service.set("sleep", off_on_sleep=True)
        await apply(service, "red")
        await until(lambda: logind.inhibited)
        await logind.sleep()
        await until(lambda: all_show([stick, gpu], BLACK))
        for machine in (stick, late, gpu):
            machine.power_cycle()
        await logind.wake()
        await until(lambda: all_show([stick], RED))
        for seconds in (3, 7):
            await service.ask(Status())
            late.power_cycle()  # a USB device that comes back after the signal
            await clock.move(seconds)
            await until(lambda: all_show([stick, late, gpu], RED))
        await until(lambda: gpu.flash_writes == 4)  # red, dark, back, and once the devices have returned
        await until(lambda: service.report.state is State.IN_SYNC)
        assert (service.notices.shown, service.report.revision) == ([], 1)
        wake = await service.check("Wake")
        assert (wake.level, wake.outcome) == ("ok", "3 of 3 zones confirmed")


async def test_a_rescan_after_wake_is_optional():
    clock = MovableClock()
    async with simulated(sticks(1)) as simulator, serving(simulator, clock=clock) as service:
        await service.set("sleep", rescan_after_wake=True)
        before = set(simulator.ids)
        await service.power(PowerEvent.WAKE)
        await until(lambda: service.job("wake").last_fired)
        await clock.move(3)
        await until(lambda: set(simulator.ids) != before)


async def test_the_lock_darkens_free_devices_and_ends_without_losing_the_scene(bus):
    stick, gpu = build("ene"), build("zotac")
    async with fake_logind() as logind, simulated([stick, gpu]) as simulator, serving(simulator) as service:
        await service.set("sleep", off_on_lock=True)
        await apply(service, "red")
        await until(lambda: service.job("lock").live)
        await logind.lock()
        await until(lambda: all_show([stick], BLACK))
        await logind.unlock()
        await until(lambda: all_show([stick], RED))
        assert (gpu.flash_writes, service.report.revision, service.notices.shown) == (1, 1, [])


async def test_night_hours_lie_over_the_scene():
    (stick,) = sticks(1)
    now = datetime.now()
    hours = {"start": f"{now - timedelta(hours=1):%H:%M}", "end": f"{now + timedelta(hours=1):%H:%M}"}
    async with simulated([stick]) as simulator:
        async with serving(simulator) as service:
            await apply(service, "white")
            await service.set("night", enabled=True, **hours)
            await until(lambda: 100 > light(stick)[0] > light(stick)[2])
            await until(lambda: service.job("night").last_fired)
        async with serving(simulator, resident=False) as command:
            assert (await command.ask(Status())).exit_status == 0
        async with serving(simulator) as service:
            await service.set("night", enabled=False)
            await until(lambda: light(stick) == b"\xff" * 24)
            assert service.report.revision == 1


@pytest.mark.parametrize("protocol", [4, 6])
async def test_another_program_is_not_fought_and_is_told_of_once(protocol, clock):
    first, second = sticks(2)
    async with simulated([first, second], protocol) as simulator, serving(simulator, clock=clock) as service:
        await service.ask(Watching(True))
        await apply(service, "red")
        rival_writes(simulator, first)
        await until(lambda: service.notices.shown)
        await service.let_pass(12)  # past the repeats of the final frame
        assert light(first)[:3] == GREEN
        assert service.notices.shown == [("Something changed your lights", "ENE DRAM 1: not as you set it")]

        rival_writes(simulator, second)
        await until(lambda: len(service.notices.shown[-1][1].splitlines()) == 2)
        service.notices.actions["Restore"]()
        await until(lambda: all_show([first, second], RED) and not service.snapshot.drifted_since)
        assert not service.notices.visible
        causes = [(entry.kind, entry.author) for entry in (await service.ask(History(9))).history]
        assert causes[:3] == [
            ("drift ended", "Holdlight"),
            ("drift", "another program"),
            ("drift", "another program"),
        ]


async def test_automatic_restore_gives_up_on_a_contested_zone(clock):
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator, clock=clock) as service:
        await service.set("drift", restore_automatically=True)
        await apply(service, "red")
        for _ in range(3):
            rival_writes(simulator, stick)
            await until(lambda: light(stick) == RED * 8)
            await service.settled()
        assert service.notices.shown == []
        rival_writes(simulator, stick)
        await until(lambda: service.notices.shown)
        await service.let_pass(12)
        assert ([title for title, _ in service.notices.shown], light(stick)[:3]) == (
            ["Something keeps changing your lights"],
            GREEN,
        )


async def test_snooze_silences_notifications_until_it_ends():
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        await service.ask(Snooze(60))
        rival_writes(simulator, stick)
        await until(lambda: service.snapshot.drifted_since)
        assert service.notices.shown == []
        await service.ask(Snooze(0))
        await until(lambda: service.notices.shown)


async def test_pause_stops_automatic_writes_across_a_restart_but_not_apply(clock):
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator:
        async with serving(simulator, clock=clock) as service:
            await apply(service, "red")
            await service.ask(Pause())
        stick.received = []
        async with serving(simulator, clock=clock) as service:
            await service.power(PowerEvent.WAKE)
            await service.let_pass(12)
            assert stick.received == []
            await apply(service, "blue")
            assert light(stick) == BLUE * 8
            stick.power_cycle()
            await service.ask(Pause(False))
            assert light(stick) == BLUE * 8


async def test_a_hundred_wallpapers_cost_a_gpu_only_its_allowance():
    stick, gpu = build("ene"), build("zotac")
    async with simulated([stick, gpu]) as simulator:
        for shades in (range(50), range(50, 100)):  # with a restart in between
            async with serving(simulator) as service:
                await service.follow_wallpaper("#ffffff")
                for shade in shades:
                    await service.put_up_wallpaper(f"#ff{2 * shade + 50:02x}00")
                report, notices = service.report, service.notices.shown
        assert gpu.flash_writes == policy.AUTOMATIC_PER_DAY + 3  # two requests, and the second start
        assert ([zone.state for zone in report.zones], notices) == ([State.IN_SYNC, State.DEFERRED], [])
        assert "until midnight" in report.zones[1].reason

        async with serving(simulator, resident=False) as command:
            assert command.report.state is State.DEFERRED


async def test_even_the_owner_gets_at_most_200_flash_writes_a_day():
    gpu = build("sapphire")
    async with simulated([gpu]) as simulator, serving(simulator, resident=False) as service:
        for shade in range(230):
            reply = await apply(service, ("red", "blue")[shade % 2], brightness=100 - shade % 3)
    assert (gpu.flash_writes, reply.report.state) == (200, State.DEFERRED)


async def test_a_burst_merges_on_a_flash_device_and_a_slider_preview_skips_it(monkeypatch):
    monkeypatch.setattr(policy, "FLASH_BURST_SECONDS", 1.5)
    stick, gpu = build("ene"), build("zotac")
    async with simulated([stick, gpu]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        await service.ask(Preview(Change(brightness=0)))
        await until(lambda: all_show([stick], BLACK))
        assert (gpu.flash_writes, service.report.revision) == (1, 1)
        requests = []
        for brightness in range(81, 101):
            requests.append(asyncio.create_task(apply(service, brightness=brightness)))
            await asyncio.sleep(0.01)
        await asyncio.wait(requests)
    assert all_show([stick, gpu], RED)
    assert gpu.flash_writes <= 4


@pytest.mark.parametrize("protocol", [4, 6])
async def test_a_fade_passes_between_the_scenes_without_drift_or_flash_writes(protocol):
    stick, gpu, frames, states = build("ene"), build("zotac"), set(), set()
    async with simulated([stick, gpu], protocol) as simulator, serving(simulator, fades=True) as service:
        await apply(service, "red")
        simulator.on_change = lambda: frames.add(light(stick)[:3])
        service.subscribe(lambda: states.add(service.report.state))
        assert (await apply(service, "blue")).exit_status == 0
    assert frames > {BLUE} | {frame for frame in frames if not (frame[0] and frame[2])}
    assert (light(stick), gpu.flash_writes, State.DRIFTED in states) == (BLUE * 8, 2, False)


async def test_the_last_flash_write_of_the_day_is_not_a_mode_without_its_colours():
    gpu = build("sapphire")
    async with simulated([gpu]) as simulator, serving(simulator, resident=False) as service:
        await apply(service, "red")
        await use_up_flash_writes(service, gpu, leaving=1)
        gpu.run_mode("Rainbow Wave")
        simulator.announce(gpu)
        assert ((await service.ask(Restore())).report.state, light(gpu)) == (State.DEFERRED, "Rainbow Wave")


async def test_a_wake_during_a_pause_is_made_up_for():
    stick, gpu = build("ene"), build("zotac")
    async with simulated([stick, gpu]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        await service.ask(Pause())
        stick.power_cycle()
        gpu.power_cycle()
        await service.power(PowerEvent.WAKE)
        await apply(service, "blue", zone="ram")
        assert light(stick) == BLUE * 8
        await service.ask(Pause(False))
        assert light(gpu) == RED


async def test_turning_a_wearing_device_off_again_costs_no_write():
    gpu = build("zotac")
    async with simulated([gpu]) as simulator:
        for _ in range(3):
            async with serving(simulator, resident=False) as command:
                assert (await apply(command, power=False)).exit_status == 0
    assert (light(gpu), gpu.flash_writes) == (BLACK, 1)


async def test_night_hours_that_end_as_they_start_are_not_called_live():
    async with simulated(sticks(1)) as simulator, serving(simulator) as service:
        await service.set("night", enabled=True, start="7:00", end="07:00")
        assert (await service.check("Night hours")).level == "problem"
