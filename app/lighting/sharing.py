"""A device's zones share one mode. This settles what each of them gets."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from app.colour.led import DARK
from app.lighting import modes
from app.lighting.device import Device, Mode, shown_under
from app.lighting.target import Target, ZoneTarget
from app.lighting.traits import Traits

NO_STEADY_MODE = "it has no mode that holds a colour; choose one of its effects, or leave it alone"
PAST_AN_EMPTY_ZONE = "its driver sends no effect past a zone that is empty"


@dataclass
class Wishes:
    """What the zones would show if each were a device by itself. Zones are named by index."""

    zones: dict[int, ZoneTarget] = field(default_factory=dict)
    device_modes: dict[int, Mode] = field(default_factory=dict)  # what zones ask of the shared mode
    chosen_effect: Mode | None = None  # of those, the first that was not merely kept from OpenRGB
    insistent: list[int] = field(default_factory=list)  # zones whose colours were chosen for them
    declared: bool = False  # by the scene, and not only by a test pattern
    mode_left_behind: Mode | None = None  # from before a pattern on a header that is empty again


def share_modes(device: Device, traits: Traits, wishes: Wishes) -> Target:
    sharing = _Sharing(device, traits, wishes)
    mode = sharing.settle()
    wanted = [each for each in (mode, *(zone.own_mode for zone in sharing.zones.values())) if each]
    if not wanted and (steady := traits.steady(device.modes)):
        wanted = [steady]
    return Target(mode, sharing.zones, traits, wears_flash=any(map(traits.wears, wanted)))


class _Sharing:
    def __init__(self, device: Device, traits: Traits, wishes: Wishes) -> None:
        self.device, self.traits, self.wishes = device, traits, wishes
        self.zones = dict(wishes.zones)
        self.painted = [index for index, zone in self.zones.items() if zone.colours]

    @property
    def followers(self) -> list[int]:
        """The zones that show the device's mode."""
        return [index for index in self.painted if not self.zones[index].own_mode]

    def settle(self) -> Mode | None:
        """Returns the device's mode, or None to leave it as it is, and fits the zones to that."""
        if not self.painted:
            return self.wishes.mode_left_behind
        if self.traits.cannot_light:
            return self._give_up(self.painted, self.traits.cannot_light)
        asked = self.wishes.device_modes.values()
        effect = self.wishes.chosen_effect or next(filter(self._hides_frames, asked), None)
        mode = effect or next(iter(asked), None) or self.traits.steady(self.device.modes)
        if not asked and self._can_spare_neighbours(mode):
            self._give_own_modes(self.followers)
            return None
        if not (mode and mode.takes_entire_device):
            self._give_own_modes([index for index in self.followers if self._needs_own_mode(index, effect)])
        elif not effect and self.followers != self.painted and (tolerant := self._tolerant_mode()):
            mode = tolerant
            self._give_own_modes(self.followers)
        else:
            self._override_own_modes(mode)

        if effect:
            self._note_overruled(effect)
            return effect
        if mode is None:
            return self._give_up(self.followers, NO_STEADY_MODE)
        return self._in_one_colour(mode) if mode.holds_colours else mode

    def _hides_frames(self, mode: Mode) -> bool:
        """Any but a mode such as Direct, under which each zone shows the colours that it is sent."""
        return not (mode.per_led and self.traits.is_steady(mode))

    def _needs_own_mode(self, index: int, effect: Mode | None) -> bool:
        """To show its colours beside an effect; or as its own mode can be changed, but never cleared."""
        overruled = effect and index in self.wishes.insistent and index not in self.wishes.device_modes
        return bool(overruled or self.device.zones[index].own_mode)

    def _can_spare_neighbours(self, steady: Mode | None) -> bool:
        """Zones that are left alone keep the device's effect, if the others can have modes of their own."""
        running = self.device.mode
        if not (self.wishes.declared and running and steady):
            return False
        return (
            running.index != steady.index
            and not running.takes_entire_device
            and len(self.painted) < sum(zone.slots > 0 for zone in self.device.zones)
            and all(self.traits.steady(self.device.zones[index].modes) for index in self.followers)
            and not any(
                self._loses_its_blend(index) for index in self.wishes.insistent if index in self.followers
            )
        )

    def _tolerant_mode(self) -> Mode | None:
        """A mode under which zones can run effects of their own."""
        offered = tuple(mode for mode in self.device.modes if not mode.takes_entire_device)
        return self.traits.steady(offered) or (modes.filled_in(offered[0]) if offered else None)

    def _loses_its_blend(self, index: int) -> bool:
        own, frame = self.traits.steady(self.device.zones[index].modes), self.zones[index].colours or b""
        return bool(own and own.holds_colours and frame != frame[:3] * (len(frame) // 3))

    def _give_own_modes(self, indices: list[int]) -> None:
        for index in indices:
            own = self.traits.steady(self.device.zones[index].modes)
            if own and own.holds_colours:
                colour = (self.zones[index].colours or DARK)[:3]
                self._flatten(index, colour, "it shows one colour while its device runs an effect")
                own = modes.holding(own, [colour])
            self.zones[index] = replace(self.zones[index], own_mode=own)

    def _override_own_modes(self, mode: Mode) -> None:
        for index in self.painted:
            if self.zones[index].own_mode:
                problem = f"the whole device runs {mode.name}"
                self.zones[index] = replace(self.zones[index], own_mode=None, problem=problem)

    def _note_overruled(self, effect: Mode) -> None:
        for index in self.followers:
            wanted = self.wishes.device_modes.get(index)
            if wanted != effect and (wanted or index in self.wishes.insistent):
                self.zones[index] = replace(self.zones[index], problem=f"the whole device runs {effect.name}")
            if self.traits.effects_stop_at_empty_zone and not all(
                zone.size for zone in self.device.zones[:index]
            ):
                self.zones[index] = replace(self.zones[index], problem=PAST_AN_EMPTY_ZONE)

    def _in_one_colour(self, mode: Mode) -> Mode | None:
        followers = self.followers
        if not followers:
            return modes.holding(mode, [self._colour_of_the_rest()])
        if self.traits.checks_modes and not mode.colours_max:
            problem = f"OpenRGB 1.0 takes no colour for its {mode.name} mode, as the driver allows it none"
            return self._give_up(followers, problem)
        lead = next((index for index in self.wishes.insistent if index in followers), followers[0])
        colour = (self.zones[lead].colours or DARK)[:3]
        for index in followers:
            frame = self.zones[index].colours or b""
            clash = index in self.wishes.insistent and frame[:3] != colour
            problem = "the device shows one colour on all its zones" if clash else self.zones[index].problem
            self.zones[index] = replace(
                self.zones[index], colours=colour * (len(frame) // 3), problem=problem
            )
        return modes.holding(mode, [colour])

    def _colour_of_the_rest(self) -> bytes:
        """For a mode that only zones which are left alone will show: the colour that they have."""
        for zone in self.device.zones:
            if zone.slots and zone.index not in self.painted and (running := self.device.mode_of(zone)):
                return shown_under(running, self.device.colours_of(zone))[:3]
        return DARK

    def _flatten(self, index: int, colour: bytes, why: str) -> None:
        zone = self.zones[index]
        flat = colour * (len(zone.colours or b"") // 3)
        if flat == zone.colours:
            return
        if index in self.wishes.insistent:
            self.zones[index] = replace(zone, colours=flat, problem=why)
        else:
            self.zones[index] = replace(zone, colours=flat, remark=why)

    def _give_up(self, indices: list[int], problem: str) -> Mode | None:
        """These zones cannot be lit, so the device's mode is left as it is."""
        for index in indices:
            self.zones[index] = replace(self.zones[index], own_mode=None, problem=problem)
        return None
