"""An owner who sees only the simulated case sets up a rig whose map is wrong in four ways."""

import asyncio

from PySide6.QtWidgets import QLineEdit, QSlider, QSpinBox

from app.colour.led import split_leds
from app.hardware.simulator.catalogue import build
from app.lighting.report import State
from tests.support.product import RED, all_show, apply, board, light, serving, simulated, zone_of
from tests.support.system import until
from tests.support.window import click, demo, window_on


class Owner:
    def __init__(self, window, service):
        self.prompt, self.service = window.prompt, service
        self.watching, self.counting_answers = None, {}

    def sees(self):
        return {fixture.name: shown for fixture, shown in self.service.snapshot.demo.case}

    async def answer(self):
        question = self.prompt.question.text()
        if question == "What is blinking?":
            before = self.sees()
            for _ in range(25):
                await asyncio.sleep(0.02)
                changing = [
                    name for name, shown in self.sees().items() if shown != before[name] and not any(shown)
                ]
                if changing:
                    (self.watching,) = changing
                    self.prompt.findChildren(QLineEdit)[-1].setText(self.watching)
                    return "That is it"
                before = self.sees()
            return "Nothing"
        leds = split_leds(self.sees()[self.watching])
        if question == "Is any of it lit?":
            self.counting_answers[self.watching] = self.counting_answers.get(self.watching, 0) + 1
            return "Yes" if any(map(any, leds)) else "No"
        if question in ("What colour is it?", "And now?"):
            return ("Red", "Green", "Blue")[leds[0].index(max(leds[0]))]
        return {"How many LEDs does it have?": "Count them", "Does it look white?": "It looks white"}[
            question
        ]


async def test_the_whole_set_up_by_looking_at_the_case(monkeypatch):
    monkeypatch.setattr("app.engine.patterns.BLINK_SECONDS", 0.06)
    async with demo() as service, window_on(service) as window:
        await click(window, "Rewire the case wrongly")
        await until(lambda: service.report.state is State.NEEDS_SETUP)
        await apply(service, "red")
        owner = Owner(window, service)
        wrong = {name for name, shown in owner.sees().items() if set(split_leds(shown)) != {RED}}
        assert wrong == {"Front fans", "Radiator", "WiFi antenna"}

        await click(window, "Check zones by eye…")
        await until(window.prompt.isVisible)
        while await until(lambda: window.prompt.buttons or not window.prompt.isVisible()) is not True:
            window.prompt.buttons[await owner.answer()].click()

        await until(lambda: service.report.state is State.IN_SYNC)
        assert all(set(split_leds(shown)) == {RED} for shown in owner.sees().values())
        assert max(owner.counting_answers.values()) <= 11
        facts = service.snapshot.rig.devices["x870e-aorus-xtreme-ai-top"].zones
        assert (facts["ARGB_V2_1"].order, facts["ARGB_V2_2"].leds, facts["ARGB_V2_4"].name) == (
            "GRB",
            45,
            "WiFi antenna",
        )
        assert facts["WIFI Antenna"].ignore
        assert set(facts["ARGB_V2_2"].confirmed) == {"name", "leds", "order", "white"}
        assert service.notices.shown == []


async def test_cancelling_a_count_puts_the_size_and_the_scene_back():
    machine = board(ARGB_V2_1=40)
    async with simulated([machine]) as simulator, serving(simulator) as service, window_on(service) as window:
        await apply(service, "red")
        window.set_up([zone_of(service.report, "ARGB_V2_1").id])
        for answer in ("That is it", "Count them", "No"):
            await click(window, answer)
        assert machine.reported.zones[0].size == 1024
        await click(window, "Cancel")
        await until(lambda: machine.reported.zones[0].size == 40 and all_show([machine], RED))
        assert zone_of(service.report, "ARGB_V2_1").layout.unchecked


async def test_a_fan_preset_gives_length_and_parts_and_white_is_previewed():
    machine = board(ARGB_V2_1=48)
    machine.resize(0, 0)
    async with simulated([machine]) as simulator, serving(simulator) as service, window_on(service) as window:
        await apply(service, "white")
        window.open_zone(zone_of(service.report, "ARGB_V2_1").id)
        await click(window, "That is it")
        (await until(lambda: window.prompt.findChild(QSpinBox))).setValue(3)
        for answer in ("Use these fans", "Red", "Green"):
            await click(window, answer)
        (await until(lambda: window.prompt.findChildren(QSlider)))[1].setValue(176)
        await until(lambda: light(machine, "ARGB_V2_1") == bytes((255, 176, 255)) * 48)
        await click(window, "It looks white")
        await until(lambda: zone_of(service.report, "ARGB_V2_1").state is State.IN_SYNC)
        assert [part.leds for part in zone_of(service.report, "ARGB_V2_1").layout.facts.parts] == [16] * 3
    assert light(machine, "ARGB_V2_1") == bytes((255, 176, 255)) * 48


async def test_one_failing_zone_does_not_end_the_set_up_and_a_fan_hub_is_asked_for_fans():
    stubborn, hub = board(), build("unihub_sl")
    stubborn.faults.ignores_resize = True
    async with (
        simulated([stubborn, hub]) as simulator,
        serving(simulator) as service,
        window_on(service) as window,
    ):
        await apply(service, "red")
        window.set_up([zone_of(service.report, zone).id for zone in ("ARGB_V2_1", "Channel 2")])
        for answer in ("Go on to the next", "That is it", "2", "Skip"):
            await click(window, answer)
        await until(lambda: zone_of(service.report, "Channel 2").state is State.IN_SYNC)
    assert hub.reported.zones[1].size == 2


async def test_empty_headers_are_lit_in_one_click():
    machine = board(ARGB_V2_1=48)
    machine.resize(0, 0)
    async with simulated([machine]) as simulator, serving(simulator) as service, window_on(service) as window:
        await apply(service, "red")
        await click(window, "Light them without counting")
        await until(lambda: service.report.state is State.IN_SYNC)
    assert all_show([machine], RED)
