"""Test patterns. They lie over the scene, and give way to it on finish, cancel or the next start."""

import asyncio
import math
import time
from collections.abc import Sequence

from msgspec.structs import replace

from app.colour.led import DARK
from app.errors import HoldlightError
from app.lighting.device import Zone
from app.lighting.modes import is_steady
from app.lighting.plan import plan
from app.lighting.rig import device_of
from app.lighting.scene import as_found
from app.lighting.target import Pattern
from app.service.lane import Lane, Order
from app.service.lights import Lights

WHITE = b"\xa0\xa0\xa0"  # short of full, to go easy on a header that feeds a long chain
BLINK_SECONDS = 0.4
LEDS_TO_TRY = 60  # lent to an empty header, so that whatever is on it can light


class OneColour(HoldlightError):
    """A pattern needs LEDs that can be set one by one."""


class Patterns:
    def __init__(self, lights: Lights) -> None:
        self._lights = lights

    async def show(self, id: str, pattern: Pattern) -> None:
        """Raises unless readback shows the pattern: a question about one that is not there would mislead."""
        lights = self._lights
        lane, zone = self._find(id)
        if id not in lights.look.put_back:
            # OpenRGB saves every resize, so the old size is on disk before any is borrowed.
            lights.set_kept(put_back=lights.look.put_back | {id: as_found(lane.device, zone)})
        if pattern.size is None and zone.resizable and lights.look.put_back[id].size == 0:
            pattern = replace(pattern, size=min(LEDS_TO_TRY, zone.leds_max))
        lights.set_look(patterns=lights.look.patterns | {id: pattern})
        lights.order(Order(), [lane.key])
        await lights.settled([lane.key])
        lane, zone = self._find(id)
        target = lane.target()
        mode = lane.device.mode_of(zone)
        if lane.unknown or not zone.slots or not mode or not is_steady(mode) or plan(lane.device, target):
            raise HoldlightError(f"OpenRGB does not report the test pattern on {zone.name}.")
        if pattern.start and (zone.slots < zone.size or not mode.per_led):
            raise OneColour(f"{zone.name} shows one colour on all its LEDs, so they cannot be counted.")

    async def blink(self, ids: Sequence[str], seconds: float = math.inf) -> None:
        """A device with flash memory changes once instead of blinking."""
        steady = set()
        for id in ids:
            lane, zone = self._find(id)
            shown = lane.target().zones.get(zone.index)
            pale = bool(shown and shown.colours and min(shown.colours) > 100)
            await self.show(id, Pattern(DARK if pale else WHITE))
            if lane.target().wears_flash:
                steady.add(id)
        lit, end = True, time.monotonic() + seconds
        while time.monotonic() < end:
            await asyncio.sleep(BLINK_SECONDS)
            lit = not lit
            await asyncio.gather(
                *(self.show(id, Pattern(WHITE if lit else DARK)) for id in ids if id not in steady)
            )

    def clear(self, ids: Sequence[str]) -> None:
        """Orders the scene back. Wait for the lights to settle to see that it is."""
        patterns = self._lights.look.patterns
        self._lights.set_look(patterns={id: shown for id, shown in patterns.items() if id not in ids})
        self._lights.order(Order(), {device_of(id) for id in ids if id in patterns})

    def _find(self, id: str) -> tuple[Lane, Zone]:
        lane, zone = self._lights.find(id)
        if not lane or not zone:
            raise HoldlightError(f"OpenRGB does not list {id}, so nothing can be shown on it.")
        return lane, zone
