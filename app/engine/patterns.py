"""Test patterns. They lie over the scene, and give way to it on finish, cancel or the next start."""

import asyncio
import math
from collections.abc import Sequence

from msgspec.structs import replace

from app.colour.led import DARK
from app.engine.engine import Engine
from app.engine.lane import Lane
from app.engine.policy import Cause
from app.errors import HoldlightError
from app.lighting.choice import as_found
from app.lighting.compare import difference
from app.lighting.device import Zone
from app.lighting.refs import Ref
from app.lighting.rig import device_of
from app.lighting.sizes import sizes_of
from app.lighting.target import WHITE, OneColour, Pattern

BLINK_SECONDS = 0.4
LEDS_TO_TRY = 60  # lent to an empty header, so that whatever is on it can light


class Patterns:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def show(self, ref: Ref, pattern: Pattern) -> None:
        """Raises if readback tells against it: a question about a pattern that is not there misleads."""
        engine, id = self._engine, ref.id
        lane, zone = self._find(ref)
        if id not in engine.look.put_back:
            # OpenRGB saves every resize, so the old size is on disk before any is borrowed.
            engine.set_kept(put_back=engine.look.put_back | {id: as_found(lane.channel.believed, zone)})
        sizes = sizes_of(zone, lane.target().traits)
        if pattern.size is None and sizes.resizable and engine.look.put_back[id].size == 0:
            pattern = replace(pattern, size=sizes.holding(LEDS_TO_TRY))
        engine.set_look(patterns=engine.look.patterns | {id: pattern})
        engine.enqueue(Cause.TEST, [lane.key])
        await engine.settled([lane.key])
        lane, zone = self._find(ref)
        if obstacle := _obstacle(lane, zone):
            raise HoldlightError(f"OpenRGB does not report the test pattern on {zone.name}: {obstacle}.")
        if pattern.start and (zone.slots < zone.size or zone.index not in lane.target().frames):
            raise OneColour(f"{zone.name} shows one colour on all its LEDs, so they cannot be counted.")

    async def blink(self, refs: Sequence[Ref], seconds: float = math.inf) -> None:
        """A device with flash memory changes once instead of blinking."""
        clock, steady = self._engine.clock, set()
        for ref in refs:
            lane, zone = self._find(ref)
            shown = lane.target().zones.get(zone.index)
            pale = bool(shown and shown.colours and min(shown.colours) > 100)
            await self.show(ref, Pattern(DARK if pale else WHITE))
            if lane.target().wears_flash:
                steady.add(ref)
        lit, end = True, clock.monotonic() + seconds
        while clock.monotonic() < end:
            await clock.sleep(BLINK_SECONDS)
            lit = not lit
            await asyncio.gather(
                *(self.show(ref, Pattern(WHITE if lit else DARK)) for ref in refs if ref not in steady)
            )

    def clear(self, ids: Sequence[str]) -> None:
        """Has the scene put back. Wait for the engine to settle to see that it is."""
        patterns = self._engine.look.patterns
        self._engine.set_look(patterns={id: shown for id, shown in patterns.items() if id not in ids})
        self._engine.enqueue(Cause.TEST_OVER, {device_of(id) for id in ids if id in patterns})

    def _find(self, ref: Ref) -> tuple[Lane, Zone]:
        lane, zone = self._engine.roster.find(ref)
        if not lane or not zone:
            raise HoldlightError(f"OpenRGB does not list {ref.id}, so nothing can be shown on it.")
        return lane, zone


def _obstacle(lane: Lane, zone: Zone) -> str:
    target = lane.target()
    wanted = target.zones.get(zone.index)
    if lane.unknown or lane.failure:
        return lane.unknown or lane.failure
    if not (zone.slots and wanted and wanted.colours):
        return "it has no LEDs"
    if lane.debt.resend:
        return "the write is held back to spare its flash memory"
    return wanted.problem or difference(lane.device, zone, target)
