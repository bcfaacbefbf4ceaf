"""The guided set-up: test patterns on the LEDs, and questions that only the owner's eyes can answer."""

import asyncio
from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QSpinBox

from app.engine.patterns import WHITE, OneColour
from app.errors import HoldlightError
from app.lighting.counting import FAN_PRESETS, LONGEST, Count, channel_order
from app.lighting.report import Layout
from app.lighting.rig import Part
from app.lighting.target import Pattern
from app.service.requests import EditZones
from app.service.service import Service
from app.ui.widgets.basic import STRETCH, holder, label, named, row, slider
from app.ui.widgets.prompt import Prompt

CHANNELS = {"Red": "R", "Green": "G", "Blue": "B"}
SKIP = "Skip"


class GuidedSetup:
    def __init__(self, service: Service, prompt: Prompt) -> None:
        self._service, self._ask, self._prompt = service, prompt.ask, prompt
        self._show = service.patterns.show

    async def run(self, ids: Sequence[str]) -> None:
        """Saves each zone as it is finished. Cancelling loses only the answers for the current one."""
        for number, id in enumerate(ids, 1):
            for zone in self._service.report.only([id]).zones:
                layout = zone.layout
                self._prompt.progress.setText(
                    f"{layout.device_label}: {layout.zone} · zone {number} of {len(ids)}"
                )
                try:
                    if facts := await self._interview(layout, zone.wears_flash):
                        await self._service.ask(EditZones((id,), **facts))
                except HoldlightError as problem:
                    self._service.patterns.clear([id])
                    answer = "Go on to the next" if number < len(ids) else "Finish"
                    await self._ask("This zone is not set up", str(problem), [answer])
                finally:
                    self._service.patterns.clear([id])

    async def _interview(self, layout: Layout, wears_flash: bool) -> dict[str, Any]:
        name = named(QLineEdit(layout.facts.name or layout.title, maxLength=70), "What lit up")
        verb = "has changed" if wears_flash else "is blinking"
        blinking = asyncio.create_task(self._service.patterns.blink([layout.id]))
        help = f"Name it as you would say it, such as Front fans. {layout.warning}"
        asking = asyncio.create_task(self._ask(f"What {verb}?", help, ["That is it", "Nothing", SKIP], name))
        try:
            # Blinking ends only by failing, and then no answer would mean anything.
            (first, *_), _ = await asyncio.wait([blinking, asking], return_when=asyncio.FIRST_COMPLETED)
            answer = first.result()
        finally:
            blinking.cancel()
            asking.cancel()
        if answer == SKIP:
            return {}
        nothing = {"ignore": True, "note": layout.facts.note or "Nothing lit up."}
        if answer == "Nothing":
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
        numbers = [str(number) for number in range(max(layout.sizes.least, 1), layout.sizes.most + 1)]
        help = "This hub counts fans, not LEDs."
        answer = await self._ask("How many fans are on it?", help, [*numbers, SKIP], suggest=False)
        return {} if answer == SKIP else {"leds": int(answer), "parts": ()}

    async def _length(self, layout: Layout, name: str) -> dict[str, Any]:
        sizes = layout.sizes
        await self._show(layout.id, Pattern(WHITE))
        fan, number = (
            named(QComboBox(), "Kind of fan"),
            named(QSpinBox(minimum=1, maximum=12), "Number of fans"),
        )
        for model, leds in FAN_PRESETS.items():
            fan.addItem(f"{model} ({leds} LEDs)", leds)
        help = "Count in 11 answers at most, or pick your fans. Fans on a splitter count as one."
        while True:
            answers = ["Count them", "Use these fans", SKIP]
            answer = await self._ask(
                "How many LEDs does it have?", help, answers, holder(row(fan, label("×"), number, STRETCH))
            )
            if answer == SKIP:
                return {}
            if answer == "Count them":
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
            await self._show(layout.id, Pattern(WHITE, count.probe - 1, longest))
            help = f"Even one LED counts. At most {count.answers_left} to go."
            count = count.after(
                await self._ask("Is any of it lit?", help, ["Yes", "No"], suggest=False) == "Yes"
            )
        return count.least

    async def _order(self, layout: Layout, size: int | None) -> str:
        seen: list[str] = []
        for duty in (b"\xff\0\0", b"\0\xff\0"):
            await self._show(layout.id, Pattern(duty, size=size))
            answers = [*(word for word, channel in CHANNELS.items() if channel not in seen), SKIP]
            question = "And now?" if seen else "What colour is it?"
            answer = await self._ask(
                question, "Two answers tell whether its channels are swapped.", answers, suggest=False
            )
            if answer == SKIP:
                return ""
            seen.append(CHANNELS[answer])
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
            self._service.tasks.start(
                "white preview", self._show(layout.id, Pattern(white(order), size=size))
            )

        await self._show(layout.id, Pattern(white(order), size=size))
        for each in sliders.values():
            each.valueChanged.connect(preview)
        try:
            help = "If it has a tint, turn that colour down until it matches your other lights."
            answer = await self._ask("Does it look white?", help, ["It looks white", SKIP], holder(lines))
        finally:
            self._service.tasks.cancel("white preview")
        return {} if answer == SKIP else {"white": f"#{white('RGB').hex()}"}
