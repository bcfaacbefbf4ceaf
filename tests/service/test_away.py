"""Lights off while the owner is away, judged by what the LEDs show."""

import asyncio
import contextlib
import itertools

import pytest

from app.desktop.idle.signs import Idle, ScreenOff, Seen, Unseen
from app.desktop.places import find_places
from app.desktop.power import PowerEvent
from app.desktop.session import Session
from app.engine import policy
from app.hardware.simulator.catalogue import build
from app.service.requests import Pause
from app.service.role import Role
from app.service.service import Service
from tests.support.product import BLACK, BLUE, RED, all_show, apply, light, simulated
from tests.support.running import Running
from tests.support.system import until

IDLE, SCREEN = Idle(90), ScreenOff()
WORDS = {"lock": "Off while locked", SCREEN: "Off with the screen", IDLE: "Off while idle"}  # foremost first


class Desk:
    """A desktop that says what the test tells it to."""

    def __init__(self):
        self.tell, self.ends = {}, {}

    async def watch_away(self, sign, tell):
        self.tell[sign], self.ends[sign] = tell, asyncio.get_running_loop().create_future()
        try:
            tell(Seen("the test", away=False))
            await self.ends[sign]
        finally:
            del self.tell[sign]

    async def watch_power(self, on_event, on_status):
        self.power = on_event

    async def say(self, sign, away):
        if sign == "lock":
            await self.power(PowerEvent.LOCK if away else PowerEvent.UNLOCK)
        else:
            self.tell[sign](Seen("the test", away))
        await self.service.settled()


@contextlib.asynccontextmanager
async def at_a_desk(machines, clock, fades=False):
    desk = Desk()
    async with (
        simulated(machines) as server,
        Service(find_places(), server.address, Role.WATCH, clock) as real,
    ):
        desk.service = service = Running(real, clock)
        await service.set("lights", fades=fades)
        await real.start(Session(watch_power=desk.watch_power, watch_away=desk.watch_away))
        await apply(service, "red")
        assert not desk.tell
        await service.set("sleep", off_after_idle_minutes=1.5, off_with_screen=True, off_on_lock=True)
        await until(lambda: desk.tell.keys() == {IDLE, SCREEN})
        yield desk, service


async def test_reasons_overlap_in_any_order_and_the_report_names_one_that_holds(clock):
    stick = build("ene")
    async with at_a_desk([stick], clock) as (desk, service):
        for order in itertools.permutations(WORDS):
            holding = set()
            for sign in order * 2:
                holding ^= {sign}
                await desk.say(sign, sign in holding)
                assert all_show([stick], BLACK if holding else RED)
                assert service.report.overlays.describe() == next(
                    (WORDS[s] for s in WORDS if s in holding), ""
                )


async def test_idle_fades_out_and_a_touch_cuts_the_fade_short(clock):
    stick = build("ene")
    async with at_a_desk([stick], clock, fades=True) as (desk, service):
        desk.tell[IDLE](Seen("the test", away=True))
        await until(lambda: 0 < light(stick)[0] < 255)
        await desk.say(IDLE, False)
        assert all_show([stick], RED)
        await until(lambda: service.job("idle").outcome.startswith("Back"))


async def test_flash_is_written_only_once_the_absence_has_lasted_even_over_a_pause(clock):
    gpu = build("zotac")
    async with at_a_desk([gpu], clock, fades=True) as (desk, service):
        for away in (True, False, True):
            await desk.say(IDLE, away)
            await clock.move(policy.ABSENCE_LASTS_SECONDS - 10)
        await service.ask(Pause())
        await clock.move(20)
        assert (light(gpu), gpu.flash_writes) == (RED, 1)
        await service.ask(Pause(False))
        await until(lambda: light(gpu) == BLACK)
        await clock.move(20)
        await desk.say(IDLE, False)
        assert light(gpu) == RED


async def test_a_pause_keeps_the_lights_on_and_never_keeps_them_off(clock):
    stick = build("ene")
    async with at_a_desk([stick], clock) as (desk, service):
        await service.ask(Pause())
        await desk.say(IDLE, True)
        assert (all_show([stick], RED), service.report.overlays.describe()) == (True, "")
        await service.ask(Pause(False))
        await until(lambda: all_show([stick], BLACK))
        await service.ask(Pause())
        await desk.say(IDLE, False)
        assert all_show([stick], RED)


async def test_a_request_while_idle_is_kept_for_the_return_and_its_reply_says_so(clock):
    stick = build("ene")
    async with at_a_desk([stick], clock) as (desk, service):
        await desk.say(IDLE, True)
        reply = await apply(service, "blue")
        assert (all_show([stick], BLACK), reply.report.overlays.describe()) == (True, "Off while idle")
        await desk.say(IDLE, False)
        assert all_show([stick], BLUE)


@pytest.mark.parametrize("how", ["lost", "failed", "turned off", "quit"])
async def test_the_lights_come_back_when_nothing_watches_for_the_owner(clock, how):
    stick = build("ene")
    async with at_a_desk([stick], clock) as (desk, service):
        await desk.say(IDLE, True)
        assert (all_show([stick], BLACK), (await service.check("Idle")).detail) == (True, "Live. the test")
        if how == "lost":
            desk.tell[IDLE](Unseen("It has gone."))
            assert (await service.check("Idle")).detail == "It has gone."
        elif how == "failed":
            desk.ends[IDLE].set_exception(ValueError("a bug"))
            await until(lambda: "a bug" in service.job("idle").detail)
        elif how == "turned off":
            await service.set("sleep", off_after_idle_minutes=0)
            await until(lambda: IDLE not in desk.tell)
        if how != "quit":
            await until(lambda: all_show([stick], RED))
    assert all_show([stick], RED)
