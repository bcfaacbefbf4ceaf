"""The frame that a scene means for one zone, part by part."""

from msgspec.structs import replace

from app.colour.led import DARK, split_leds
from app.lighting.device import Device, Zone
from app.lighting.rig import DeviceFacts, Part, part_id
from app.lighting.scene import FOLLOW, Choice
from app.lighting.spread import Tone, spread
from app.lighting.target import Look

TOO_SHORT_TO_BLEND = 2
COMMON_FAN = 16  # LEDs


class Painter:
    def __init__(self, device: Device, zone: Zone, id: str, facts: DeviceFacts, look: Look) -> None:
        self._device, self._zone, self._facts, self._look = device, zone, facts, look
        self._known, self._scene = facts.zone(zone.key), look.scene
        self.choice = look.scene.zones.get(id, FOLLOW)
        self.parts: list[tuple[Part, Choice | None]] = [
            (part, look.scene.zones.get(part_id(id, part))) for part in self._known.parts
        ]

    @property
    def is_dark(self) -> bool:
        return not self._lit(self.choice) or self.tone().brightness == 0

    def frame(self, full_brightness: bool = False) -> bytes:
        zone, frame = self._zone, b""
        for part, own in self.parts:
            piece = self._paint(self._within_zone(own), part.leds, True, full_brightness)
            frame += _reversed(piece) if part.reverse else piece
        rest = max(0, zone.slots - len(frame) // 3)
        if self._known.uncounted and rest > COMMON_FAN:
            # Its real length is unknown, so a blend over all of it might show only its first colour.
            frame += self._paint(self.choice, COMMON_FAN, True, full_brightness) * (rest // COMMON_FAN + 1)
        elif rest:
            frame += self._paint(self.choice, rest, zone.ring, full_brightness)
        frame = frame[: zone.slots * 3]
        return _reversed(frame) if self._known.reverse else frame

    def unreachable_part(self) -> Part | None:
        """One with a choice of its own that lies past the zone's colours."""
        start = 0
        for part, own in self.parts:
            if own and start + part.leds > self._zone.slots:
                return part
            start += part.leds
        return None

    def colours(self, choice: Choice) -> tuple[str, ...]:
        palette = self._scene.palette or ("#ffffff",)
        return choice.colours or (palette if choice.slot is None else (palette[choice.slot % len(palette)],))

    def tone(self, choice: Choice | None = None, full_brightness: bool = False) -> Tone:
        choice, scene = choice or self.choice, self._scene
        brightest, coolest = self._look.night or (100, -100)
        brightness = min(scene.brightness, brightest) * choice.brightness * self._facts.brightness / 10_000
        return Tone(
            100 if full_brightness else brightness,
            max(scene.warmth, coolest) + choice.warmth,
            scene.saturation * choice.saturation / 100,
            self._facts.calibration(self._zone.key),
        )

    def _within_zone(self, own: Choice | None) -> Choice:
        """A part's choice on top of its zone's."""
        whole = self.choice
        if own is None:
            return whole
        return replace(
            own if own.picks_colours else replace(own, colours=whole.colours, slot=whole.slot),
            off=own.off or (whole.off and not own.lit),
            lit=own.lit or whole.lit,
            brightness=own.brightness * whole.brightness / 100,
            warmth=own.warmth + whole.warmth,
            saturation=own.saturation * whole.saturation / 100,
        )

    def _lit(self, choice: Choice) -> bool:
        return not (choice.off or self._look.absence) and (self._scene.power or choice.lit)

    def _paint(self, choice: Choice, leds: int, ring: bool, full_brightness: bool) -> bytes:
        if not self._lit(choice) or not (self._scene.palette or choice.colours or choice.effect):
            return DARK * leds
        zone, colours = self._zone, self.colours(choice)
        if not choice.picks_colours and leds <= TOO_SHORT_TO_BLEND:
            # A device's small accents take turns, starting from the lead colour.
            turn = sum(0 < other.slots <= TOO_SHORT_TO_BLEND for other in self._device.zones[: zone.index])
            colours = (colours[turn % len(colours)],)
        elif not choice.picks_colours:
            colours = colours[: max(2, leds // 2)]
        ring = ring and not choice.colours  # a chosen gradient runs from its first colour to its last
        matrix = zone.matrix if leds == zone.slots else ()
        return spread(colours, leds, self.tone(choice, full_brightness), ring, matrix)


def _reversed(frame: bytes) -> bytes:
    return b"".join(reversed(split_leds(frame)))
