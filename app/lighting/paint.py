"""The frame that a scene means for one zone, part by part."""

from typing import assert_never

from app.colour.led import DARK, split_leds
from app.lighting.choice import AsFound, Effect, Pinned, Slot, WholePalette, own_colours
from app.lighting.device import Device, Zone
from app.lighting.parts import Stretch, stretches
from app.lighting.refs import Ref
from app.lighting.rig import DeviceFacts, Part, ref_of
from app.lighting.scene import InForce
from app.lighting.spread import Tone, spread
from app.lighting.target import Look

TOO_SHORT_TO_BLEND = 2
COMMON_FAN = 16  # LEDs


class Painter:
    def __init__(self, device: Device, zone: Zone, ref: Ref, facts: DeviceFacts, look: Look) -> None:
        self._device, self._zone, self._ref, self._facts, self._look = device, zone, ref, facts, look
        self._known, self._scene = facts.zone(zone.key), look.scene
        self._stretches = stretches(self._known.parts, zone.slots)
        self._whole = look.scene.in_force(ref)
        self.choice = look.scene.choice(ref)

    @property
    def is_dark(self) -> bool:
        return not self._lit(self._whole) or self.tone().brightness == 0

    @property
    def chosen_parts(self) -> list[Stretch]:
        """Those with a choice of their own."""
        parts = (each for each in self._stretches if each.part)
        return [each for each in parts if ref_of(self._ref, each.part).id in self._scene.zones]

    def unreachable_part(self) -> Part | None:
        """One with a choice of its own that lies past the zone's colours."""
        return next((each.part for each in self.chosen_parts if each.end > self._zone.slots), None)

    def frame(self, full_brightness: bool = False) -> bytes:
        frame = b"".join([self._stretch(each, full_brightness) for each in self._stretches])
        frame = frame[: self._zone.slots * 3]
        return _reversed(frame) if self._known.reverse else frame

    def colours(self, in_force: InForce | None = None) -> tuple[str, ...]:
        tint, palette = (in_force or self._whole).tint, self._scene.palette or ("#ffffff",)
        if isinstance(tint, Slot):
            return (palette[tint.index % len(palette)],)
        return own_colours(tint) or palette

    def tone(self, in_force: InForce | None = None, full_brightness: bool = False) -> Tone:
        night, outer = self._look.night, self._scene.levels
        levels = (in_force or self._whole).levels.within(night.limit(outer) if night else outer)
        return Tone(
            brightness=100 if full_brightness else levels.brightness * self._facts.brightness / 100,
            warmth=levels.warmth,
            saturation=levels.saturation,
            calibration=self._facts.calibration(self._zone.key),
        )

    def _lit(self, in_force: InForce) -> bool:
        return in_force.lit and not self._look.absence

    def _stretch(self, stretch: Stretch, full_brightness: bool) -> bytes:
        in_force = self._scene.in_force(ref_of(self._ref, stretch.part)) if stretch.part else self._whole
        has_colours = (
            self._scene.palette or own_colours(in_force.tint) or isinstance(self.choice.shows, Effect)
        )
        if not (self._lit(in_force) and has_colours):
            return DARK * stretch.leds
        tone = self.tone(in_force, full_brightness)
        if stretch.part:
            piece = self._paint(in_force, stretch.leds, tone, ring=True)
            return _reversed(piece) if stretch.part.reverse else piece
        if self._known.uncounted and stretch.leds > COMMON_FAN:
            # Its real length is unknown, so a blend over all of it might show only its first colour.
            return self._paint(in_force, COMMON_FAN, tone, ring=True) * (stretch.leds // COMMON_FAN + 1)
        return self._paint(in_force, stretch.leds, tone, ring=self._zone.ring)

    def _paint(self, in_force: InForce, leds: int, tone: Tone, ring: bool) -> bytes:
        zone, colours = self._zone, self.colours(in_force)
        matrix = zone.matrix if leds == zone.slots else ()
        match in_force.tint:
            case Pinned() | Slot():  # a chosen gradient runs from its first colour to its last
                return spread(colours, leds, tone, ring=False, matrix=matrix)
            case WholePalette() | Effect() | AsFound():
                if leds > TOO_SHORT_TO_BLEND:
                    return spread(colours[: max(2, leds // 2)], leds, tone, ring=ring, matrix=matrix)
                # A device's small accents take turns, starting from the lead colour.
                earlier = self._device.zones[: zone.index]
                turn = len([other for other in earlier if 0 < other.slots <= TOO_SHORT_TO_BLEND])
                return spread((colours[turn % len(colours)],), leds, tone)
        assert_never(in_force.tint)


def _reversed(frame: bytes) -> bytes:
    return b"".join(reversed(split_leds(frame)))
