"""Test patterns on one zone, and the questions that only the owner's eyes can answer."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from enum import Enum, auto
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QSpinBox

from app.colour.led import to_duty
from app.errors import HoldlightError
from app.lighting.counting import FAN_PRESETS, LONGEST, Count, channel_order
from app.lighting.report import Layout, State, ZoneReport
from app.lighting.rig import Part
from app.lighting.target import WHITE, OneColour, Pattern
from app.service.requests import Blink, EndPattern, ShowPattern
from app.ui.actions import Actions
from app.ui.widgets.basic import STRETCH, holder, label, named, row, slider
from app.ui.widgets.prompt import Prompt, WentBack

CHANNELS = {"Red": "R", "Green": "G", "Blue": "B"}
SKIP = {"Skip": None}
PREVIEW_TASK = "white preview"
HOW_TO_COUNT = (
    "Count in 11 answers at most, pick your fans, or type the number. Fans on a splitter count as one."
)

Facts = dict[str, Any]
# A step asks one question. It holds the answers so far, so going back is asking an earlier step again.
Step = Callable[[], Awaitable["Step | Facts"]]


class Method(Enum):
    COUNT = auto()
    FANS = auto()
    KNOWN = auto()


class Interview:
    def __init__(self, actions: Actions, prompt: Prompt, zone: ZoneReport) -> None:
        self._actions, self._service, self._prompt, self._ask = actions, actions.service, prompt, prompt.ask
        self._layout, self._wears_flash = zone.layout, zone.wears_flash
        self._name = zone.layout.facts.name or zone.layout.title
        self._shown: Pattern | None = None

    async def run(self, follows_another: bool) -> Facts:
        """What to record. Back from the first question raises `WentBack`."""
        steps: list[Step] = [self._what_lit]
        while steps:
            self._prompt.back.setEnabled(follows_another or len(steps) > 1)
            try:
                following = await steps[-1]()
            except WentBack:
                steps.pop()
                continue
            if isinstance(following, dict):
                return following
            steps.append(following)
        raise WentBack

    async def _show(self, pattern: Pattern) -> None:
        await self._service.ask(ShowPattern(self._layout.ref, pattern))
        self._shown = pattern

    def _nothing(self) -> Facts:
        return {"ignore": True, "note": self._layout.facts.note or "Nothing lit up."}

    async def _what_lit(self) -> Step | Facts:
        layout = self._layout
        name = named(QLineEdit(self._name, maxLength=70), "What lit up")
        verb = "has changed" if self._wears_flash else "is blinking"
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
        if not lit:
            return {} if lit is None else self._nothing()
        self._name = name.text().strip() or layout.zone
        facts: Facts = {"name": self._name, "ignore": False}
        if not layout.sizes.resizable:
            return partial(self._first_colour, facts)
        return partial(self._hub_fans if layout.sizes.counts_fans else self._length, facts)

    def _after_length(self, facts: Facts, leds: int, parts: tuple[Part, ...] = ()) -> Step | Facts:
        if size := self._layout.sizes.holding(leds):
            return partial(self._first_colour, facts | {"leds": size, "parts": parts})
        return self._nothing()

    async def _hub_fans(self, facts: Facts) -> Step | Facts:
        sizes = self._layout.sizes
        numbers = {str(number): number for number in range(max(sizes.least, 1), sizes.most + 1)}
        help = "This hub counts fans, not LEDs."
        fans = await self._ask("How many fans are on it?", help, numbers | SKIP, suggest=False)
        return partial(self._first_colour, facts) if fans is None else self._after_length(facts, fans)

    async def _length(self, facts: Facts) -> Step | Facts:
        sizes, help = self._layout.sizes, HOW_TO_COUNT
        await self._show(Pattern(WHITE))
        while True:
            inputs = _LengthInputs(known=self._layout.size, least=max(sizes.least, 1), most=sizes.most)
            answers = {
                "Count them": Method.COUNT,
                "Use these fans": Method.FANS,
                "Use this number": Method.KNOWN,
                **SKIP,
            }
            method = await self._ask("How many LEDs does it have?", help, answers, inputs=inputs.widget)
            if method is None:
                return partial(self._first_colour, facts)
            if method is Method.KNOWN:
                return self._after_length(facts, inputs.known.value())
            if method is Method.COUNT:
                count = Count(min(sizes.least, sizes.holding(LONGEST)), sizes.holding(LONGEST))
                try:
                    await self._probe(count)
                except OneColour as problem:
                    help = f"{problem} Pick its fans, or type the number."
                    continue
                return partial(self._count, facts, count)
            each, fans = inputs.model.currentData(), inputs.fans.value()
            if sizes.least <= each * fans <= sizes.most:
                parts = tuple(Part(f"{self._name} {n + 1}", each) for n in range(fans))
                if place := self._layout.facts.place:  # a guess takes equal parts for fans by itself
                    facts = facts | {"place": replace(place, fans=fans)}
                return self._after_length(facts, each * fans, parts)
            help = f"That makes {each * fans} LEDs, and it takes {sizes.least} to {sizes.most}."

    async def _probe(self, count: Count) -> None:
        pattern = Pattern(WHITE, start=count.probe - 1, size=self._layout.sizes.holding(LONGEST))
        if pattern != self._shown:  # the first is tried before its question, and a write may wear flash
            await self._show(pattern)

    async def _count(self, facts: Facts, count: Count) -> Step | Facts:
        await self._probe(count)
        help = f"Even one LED counts. At most {count.answers_left} to go."
        lit = await self._ask("Is any of it lit?", help, {"Yes": True, "No": False}, suggest=False)
        count = count.after(lit)
        return self._after_length(facts, count.least) if count.done else partial(self._count, facts, count)

    async def _first_colour(self, facts: Facts) -> Step | Facts:
        await self._show(Pattern(b"\xff\0\0", size=facts.get("leds")))
        first = await self._which_colour("What colour is it?")
        return partial(self._second_colour, facts, first) if first else facts

    async def _second_colour(self, facts: Facts, first: str) -> Step | Facts:
        await self._show(Pattern(b"\0\xff\0", size=facts.get("leds")))
        second = await self._which_colour("And now?", seen=first)
        return partial(self._white, facts | {"order": channel_order(first, second)}) if second else facts

    async def _which_colour(self, question: str, seen: str = "") -> str | None:
        answers = {word: channel for word, channel in CHANNELS.items() if channel != seen} | SKIP
        help = "Two answers tell whether its channels are swapped."
        return await self._ask(question, help, answers, suggest=False)

    async def _white(self, facts: Facts) -> Facts:
        start = bytes.fromhex(self._layout.calibration.white[1:])
        sliders, lines = {}, QFormLayout()
        for (word, channel), value in zip(CHANNELS.items(), start, strict=True):
            sliders[channel] = slider(word, 64, 255)
            sliders[channel].setValue(value)
            sliders[channel].setTracking(not self._wears_flash)
            lines.addRow(label(word), sliders[channel])

        def white(channels: str) -> bytes:
            return bytes(sliders[channel].value() for channel in channels)

        def pattern() -> Pattern:
            return Pattern(white(facts["order"]), size=facts.get("leds"))

        await self._show(pattern())
        for each in sliders.values():
            each.valueChanged.connect(lambda: self._actions.run(self._show(pattern()), PREVIEW_TASK))
        async with self._others_white() as any_others:
            help = "If it has a tint, turn that colour down."
            if any_others:
                help += " Other lights are white for now, so that you can match them."
            answers = {"It looks white": True, **SKIP}
            try:
                is_white = await self._ask("Does it look white?", help, answers, inputs=holder(lines))
            finally:
                self._actions.tasks.cancel(PREVIEW_TASK)
            return facts | {"white": f"#{white('RGB').hex()}"} if is_white else facts

    @contextlib.asynccontextmanager
    async def _others_white(self) -> AsyncIterator[bool]:
        """Patterns, as a preview would be tinted by night hours and held back by a pause."""
        others = [
            zone.layout
            for zone in self._actions.now.report.in_state(State.IN_SYNC, State.APPLYING)
            if zone.ref != self._layout.ref and zone.target and not zone.wears_flash
        ]
        try:
            await asyncio.gather(*map(self._whiten, others))
            yield bool(others)
        finally:
            for other in others:
                await self._service.ask(EndPattern(other.ref))

    async def _whiten(self, other: Layout) -> None:
        with contextlib.suppress(HoldlightError):  # it is only there to compare with
            await self._service.ask(ShowPattern(other.ref, Pattern(to_duty((1, 1, 1), other.calibration))))


class _LengthInputs:
    def __init__(self, known: int, least: int, most: int) -> None:
        self.model = named(QComboBox(), "Kind of fan")
        for model, leds in FAN_PRESETS.items():
            self.model.addItem(f"{model} ({leds} LEDs)", leds)
        self.fans = named(QSpinBox(minimum=1, maximum=12), "Number of fans")
        self.known = named(QSpinBox(minimum=least, maximum=most, suffix=" LEDs"), "Number of LEDs")
        self.known.setValue(known)
        lines = QFormLayout(horizontalSpacing=12)
        lines.addRow(label("Fans", "muted"), row(self.fans, label("×"), self.model, STRETCH))
        lines.addRow(label("Number", "muted"), row(self.known, STRETCH))
        self.widget = holder(lines)
