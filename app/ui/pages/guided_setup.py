"""The guided set-up: test patterns on the LEDs, and questions that only the owner's eyes can answer."""

import asyncio
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QSpinBox

from app.errors import HoldlightError
from app.lighting.counting import FAN_PRESETS, LONGEST, Count, channel_order
from app.lighting.report import Layout
from app.lighting.rig import Part
from app.lighting.target import WHITE, OneColour, Pattern
from app.service.requests import Blink, EditZones, EndPattern, ShowPattern
from app.ui.actions import Actions
from app.ui.widgets.basic import STRETCH, holder, label, named, row, slider
from app.ui.widgets.prompt import Prompt

CHANNELS = {"Red": "R", "Green": "G", "Blue": "B"}
SKIP = {"Skip": None}
PREVIEW_TASK = "white preview"


class Method(Enum):
    COUNT = auto()
    FANS = auto()


class GuidedSetup:
    def __init__(self, actions: Actions, prompt: Prompt) -> None:
        self._actions, self._service, self._prompt, self._ask = actions, actions.service, prompt, prompt.ask

    async def run(self, ids: Sequence[str]) -> None:
        """Saves each zone as it is finished. Cancelling loses only the answers for the current one."""
        for number, id in enumerate(ids, 1):
            for zone in self._actions.now.report.only([id]).zones:
                layout = zone.layout
                self._prompt.progress.setText(
                    f"{layout.device_label}: {layout.zone} · zone {number} of {len(ids)}"
                )
                try:
                    await self._set_up(layout, zone.wears_flash)
                except HoldlightError as problem:
                    answer = "Go on to the next" if number < len(ids) else "Finish"
                    await self._ask("This zone is not set up", str(problem), {answer: None})

    async def _set_up(self, layout: Layout, wears_flash: bool) -> None:
        try:
            if facts := await self._interview(layout, wears_flash):
                await self._service.ask(EditZones((layout.id,), **facts))
        finally:
            await self._service.ask(EndPattern(layout.ref))

    async def _show(self, layout: Layout, pattern: Pattern) -> None:
        await self._service.ask(ShowPattern(layout.ref, pattern))

    async def _interview(self, layout: Layout, wears_flash: bool) -> dict[str, Any]:
        name = named(QLineEdit(layout.facts.name or layout.title, maxLength=70), "What lit up")
        verb = "has changed" if wears_flash else "is blinking"
        help = f"Name it as you would say it, such as Front fans. {layout.warning}"
        answers = {"That is it": True, "Nothing": False, **SKIP}
        blinking = asyncio.create_task(self._service.ask(Blink(layout.ref)))
        asking = asyncio.create_task(self._ask(f"What {verb}?", help, answers, inputs=name))
        try:
            await asyncio.wait([blinking, asking], return_when=asyncio.FIRST_COMPLETED)
            if blinking.done():
                blinking.result()  # it ends only by failing, and then no answer would mean anything
            lit = asking.result()
        finally:
            blinking.cancel()
            asking.cancel()
        if lit is None:
            return {}
        nothing = {"ignore": True, "note": layout.facts.note or "Nothing lit up."}
        if not lit:
            return nothing
        facts: dict[str, Any] = {"name": name.text().strip() or layout.zone, "ignore": False}
        if layout.sizes.counts_fans and layout.sizes.resizable:
            facts |= await self._fans(layout)
        elif layout.sizes.resizable:
            facts |= await self._length(layout, facts["name"])
        if facts.get("leds") == 0:
            return nothing
        size = facts.get("leds")
        if order := await self._order(layout, size):
            facts["order"] = order
            facts |= await self._white(layout, size, order, wears_flash)
        return facts

    async def _fans(self, layout: Layout) -> dict[str, Any]:
        numbers = {str(number): number for number in range(max(layout.sizes.least, 1), layout.sizes.most + 1)}
        help = "This hub counts fans, not LEDs."
        fans = await self._ask("How many fans are on it?", help, numbers | SKIP, suggest=False)
        return {} if fans is None else {"leds": fans, "parts": ()}

    async def _length(self, layout: Layout, name: str) -> dict[str, Any]:
        sizes = layout.sizes
        await self._show(layout, Pattern(WHITE))
        fan, number = (
            named(QComboBox(), "Kind of fan"),
            named(QSpinBox(minimum=1, maximum=12), "Number of fans"),
        )
        for model, leds in FAN_PRESETS.items():
            fan.addItem(f"{model} ({leds} LEDs)", leds)
        help = "Count in 11 answers at most, or pick your fans. Fans on a splitter count as one."
        while True:
            answers = {"Count them": Method.COUNT, "Use these fans": Method.FANS, **SKIP}
            inputs = holder(row(fan, label("×"), number, STRETCH))
            method = await self._ask("How many LEDs does it have?", help, answers, inputs=inputs)
            if method is None:
                return {}
            if method is Method.COUNT:
                try:
                    return {"leds": sizes.holding(await self._count(layout)), "parts": ()}
                except OneColour as problem:
                    help = f"{problem} Pick its fans, or skip this and type the number on its page."
                    continue
            each, fans = fan.currentData(), number.value()
            if sizes.least <= each * fans <= sizes.most:
                return {
                    "leds": sizes.holding(each * fans),
                    "parts": tuple(Part(f"{name} {n + 1}", each) for n in range(fans)),
                }
            help = f"That makes {each * fans} LEDs, and it takes {sizes.least} to {sizes.most}."

    async def _count(self, layout: Layout) -> int:
        longest = layout.sizes.holding(LONGEST)
        count = Count(min(layout.sizes.least, longest), longest)
        while not count.done:
            await self._show(layout, Pattern(WHITE, start=count.probe - 1, size=longest))
            help = f"Even one LED counts. At most {count.answers_left} to go."
            lit = await self._ask("Is any of it lit?", help, {"Yes": True, "No": False}, suggest=False)
            count = count.after(lit)
        return count.least

    async def _order(self, layout: Layout, size: int | None) -> str:
        seen: list[str] = []
        for duty in (b"\xff\0\0", b"\0\xff\0"):
            await self._show(layout, Pattern(duty, size=size))
            answers = {word: channel for word, channel in CHANNELS.items() if channel not in seen} | SKIP
            question = "And now?" if seen else "What colour is it?"
            help = "Two answers tell whether its channels are swapped."
            channel = await self._ask(question, help, answers, suggest=False)
            if channel is None:
                return ""
            seen.append(channel)
        return channel_order(*seen)

    async def _white(self, layout: Layout, size: int | None, order: str, wears_flash: bool) -> dict[str, Any]:
        start = bytes.fromhex(layout.calibration.white[1:])
        sliders, lines = {}, QFormLayout()
        for (word, channel), value in zip(CHANNELS.items(), start, strict=True):
            sliders[channel] = slider(word, 64, 255)
            sliders[channel].setValue(value)
            sliders[channel].setTracking(not wears_flash)
            lines.addRow(label(word), sliders[channel])

        def white(channels: str) -> bytes:
            return bytes(sliders[channel].value() for channel in channels)

        def preview() -> None:
            self._actions.run(self._show(layout, Pattern(white(order), size=size)), PREVIEW_TASK)

        await self._show(layout, Pattern(white(order), size=size))
        for each in sliders.values():
            each.valueChanged.connect(preview)
        try:
            help = "If it has a tint, turn that colour down until it matches your other lights."
            answers = {"It looks white": True, **SKIP}
            is_white = await self._ask("Does it look white?", help, answers, inputs=holder(lines))
        finally:
            self._actions.tasks.cancel(PREVIEW_TASK)
        return {"white": f"#{white('RGB').hex()}"} if is_white else {}
