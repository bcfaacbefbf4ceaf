"""Turns a scene into the exact sizes, modes and bytes that it means for one device."""

from msgspec.structs import replace
from openrgb.utils import ModeFlags

from app.colour.led import DARK, split_leds
from app.lighting import modes
from app.lighting.absence import Absence
from app.lighting.choice import AsFound, Effect, Found, WholePalette, tint_of
from app.lighting.device import Device, Mode, Zone
from app.lighting.movement import Movement
from app.lighting.paint import Painter
from app.lighting.refs import Ref
from app.lighting.sharing import Wishes, share_modes
from app.lighting.sizes import sizes_of
from app.lighting.spread import duty_of
from app.lighting.stage import Stage
from app.lighting.styles import Motion
from app.lighting.target import Look, Target, ZoneTarget
from app.lighting.traits import Traits


def render(device: Device, *, key: str, stage: Stage, traits: Traits, look: Look) -> Target:
    def drawn(shown: Look) -> Target:
        return _Renderer(device, key=key, stage=stage, traits=traits, look=shown).target()

    if not (look.preview or look.absence):
        return drawn(look)
    declared = drawn(replace(look, absence=Absence.NONE))
    if look.absence is Absence.LASTING:
        dark = drawn(look)
        return replace(dark, wears_flash=dark.wears_flash or declared.wears_flash)  # the way back wears too
    passing = drawn(replace(look, scene=look.preview or look.scene))
    return declared if declared.wears_flash or passing.wears_flash else passing


class _Renderer:
    def __init__(self, device: Device, *, key: str, stage: Stage, traits: Traits, look: Look) -> None:
        self.device, self.key, self.stage, self.traits, self.look = device, key, stage, traits, look
        self.facts = stage.rig.devices[key]
        self.painters: dict[int, Painter] = {}  # of the zones that show plain colours
        self.wishes = Wishes()

    def target(self) -> Target:
        for zone in self.device.zones:
            if wanted := self._zone(zone):
                if wanted.colours and (limit := self.traits.brightest_grey):
                    wanted = replace(wanted, colours=with_greys_limited(wanted.colours, limit))
                self.wishes.zones[zone.index] = wanted
        target = share_modes(self.device, self.traits, self.wishes)
        if self.look.moves and self.look.scene.motion is not Motion.NONE and not target.wears_flash:
            return replace(target, movements=self._movements(target))
        return target

    def _movements(self, target: Target) -> dict[int, Movement]:
        movements = {}
        for index, frame in target.frames.items():
            painter, mode = self.painters.get(index), target.zones[index].own_mode or target.mode
            if painter and mode and self.traits.is_steady(mode) and (moving := painter.movement(frame)):
                movements[index] = moving
        return movements

    def _zone(self, zone: Zone) -> ZoneTarget | None:
        ref, known = Ref(self.key, zone.key), self.facts.zone(zone.key)
        id = ref.id
        pattern, found = self.look.patterns.get(id), self.look.put_back.get(id)
        managed = not (self.facts.ignore or known.ignore or id in self.look.theirs)
        sizes = (
            pattern.size if pattern else None,
            known.leds if managed else None,
            found.size if found else None,
        )
        size = next((size for size in sizes if size is not None), None)
        target = ZoneTarget(zone.size if size is None else size)
        if target.size != zone.size:
            allowed = sizes_of(zone, self.traits)
            if objection := allowed.objection(target.size):
                target = ZoneTarget(
                    zone.size, problem=f"{size} {allowed.unit} are declared, but it {objection}"
                )

        if zone.slots and pattern:
            self.wishes.insistent.insert(0, zone.index)
            unlit = min(pattern.start, zone.slots)
            return replace(target, colours=DARK * unlit + pattern.duty * (zone.slots - unlit))
        if zone.slots and managed and (declared := self._declared(zone, ref, target)):
            self.wishes.declared = True
            return declared
        if zone.slots and found:
            return self._as_found(zone, target, found)
        if found and not pattern:
            self.wishes.mode_left_behind = _revived(found.mode, self.device.modes)
        return None if size is None else target

    def _declared(self, zone: Zone, ref: Ref, target: ZoneTarget) -> ZoneTarget | None:
        painter = Painter(self.device, zone, ref=ref, stage=self.stage, look=self.look)
        scene, choice = self.look.scene, painter.choice
        has_parts = bool(painter.chosen_parts or choice.keys)
        shows = choice.shows
        if tint_of(shows) != WholePalette() or choice.off or has_parts:
            self.wishes.insistent.append(zone.index)
        if has_parts and (part := painter.unreachable_part()):
            target = replace(target, problem=f"its part {part.name} lies past the LEDs that can be set")
        if isinstance(shows, Effect) and not painter.is_dark:
            if has_parts:
                target = replace(
                    target, problem=f"{shows.name} runs on the whole zone, parts and keys included"
                )
            return self._effect(zone, target, painter, shows)
        if isinstance(shows, AsFound) and not painter.is_dark and not has_parts:
            self.painters[zone.index] = painter
            remark = "as before Holdlight" if scene.source.kind == "before" else ""
            return self._as_found(zone, replace(target, remark=remark), painter.retoned(shows.found))
        if scene.palette or not scene.power or has_parts or choice.stands_alone or isinstance(shows, AsFound):
            self.painters[zone.index] = painter
            return replace(target, colours=painter.frame())
        return None

    def _effect(self, zone: Zone, target: ZoneTarget, painter: Painter, effect: Effect) -> ZoneTarget:
        brightness = painter.tone().brightness
        own = modes.named(zone.modes, effect.name)
        if (mode := own or modes.named(self.device.modes, effect.name)) is None:
            return replace(target, colours=painter.frame(), problem=f"it has no effect {effect.name!r}")
        # Many effects ignore their colours, so the mode does the dimming where it can.
        dims = mode.has(ModeFlags.HAS_BRIGHTNESS)
        if brightness < 100 and not dims and not modes.takes_colours(mode):
            target = replace(target, remark="this effect cannot be dimmed")
        mode = modes.filled_in(mode, speed=effect.speed, brightness=brightness if dims else 100)
        if mode.holds_colours:
            tone = painter.tone(full_brightness=dims)
            mode = modes.holding(mode, [duty_of(colour, tone) for colour in painter.colours()])
        if not own:
            self.wishes.device_modes[zone.index] = mode
            self.wishes.chosen_effect = self.wishes.chosen_effect or mode
        return replace(target, colours=painter.frame(full_brightness=dims), own_mode=mode if own else None)

    def _as_found(self, zone: Zone, target: ZoneTarget, found: Found) -> ZoneTarget:
        frame = (found.colours + DARK * zone.slots)[: zone.slots * 3]
        if mode := _revived(found.mode, self.device.modes):
            self.wishes.device_modes[zone.index] = mode
        own = _revived(found.own_mode or (zone.own_mode and found.mode), zone.modes)
        overridden = mode is not None and mode.takes_entire_device
        return replace(target, colours=frame, own_mode=None if overridden else own)


def with_greys_limited(frame: bytes, limit: int) -> bytes:
    return b"".join(bytes([limit] * 3) if min(led) == max(led) > limit else led for led in split_leds(frame))


def _revived(found: Mode | None, offered: tuple[Mode, ...]) -> Mode | None:
    """A remembered mode's settings on today's mode of that name."""
    mode = found and modes.named(offered, found.name)
    if not found or not mode:
        return None
    kept = replace(mode, speed=found.speed, direction=found.direction, colours=found.colours)
    return replace(modes.filled_in(kept), brightness=found.brightness, colour_mode=found.colour_mode)
