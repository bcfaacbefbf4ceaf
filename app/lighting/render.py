"""Turns a scene into the exact sizes, modes and bytes that it means for one device."""

from msgspec.structs import replace

from app.colour.led import DARK, split_leds
from app.lighting import modes
from app.lighting.device import Device, Mode, Zone
from app.lighting.rig import DeviceFacts, part_id, zone_id
from app.lighting.scene import FOLLOW, Choice, Found
from app.lighting.spread import Tone, duty_of, spread
from app.lighting.target import Look, Target, ZoneTarget

TOO_SHORT_TO_BLEND = 2


def render(device: Device, key: str, facts: DeviceFacts, look: Look) -> Target:
    target = _Renderer(device, key, facts, look).target()
    if target.wears_flash:
        return target  # passing overlays are not worth a write to flash memory
    if look.preview:
        target = _Renderer(device, key, facts, replace(look, scene=look.preview)).target()
    if look.dark:
        dark = {
            index: replace(zone, colours=zone.colours and bytes(len(zone.colours)))
            for index, zone in target.zones.items()
        }
        return replace(target, zones=dark)
    return target


class _Renderer:
    def __init__(self, device: Device, key: str, facts: DeviceFacts, look: Look) -> None:
        self.device, self.key, self.facts, self.look = device, key, facts, look
        self.steady = modes.steady_mode(device.modes)
        self.scene = look.scene
        self.wanted_modes: dict[int, Mode] = {}  # what zones ask of the mode that they all share
        self.mode_left_behind: Mode | None = None  # from before a pattern on a header that is empty again
        self.insistent: list[int] = []  # zones whose colours were chosen for them

    def target(self) -> Target:
        zones = {zone.index: wanted for zone in self.device.zones if (wanted := self._zone(zone))}
        if all(zone.colours is None for zone in zones.values()):
            return Target(self.mode_left_behind, zones)
        mode = next(iter(self.wanted_modes.values()), self.steady)
        sharing = [index for index, zone in zones.items() if zone.colours and not zone.own_mode]
        if mode is None:
            problem = "it has no mode that holds a colour; choose one of its effects, or leave it alone"
            return Target(None, {index: replace(zone, problem=problem) for index, zone in zones.items()})
        if self.wanted_modes:
            for index in sharing:
                if index in self.wanted_modes and self.wanted_modes[index] == mode:
                    continue
                if index in self.insistent or index in self.wanted_modes:
                    zones[index] = replace(zones[index], problem=f"the whole device runs {mode.name}")
        elif mode.holds_colours and sharing:
            lead = next((index for index in self.insistent if index in sharing), sharing[0])
            colour = (zones[lead].colours or DARK)[:3]
            mode = modes.holding(mode, [colour])
            for index in sharing:
                frame = zones[index].colours or b""
                clash = index in self.insistent and frame[:3] != colour
                problem = "the device shows one colour on all its zones" if clash else zones[index].problem
                zones[index] = replace(zones[index], colours=colour * (len(frame) // 3), problem=problem)
        return Target(mode, zones)

    def _zone(self, zone: Zone) -> ZoneTarget | None:
        id, known = zone_id(self.key, zone.key), self.facts.zone(zone.key)
        pattern, found = self.look.patterns.get(id), self.look.put_back.get(id)
        managed = not (self.facts.ignore or known.ignore or id in self.look.theirs)
        sizes = (
            pattern.size if pattern else None,
            known.leds if managed else None,
            found.size if found else None,
        )
        size = next((size for size in sizes if size is not None), None)
        target = ZoneTarget(zone.size if size is None else size)
        if target.size != zone.size and not zone.leds_min <= target.size <= zone.leds_max:
            problem = f"{size} LEDs are declared, but it takes {zone.leds_min} to {zone.leds_max}"
            target = ZoneTarget(zone.size, problem=problem)

        if zone.slots and pattern:
            self.insistent.insert(0, zone.index)
            unlit = min(pattern.start, zone.slots)
            return self._steady(zone, target, DARK * unlit + pattern.duty * (zone.slots - unlit))
        if zone.slots and managed and (declared := self._declared(zone, id, target)):
            return declared
        if zone.slots and found:
            return self._as_found(zone, target, found)
        if found and not pattern:
            self.mode_left_behind = _revived(found.mode, self.device.modes)
        return None if size is None else target

    def _declared(self, zone: Zone, id: str, target: ZoneTarget) -> ZoneTarget | None:
        choice = self.scene.zones.get(id, FOLLOW)
        parts = [self.scene.zones.get(part_id(id, part)) for part in self.facts.zone(zone.key).parts]
        if choice.picks_colours or choice.off or any(parts):
            self.insistent.append(zone.index)
        if not self.scene.power:
            return self._steady(zone, target, DARK * zone.slots)
        if choice.found and not choice.off and not any(parts):
            return self._as_found(zone, target, choice.found)
        if choice.effect and not choice.off:
            return self._effect(zone, id, target, choice)
        if self.scene.palette or choice.colours or choice.off or any(parts):
            return self._steady(zone, target, self._frame(zone, id, choice))
        return None

    def _steady(self, zone: Zone, target: ZoneTarget, frame: bytes) -> ZoneTarget:
        # A zone's own mode cannot be cleared once it is set, only changed.
        own = modes.steady_mode(zone.modes) if zone.own_mode else None
        if own and own.holds_colours:
            own, frame = modes.holding(own, [frame[:3]]), frame[:3] * zone.slots
        return replace(target, colours=frame, own_mode=own)

    def _effect(self, zone: Zone, id: str, target: ZoneTarget, choice: Choice) -> ZoneTarget:
        own = modes.named(zone.modes, choice.effect)
        mode = own or modes.named(self.device.modes, choice.effect)
        frame = self._frame(zone, id, choice)
        if mode is None:
            return self._steady(zone, replace(target, problem=f"it has no effect {choice.effect!r}"), frame)
        tone = self._tone(zone, choice)
        if tone.brightness == 0:
            return self._steady(zone, target, frame)
        takes_colours = mode.has(modes.COLOUR_FLAGS)
        mode = modes.filled_in(mode, speed=choice.speed, brightness=100 if takes_colours else tone.brightness)
        if mode.holds_colours:
            mode = modes.holding(mode, [duty_of(colour, tone) for colour in self._colours(choice)])
        if not own:
            self.wanted_modes[zone.index] = mode
        return replace(target, colours=frame, own_mode=mode if own else None)

    def _as_found(self, zone: Zone, target: ZoneTarget, found: Found) -> ZoneTarget:
        frame = (found.colours + DARK * zone.slots)[: zone.slots * 3]
        if mode := _revived(found.mode, self.device.modes):
            self.wanted_modes[zone.index] = mode
        if own := _revived(found.own_mode, zone.modes):
            return replace(target, colours=frame, own_mode=own)
        return self._steady(zone, target, frame)

    def _frame(self, zone: Zone, id: str, choice: Choice) -> bytes:
        known = self.facts.zone(zone.key)
        frame = b""
        for part in known.parts:
            own = self.scene.zones.get(part_id(id, part))
            if own and not own.picks_colours:
                own = replace(own, colours=choice.colours, slot=choice.slot)
            piece = self._paint(zone, own or choice, part.leds, True)
            frame += _reversed(piece) if part.reverse else piece
        if rest := max(0, zone.slots - len(frame) // 3):
            frame += self._paint(zone, choice, rest, zone.ring)
        frame = frame[: zone.slots * 3]
        return _reversed(frame) if known.reverse else frame

    def _paint(self, zone: Zone, choice: Choice, leds: int, ring: bool) -> bytes:
        if choice.off or not (self.scene.palette or choice.colours or choice.effect):
            return DARK * leds
        colours = self._colours(choice)
        if not choice.picks_colours and leds <= TOO_SHORT_TO_BLEND:
            # A device's small accents take turns, starting from the lead colour.
            turn = sum(0 < other.slots <= TOO_SHORT_TO_BLEND for other in self.device.zones[: zone.index])
            colours = (colours[turn % len(colours)],)
        elif not choice.picks_colours:
            colours = colours[: max(2, leds // 2)]
        ring = ring and not choice.colours  # a chosen gradient runs from its first colour to its last
        return spread(
            colours, leds, self._tone(zone, choice), ring, zone.matrix if leds == zone.slots else ()
        )

    def _colours(self, choice: Choice) -> tuple[str, ...]:
        palette = self.scene.palette or ("#ffffff",)
        return choice.colours or (palette if choice.slot is None else (palette[choice.slot % len(palette)],))

    def _tone(self, zone: Zone, choice: Choice) -> Tone:
        brightest, coolest = self.look.night or (100, -100)
        return Tone(
            min(self.scene.brightness, brightest) * choice.brightness * self.facts.brightness / 10_000,
            max(self.scene.warmth, coolest) + choice.warmth,
            self.scene.saturation * choice.saturation / 100,
            self.facts.calibration(zone.key),
        )


def _revived(found: Mode | None, offered: tuple[Mode, ...]) -> Mode | None:
    """A remembered mode's settings on today's mode of that name."""
    mode = found and modes.named(offered, found.name)
    if not found or not mode:
        return None
    kept = replace(mode, speed=found.speed, direction=found.direction, colours=found.colours)
    return replace(modes.filled_in(kept), brightness=found.brightness, colour_mode=found.colour_mode)


def _reversed(frame: bytes) -> bytes:
    return b"".join(reversed(split_leds(frame)))
