import asyncio
import contextlib
from types import SimpleNamespace

import pytest

from app.desktop.power import PowerEvent, clock, watch_power
from tests.support.desktop import MANAGER, background, emit, fake_logind, on_bus
from tests.support.system import until

SLEEP, WAKE, LOCK, UNLOCK = PowerEvent


@pytest.fixture
def slept(monkeypatch):
    """Seconds that the clocks show the computer to have slept."""
    total = SimpleNamespace(seconds=0)
    real = clock._reading
    monkeypatch.setattr(clock, "_reading", lambda: real() + total.seconds)
    monkeypatch.setattr(clock, "TICK_SECONDS", 0.01)
    return total


@contextlib.asynccontextmanager
async def watching(also=None):
    events, status = [], {}

    async def on_event(event):
        events.append(event)
        if also:
            await also(event)

    async with background(watch_power(on_event, lambda name, *state: status.update({name: state}))):
        await until(lambda: len(status) == 2)
        yield events, status


async def test_sleep_waits_for_the_handler_every_time(bus):
    held = []

    async def slowly(event):
        await asyncio.sleep(0.1)
        held.append(logind.inhibited)

    async with fake_logind() as logind:
        async with watching(slowly) as (events, status):
            assert status["wake"] == (True, "logind")
            for rounds in (1, 2):
                await logind.sleep()
                await logind.wake()
                await until(lambda rounds=rounds: len(held) == 2 * rounds)
        assert events == [SLEEP, WAKE, SLEEP, WAKE]
        assert all(held)
        await until(lambda: not logind.inhibited)


async def test_a_failing_handler_neither_holds_sleep_nor_ends_the_watch(bus, caplog):
    async def fail(event):
        raise RuntimeError("handler broke")

    async with fake_logind() as logind, watching(fail) as (events, _):
        await logind.sleep()
        await logind.wake()
        await until(lambda: events == [SLEEP, WAKE])
    assert "handler broke" in caplog.text


async def test_a_wake_that_the_clock_and_logind_both_see_comes_once(bus, slept):
    async with fake_logind() as logind, watching() as (events, _):
        await logind.sleep()
        slept.seconds += 60
        await until(lambda: WAKE in events)
        await logind.wake()
        await logind.lock()
        await until(lambda: LOCK in events)
        assert events == [SLEEP, WAKE, LOCK]


async def test_a_lock_seen_twice_comes_once_and_other_sessions_do_not_count(bus):
    saver = ("/org/gnome/ScreenSaver", "org.gnome.ScreenSaver", "ActiveChanged", "b")
    async with fake_logind() as logind, on_bus(saver[1]) as gnome, watching() as (events, status):
        assert status["lock"][0]
        await logind.lock(session="/org/freedesktop/login1/session/other")
        await logind.wake()
        await until(lambda: events == [WAKE])
        await emit(gnome, *saver, True)
        await until(lambda: LOCK in events)
        await logind.lock()
        await logind.unlock()
        await until(lambda: UNLOCK in events)
        assert events == [WAKE, LOCK, UNLOCK]


async def test_another_login_does_not_end_a_lock_that_only_the_screen_saver_told(bus):
    saver = ("/org/xfce/ScreenSaver", "org.xfce.ScreenSaver", "ActiveChanged", "b")
    async with fake_logind() as logind, on_bus(saver[1]) as xfce, watching() as (events, _):
        await emit(xfce, *saver, True)
        await until(lambda: events == [LOCK])
        await emit(logind.bus, *MANAGER, "SessionNew", "so", "7", "/org/freedesktop/login1/session/cron")
        await logind.wake()
        await until(lambda: WAKE in events)
        assert events == [LOCK, WAKE]


async def test_with_no_bus_the_clock_sees_wake_and_lock_is_not_live(slept):
    async with watching() as (events, status):
        assert status["wake"][0]
        assert "clock" in status["wake"][1]
        assert not status["lock"][0]
        assert "bus cannot be reached" in status["lock"][1]
        await asyncio.sleep(0.05)
        assert not events
        slept.seconds += 60
        await until(lambda: events == [WAKE])


async def test_status_follows_logind_as_it_comes_and_goes(bus):
    async with watching() as (events, status):
        assert "logind is not running" in status["wake"][1]
        async with fake_logind() as logind:
            logind.locked = True
            await until(lambda: events == [LOCK])
            assert status["wake"] == (True, "logind")
            assert status["lock"][0]
        await until(lambda: not status["lock"][0])
        assert "clock" in status["wake"][1]
