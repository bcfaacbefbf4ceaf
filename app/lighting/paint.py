"""The frame that a scene means for one zone, part by part, and how that frame moves."""

from functools import lru_cache
from typing import assert_never

from msgspec.structs import replace

from app.colour.led import DARK, as_seen, split_leds
from app.lighting import modes, movement
from app.lighting.choice import AsFound, Effect, Found, Pinned, Slot, WholePalette, own_colours
from app.lighting.device import Device, Mode, Zone
from app.lighting.levels import NEUTRAL
from app.lighting.movement import Movement, Track
from app.lighting.parts import Stretch, stretches
from app.lighting.pieces import Piece, points_in
from app.lighting.places import Matrix, Place, points_of
from app.lighting.refs import Ref
from app.lighting.rig import Part, ref_of
from app.lighting.scene import InForce
from app.lighting.spread import STEPS, Tone, Wash, along, duty_of, flat
from app.lighting.stage import Stage
from app.lighting.styles import Across, Band, Motion
from app.lighting.target import Look

TOO_SHORT_TO_BLEND = 2
COMMON_FAN = 16  # LEDs
BLACK = "#000000"


class Painter:
    def __init__(self, device: Device, zone: Zone, *, ref: Ref, stage: Stage, look: Look) -> None:
        self._device, self._zone, self._ref, self._stage, self._look = device, zone, ref, stage, look
        self._facts, self._scene = stage.rig.devices[ref.device], look.scene
        self._known = self._facts.zone(zone.key)
        self._whole = look.scene.in_force(ref)
        self.choice = look.scene.choice(ref)

    @property
    def is_dark(self) -> bool:
        return not self._lit(self._whole) or self.tone().brightness == 0

    @property
    def chosen_parts(self) -> list[Stretch]:
        """Those with a choice of their own."""
        parts = stretches(self._known.parts)
        return [each for each in parts if ref_of(self._ref, each.part).id in self._scene.zones]

    def unreachable_part(self) -> Part | None:
        """One with a choice of its own that lies past the zone's colours."""
        return next((each.part for each in self.chosen_parts if each.end > self._zone.slots), None)

    def frame(self, full_brightness: bool = False) -> bytes:
        frame = b"".join([wash.frame for wash in self._washes(full_brightness)])
        if fixed := self._outside_the_blend():
            return b"".join(fixed.get(led, duty) for led, duty in enumerate(split_leds(frame)))
        return frame

    def movement(self, frame: bytes) -> Movement | None:
        """None where nothing would change."""
        motion = self._scene.motion
        if not any(frame):
            return None
        match motion:
            case Motion.NONE:
                return None
            case Motion.FLOW:
                return self._flow()
            case Motion.BREATHE:
                return Movement(tuple(movement.swelling(split_leds(frame), [0] * self._zone.slots)))
            case Motion.WAVE:
                return Movement(tuple(movement.swelling(split_leds(frame), self._ways_across())))
        assert_never(motion)

    def colours(self, in_force: InForce | None = None) -> tuple[str, ...]:
        tint, palette = (in_force or self._whole).tint, self._scene.palette or ("#ffffff",)
        if isinstance(tint, Slot):
            return (palette[tint.index % len(palette)],)
        return own_colours(tint) or palette

    def tone(self, in_force: InForce | None = None, full_brightness: bool = False) -> Tone:
        levels = (in_force or self._whole).levels.within(self._scene.levels)
        return Tone(
            brightness=100 if full_brightness else levels.brightness * self._facts.brightness / 100,
            warmth=levels.warmth,
            saturation=levels.saturation,
            calibration=self._facts.calibration(self._zone.key),
        )

    def retoned(self, found: Found) -> Found:
        """Lighting that OpenRGB had, at the scene's levels."""
        levels = self._whole.levels.within(self._scene.levels)
        if levels == NEUTRAL:
            return found

        def toned_mode(mode: Mode | None) -> Mode | None:
            if mode and not modes.takes_colours(mode):
                return modes.dimmed(mode, levels.brightness)
            return mode and replace(mode, colours=self._retoned_frame(mode.colours, self._whole))

        colours = self._retoned_frame(found.colours, self._whole)
        return Found(found.size, colours, toned_mode(found.mode), toned_mode(found.own_mode))

    def _retoned_frame(self, frame: bytes, in_force: InForce) -> bytes:
        """What OpenRGB had already allows for its device's brightness."""
        levels = in_force.levels.within(self._scene.levels)
        if levels == NEUTRAL:
            return frame
        tone = replace(self.tone(in_force), brightness=levels.brightness)
        return b"".join(duty_of(as_seen(led, tone.calibration), tone) for led in split_leds(frame))

    def _lit(self, in_force: InForce) -> bool:
        return in_force.lit and not self._look.absence

    def _pieces(self) -> tuple[Piece, ...]:
        return self._stage.pieces(self._ref, self._zone.slots)

    def _outside_the_blend(self) -> dict[int, bytes]:
        return self._left_as_found() | self._keys()

    def _left_as_found(self) -> dict[int, bytes]:
        """In a zone that was kept from OpenRGB, the LEDs that are in no part with colours of its own."""
        if not isinstance(shows := self.choice.shows, AsFound) or not (frame := shows.found.frame):
            return {}
        found = split_leds(frame + DARK * self._zone.slots)  # the zone may have grown since
        left: dict[int, bytes] = {}
        for piece in self._pieces():
            in_force = self._scene.in_force(piece.ref)
            if self._lit(in_force) and in_force.tint == WholePalette():
                left |= {led: self._retoned_frame(found[led], in_force) for led in piece.indexes}
        return left

    def _keys(self) -> dict[int, bytes]:
        own = self.choice.keys
        if not own or self.is_dark:
            return {}
        return {led: duty_of(own[key], self.tone()) for led, key in enumerate(self._zone.keys) if key in own}

    def _flow(self) -> Movement | None:
        washes = self._washes(full_brightness=False)
        if all(len(set(wash.colours)) == 1 for wash in washes):
            return None
        if len(fixed := self._outside_the_blend()) == self._zone.slots:
            return None
        leds: list[tuple[Track, int]] = [led for wash in washes for led in movement.flowing(wash)]
        for led, duty in fixed.items():
            leds[led] = movement.held(duty), 0
        return Movement(tuple(leds))

    def _ways_across(self) -> list[float]:
        slots, across = self._zone.slots, self._scene.across or Across.ZONES
        if band := self._stage.whole_band(across):
            return [band.share(point) for point in points_in(self._pieces(), self._zone.matrix)]
        return [led / slots for led in range(slots)]

    def _washes(self, full_brightness: bool) -> list[Wash]:
        """In the order of the frame."""
        washes = []
        for piece in self._pieces():
            wash = self._wash(piece, full_brightness)
            washes.append(replace(wash, places=wash.places[::-1]) if piece.backwards else wash)
        return washes[::-1] if self._known.reverse else washes

    def _wash(self, piece: Piece, full_brightness: bool) -> Wash:
        in_force = self._scene.in_force(piece.ref) if piece.ref.part else self._whole
        tint, colours, tone = in_force.tint, self.colours(in_force), self.tone(in_force, full_brightness)
        has_colours = self._scene.palette or own_colours(tint) or isinstance(self.choice.shows, Effect)
        if not (self._lit(in_force) and has_colours):
            return flat(BLACK, piece.leds, tone)
        if len(colours) == 1:
            return flat(colours[0], piece.leds, tone)
        match tint:
            case Pinned(band=Band() as band):
                return self._across(band, piece, Wash(colours, tone, places=()))
            case Pinned() | Slot():  # a chosen gradient runs from its first colour to its last
                return self._along(piece, Wash(colours, tone, places=()), closes=False)
            case WholePalette() | Effect() | AsFound():
                return self._in_the_palette(piece, Wash(colours, tone, places=(), shares=self._scene.shares))
        assert_never(tint)

    def _in_the_palette(self, piece: Piece, palette: Wash) -> Wash:
        colours = palette.colours
        if len(palette.shares) != len(colours) or not any(palette.shares):
            palette = replace(palette, shares=())
        unknown = self._known.uncounted and piece.guessed  # neither how long it is, nor where
        if not unknown and (band := self._stage.whole_band(self._scene.across or Across.ZONES)):
            return self._across(band, piece, palette)
        if piece.leds > TOO_SHORT_TO_BLEND:
            room = max(2, self._run_of(piece) // 2)
            return self._along(
                piece, replace(palette, colours=colours[:room], shares=palette.shares[:room]), closes=True
            )
        # A device's small accents take turns, starting from the lead colour.
        earlier = self._device.zones[: self._zone.index]
        turn = len([other for other in earlier if 0 < other.slots <= TOO_SHORT_TO_BLEND]) % len(colours)
        return Wash(colours[turn:] + colours[:turn], palette.tone, places=(0,) * piece.leds)

    def _across(self, band: Band, piece: Piece, blend: Wash) -> Wash:
        run = self._run_of(piece)
        places = _places_on(band, piece.place, run, self._matrix_of(piece))
        return replace(blend, places=_repeated(places, piece.leds))

    def _along(self, piece: Piece, blend: Wash, closes: bool) -> Wash:
        run = self._run_of(piece)
        ring = closes and (bool(piece.ref.part) or run < piece.leds or self._zone.ring)
        wash = along(
            blend.colours, run, blend.tone, ring=ring, matrix=self._matrix_of(piece), shares=blend.shares
        )
        return replace(wash, places=_repeated(wash.places, piece.leds))

    def _run_of(self, piece: Piece) -> int:
        """Where the real length is unknown, a blend over all of it might show only its first colour."""
        return min(piece.leds, COMMON_FAN) if self._known.uncounted and not piece.ref.part else piece.leds

    def _matrix_of(self, piece: Piece) -> Matrix:
        return self._zone.matrix if piece.leds == self._zone.slots else ()


@lru_cache(maxsize=1024)
def _places_on(band: Band, place: Place, leds: int, matrix: Matrix) -> tuple[int, ...]:
    return tuple(round(band.share(point) * STEPS) for point in points_of(place, leds, matrix))


def _repeated(places: tuple[int, ...], leds: int) -> tuple[int, ...]:
    return (places * (leds // len(places) + 1))[:leds]
