"""What a device is owed is written in the end, and is never called confirmed before."""

import asyncio

import pytest

from app.desktop.power import PowerEvent
from app.engine import policy
from app.hardware.simulator.catalogue import build
from app.lighting.change import Change
from app.lighting.report import State, Why
from app.service.requests import Doctor, EditDevices, History, Pause, Preview, Restore, Status
from app.storage.database import StorageError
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
both_protocols = pytest.mark.parametrize("protocol", [4, 6])
HOUR = 3600


async def slideshow(service, pictures):
    """The last is blue."""
    for number in range(pictures):
        await service.put_up_wallpaper(("#00ff00", "#0000ff")[(pictures - number) % 2])


async def wake(service, clock):
    """Returns once the last round is over."""
    await service.power(PowerEvent.WAKE)
    for seconds, _ in policy.WAKE_ROUNDS:
        before = service.job("wake").last_fired
        await clock.move(seconds)
        await until(lambda before=before: service.job("wake").last_fired != before)


async def test_a_write_that_was_held_back_is_made_at_midnight(clock):
    gpu = build("zotac")
    async with simulated([gpu]) as simulator, serving(simulator, clock=clock) as service:
        await service.follow_wallpaper("#ff0000")
        await slideshow(service, 25)
        assert (light(gpu), service.report.state) == (GREEN, State.DEFERRED)
        await clock.move(11.9 * HOUR)
        assert light(gpu) == GREEN
        await clock.move(0.2 * HOUR)
        await until(lambda: light(gpu) == BLUE and service.report.state is State.IN_SYNC)
        assert service.notices.shown == []


async def test_a_resend_that_was_held_back_is_deferred_though_readback_matches(clock):
    gpu = build("zotac")
    async with simulated([gpu]) as simulator, serving(simulator, clock=clock) as service:
        await apply(service, "red")
        await use_up_flash_writes(service, gpu, leaving=0)
        gpu.power_cycle()
        reply = await service.ask(Restore(resend=True))
        assert (reply.exit_status, reply.report.state, light(gpu)) == (1, State.DEFERRED, "Rainbow")
        simulator.plug([gpu], rescan=True)
        await until(lambda: service.report.state is State.DEFERRED)
        await clock.move(13 * HOUR)
        await until(lambda: light(gpu) == RED)


@both_protocols
async def test_a_device_that_comes_back_after_the_last_round_gets_its_write(protocol, clock):
    stick, gpu = build("ene"), build("zotac")
    async with simulated([stick, gpu], protocol) as simulator, serving(simulator, clock=clock) as service:
        await service.follow_wallpaper("#ff0000")
        await slideshow(service, 24)  # so that only what the wake owes it can be written
        gpu.power_cycle()
        simulator.plug([stick])
        await until(lambda: service.report.in_state(State.MISSING))
        await wake(service, clock)
        await clock.move(HOUR)
        simulator.plug([stick, gpu])
        await until(lambda: light(gpu) == BLUE)
        assert gpu.flash_writes == 26


async def test_after_a_wake_a_wearing_device_is_unknown_until_its_one_write(clock):
    gpu = build("zotac")
    async with simulated([gpu]) as simulator, serving(simulator, clock=clock) as service:
        await apply(service, "red")
        gpu.power_cycle()
        await service.power(PowerEvent.WAKE)
        await until(lambda: service.job("wake").last_fired)
        reply = await service.ask(Status())
        assert (reply.exit_status, reply.report.zones[0].why) == (1, Why.SLEPT)
        await wake(service, clock)
        assert (light(gpu), gpu.flash_writes, service.report.state) == (RED, 2, State.IN_SYNC)


@both_protocols
async def test_a_list_change_just_after_the_start_loses_no_write(protocol):
    gpu, mouse = build("zotac"), build("mouse")
    async with simulated([gpu], protocol) as simulator:
        async with serving(simulator, resident=False) as command:
            await apply(command, "red")
        gpu.power_cycle()
        gpu.faults.ignored, gpu.received, handle = 1, [], simulator.handle

        def change_the_list_under_the_first_write(client, *request):
            if request[1] > 1000 and mouse not in simulator.machines:
                simulator.plug([mouse, gpu], rescan=True)
                gpu.faults.ignored = 0
            else:
                handle(client, *request)

        simulator.handle = change_the_list_under_the_first_write
        async with serving(simulator) as service:
            await until(lambda: service.report.state is State.IN_SYNC)
            assert light(gpu) == RED


async def test_a_single_command_knows_that_the_computer_has_slept(clock):
    stick, gpu = build("ene"), build("zotac")
    async with simulated([stick, gpu]) as simulator:

        async def command(ask):
            async with serving(simulator, resident=False, clock=clock) as service:
                return await ask(service)

        await command(lambda service: apply(service, "red"))
        clock.suspend(HOUR)
        stick.power_cycle()
        gpu.power_cycle()
        reply = await command(lambda service: service.ask(Status()))
        assert reply.report.summary == "2 of 2 zones not sent since the computer slept"
        for _ in range(2):
            assert (await command(lambda service: apply(service, "red"))).exit_status == 0
            assert (all_show([stick, gpu], RED), gpu.flash_writes) == (True, 2)


async def test_a_wearing_device_goes_dark_once_an_absence_has_lasted_and_always_comes_back(clock):
    gpu = build("zotac")
    async with simulated([gpu]) as simulator, serving(simulator, clock=clock) as service:
        await service.set("sleep", off_on_lock=True)
        await apply(service, "red")
        await service.power(PowerEvent.LOCK)
        await clock.move(policy.ABSENCE_LASTS_SECONDS - 10)
        await service.power(PowerEvent.UNLOCK)
        await clock.move(HOUR)
        assert gpu.flash_writes == 1

        await service.power(PowerEvent.LOCK)
        await clock.move(policy.ABSENCE_LASTS_SECONDS)
        await until(lambda: light(gpu) == BLACK)
        await use_up_flash_writes(service, gpu, leaving=0)
        await service.ask(Pause())
        await service.power(PowerEvent.UNLOCK)
        assert light(gpu) == RED


async def test_a_pause_lets_nothing_through_but_what_is_asked_for(clock):
    stick, mouse = build("ene"), build("mouse")
    async with simulated([stick, mouse]) as simulator, serving(simulator, clock=clock, fades=True) as service:
        await service.set("sleep", off_on_lock=True)
        await service.set("drift", restore_automatically=True)
        await service.ask(EditDevices(("ram",), refresh_seconds=5))
        simulator.plug([stick])
        await until(lambda: service.report.in_state(State.AWAY))
        await apply(service, "red")
        await service.ask(Pause())
        stick.received = []
        await apply(service, "blue")
        assert len(stick.received) == 3  # no fade, and the repeats before the reply

        stick.received = []
        await service.ask(Preview(Change(brightness=10)))
        await service.set("night", enabled=True, start="00:00", end="23:59")
        await service.power(PowerEvent.LOCK)
        simulator.plug([stick, mouse], rescan=True)
        rival_writes(simulator, stick)
        await wake(service, clock)
        await clock.move(13 * HOUR)
        assert (stick.received, mouse.received) == ([], [])


async def test_the_owner_stepping_in_ends_a_contest(clock):
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator, clock=clock) as service:
        await service.set("drift", restore_automatically=True)
        await apply(service, "red")
        while not service.notices.shown:
            rival_writes(simulator, stick)
            await service.let_pass(1)
        assert service.notices.shown[0][0] == "Something keeps changing your lights"
        await service.ask(Restore())
        rival_writes(simulator, stick)
        await until(lambda: light(stick) == RED * 8)


async def test_a_contest_ends_with_its_episode(clock):
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator, clock=clock) as service:
        await service.set("drift", restore_automatically=True)
        await apply(service, "red")
        while not service.notices.shown:
            rival_writes(simulator, stick)
            await service.let_pass(1)
        rival_writes(simulator, stick, RED)
        await until(lambda: not service.notices.visible)
        await clock.move(61)
        rival_writes(simulator, stick)
        await until(lambda: light(stick) == RED * 8)


async def test_a_request_is_superseded_only_by_one_that_overrides_it():
    stick, keyboard = build("ene"), build("g810")
    async with simulated([stick, keyboard]) as simulator, serving(simulator) as service:
        await apply(service, "white")
        stick.faults.delay = 0.05
        overridden, last = await asyncio.gather(apply(service, "red"), apply(service, "blue"))
        assert (overridden.superseded, overridden.exit_status, last.exit_status) == (True, 1, 0)
        both = await asyncio.gather(
            apply(service, "red", zone="ram"), apply(service, "lime", zone="keyboard")
        )
        assert [reply.exit_status for reply in both] == [0, 0]
    assert (light(stick), light(keyboard)) == (RED * 8, GREEN * 117)


async def test_a_task_that_fails_shows_in_the_report_and_in_doctor(monkeypatch):
    async def broken(*_):
        raise RuntimeError("the bus fell over")

    monkeypatch.setattr("app.desktop.session.watch_power", broken)
    async with simulated(sticks(1)) as simulator, serving(simulator) as service:
        reply = await service.ask(Doctor())
    wake_check = next(check for check in reply.checks if check.name == "Wake")
    assert reply.report.notes == ("Holdlight's power task stopped: the bus fell over",)
    assert (wake_check.level, wake_check.detail) == ("problem", reply.report.notes[0])


async def test_a_lane_that_fails_says_so_and_takes_no_other_down(monkeypatch):
    stick, gpu = build("ene"), build("zotac")
    async with simulated([stick, gpu]) as simulator, serving(simulator) as service:
        with monkeypatch.context() as patch:
            patch.setattr("app.engine.flash.FlashLedger.admit", lambda *_: 1 / 0)
            reply = await apply(service, "red")
        assert [zone.state for zone in reply.report.zones] == [State.IN_SYNC, State.UNKNOWN]
        assert "ZeroDivisionError" in reply.report.zones[1].reason
        assert (await service.ask(Restore())).exit_status == 0


async def test_with_a_failing_journal_free_devices_are_restored_and_no_flash_write_goes_uncounted(
    upset_journal,
):
    stick, gpu = build("ene"), build("zotac")
    async with simulated([stick, gpu]) as simulator, serving(simulator) as service:
        await apply(service, "red")
        upset_journal("query_only = ON")
        with pytest.raises(StorageError):
            await apply(service, "blue")
        rival_writes(simulator, stick)
        await until(lambda: service.notices.shown)
        reply = await service.ask(Restore(resend=True))
        assert [zone.state for zone in reply.report.zones] == [State.IN_SYNC, State.DEFERRED]
        assert (light(stick), gpu.flash_writes) == (RED * 8, 1)
        assert "journal.sqlite" in reply.report.notes[0]

        upset_journal("query_only = OFF")
        reply = await service.ask(Restore())
        assert (reply.exit_status, reply.report.notes, gpu.flash_writes) == (0, (), 2)
        assert (await service.ask(History())).history[0].kind != "drift"
