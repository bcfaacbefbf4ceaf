"""Turns a scene into the exact sizes, modes and bytes that it means for one device."""

from msgspec.structs import replace
from openrgb.utils import ModeFlags

from app.colour.led import DARK
from app.lighting import modes
from app.lighting.device import ENTIRE_DEVICE, Device, Mode, Zone
from app.lighting.paint import Painter
from app.lighting.rig import DeviceFacts, zone_id
from app.lighting.scene import Found
from app.lighting.spread import duty_of
from app.lighting.target import Look, Target, ZoneTarget

Zones = dict[int, ZoneTarget]


def render(device: Device, key: str, facts: DeviceFacts, look: Look) -> Target:
    target = _Renderer(device, key, facts, look).target()
    if target.wears_flash:
        return target  # passing overlays are not worth a write to flash memory
    if look.preview:
        preview = _Renderer(device, key, facts, replace(look, scene=look.preview)).target()
        target = target if preview.wears_flash else preview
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
        self.wanted_modes: dict[int, Mode] = {}  # what zones ask of the mode that they all share
        self.mode_left_behind: Mode | None = None  # from before a pattern on a header that is empty again
        self.insistent: list[int] = []  # zones whose colours were chosen for them
        self.declared = False

    def target(self) -> Target:
        zones = {zone.index: wanted for zone in self.device.zones if (wanted := self._zone(zone))}
        painted = [index for index, zone in zones.items() if zone.colours]
        if not painted:
            return Target(self.mode_left_behind, zones)
        sharing = [index for index in painted if not zones[index].own_mode]
        if self._can_spare_neighbours(painted, sharing):
            alone = {
                i: self._steady(self.device.zones[i], zones[i], zones[i].colours or b"", True)
                for i in sharing
            }
            return Target(None, zones | alone)
        if self.wanted_modes:
            return self._all_in_one_effect(zones, sharing)
        if self.steady is None:
            problem = "it has no mode that holds a colour; choose one of its effects, or leave it alone"
            return Target(None, zones | {index: replace(zones[index], problem=problem) for index in sharing})
        if self.steady.holds_colours and sharing:
            return self._all_in_one_colour(self.steady, zones, sharing)
        return Target(self.steady, zones)

    def _can_spare_neighbours(self, painted: list[int], sharing: list[int]) -> bool:
        """Zones that are left alone keep the device's effect, if the others can have modes of their own."""
        mode = self.device.mode
        return (
            self.declared
            and not self.wanted_modes
            and len(painted) < sum(zone.slots > 0 for zone in self.device.zones)
            and bool(
                mode and self.steady and mode.index != self.steady.index and not mode.flags & ENTIRE_DEVICE
            )
            and all(modes.steady_mode(self.device.zones[index].modes) for index in sharing)
        )

    def _all_in_one_effect(self, zones: Zones, sharing: list[int]) -> Target:
        mode = next(iter(self.wanted_modes.values()))
        for index in sharing:
            wanted = self.wanted_modes.get(index)
            if wanted != mode and (wanted or index in self.insistent):
                zones[index] = replace(zones[index], problem=f"the whole device runs {mode.name}")
        return Target(mode, zones)

    def _all_in_one_colour(self, mode: Mode, zones: Zones, sharing: list[int]) -> Target:
        lead = next((index for index in self.insistent if index in sharing), sharing[0])
        colour = (zones[lead].colours or DARK)[:3]
        for index in sharing:
            frame = zones[index].colours or b""
            clash = index in self.insistent and frame[:3] != colour
            problem = "the device shows one colour on all its zones" if clash else zones[index].problem
            zones[index] = replace(zones[index], colours=colour * (len(frame) // 3), problem=problem)
        return Target(modes.holding(mode, [colour]), zones)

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
            self.declared = True
            return declared
        if zone.slots and found:
            return self._as_found(zone, target, found)
        if found and not pattern:
            self.mode_left_behind = _revived(found.mode, self.device.modes)
        return None if size is None else target

    def _declared(self, zone: Zone, id: str, target: ZoneTarget) -> ZoneTarget | None:
        painter, scene = Painter(self.device, zone, id, self.facts, self.look), self.look.scene
        choice, has_parts = painter.choice, any(own for _, own in painter.parts)
        if choice.picks_colours or choice.off or has_parts:
            self.insistent.append(zone.index)
        if part := painter.unreachable_part():
            target = replace(target, problem=f"its part {part.name} lies past the LEDs that can be set")
        if choice.effect and not painter.is_dark:
            if has_parts:
                target = replace(
                    target, problem=f"{choice.effect} runs on the whole zone, its parts included"
                )
            return self._effect(zone, target, painter)
        if choice.found and not painter.is_dark and not has_parts:
            return self._as_found(zone, replace(target, remark="as before Holdlight"), choice.found)
        chosen = choice.colours or choice.effect or choice.found or choice.off or has_parts
        return (
            self._steady(zone, target, painter.frame())
            if chosen or scene.palette or not scene.power
            else None
        )

    def _steady(self, zone: Zone, target: ZoneTarget, frame: bytes, alone: bool = False) -> ZoneTarget:
        # A zone's own mode cannot be cleared once it is set, only changed.
        own = modes.steady_mode(zone.modes) if alone or zone.own_mode else None
        if own and own.holds_colours:
            own, frame = modes.holding(own, [frame[:3]]), frame[:3] * zone.slots
        return replace(target, colours=frame, own_mode=own)

    def _effect(self, zone: Zone, target: ZoneTarget, painter: Painter) -> ZoneTarget:
        choice, brightness = painter.choice, painter.tone().brightness
        own = modes.named(zone.modes, choice.effect)
        if (mode := own or modes.named(self.device.modes, choice.effect)) is None:
            problem = f"it has no effect {choice.effect!r}"
            return self._steady(zone, replace(target, problem=problem), painter.frame())
        # Many effects ignore their colours, so the mode does the dimming where it can.
        dims = mode.has(ModeFlags.HAS_BRIGHTNESS)
        if brightness < 100 and not dims and not mode.has(modes.COLOUR_FLAGS):
            target = replace(target, remark="this effect cannot be dimmed")
        mode = modes.filled_in(mode, speed=choice.speed, brightness=brightness if dims else 100)
        if mode.holds_colours:
            tone = painter.tone(full_brightness=dims)
            mode = modes.holding(mode, [duty_of(colour, tone) for colour in painter.colours(choice)])
        if not own:
            self.wanted_modes[zone.index] = mode
        return replace(target, colours=painter.frame(full_brightness=dims), own_mode=mode if own else None)

    def _as_found(self, zone: Zone, target: ZoneTarget, found: Found) -> ZoneTarget:
        frame = (found.colours + DARK * zone.slots)[: zone.slots * 3]
        if mode := _revived(found.mode, self.device.modes):
            self.wanted_modes[zone.index] = mode
        if own := _revived(found.own_mode or (zone.own_mode and found.mode), zone.modes):
            return replace(target, colours=frame, own_mode=own)
        return self._steady(zone, target, frame)


def _revived(found: Mode | None, offered: tuple[Mode, ...]) -> Mode | None:
    """A remembered mode's settings on today's mode of that name."""
    mode = found and modes.named(offered, found.name)
    if not found or not mode:
        return None
    kept = replace(mode, speed=found.speed, direction=found.direction, colours=found.colours)
    return replace(modes.filled_in(kept), brightness=found.brightness, colour_mode=found.colour_mode)
