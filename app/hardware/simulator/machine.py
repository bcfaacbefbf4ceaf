"""One simulated device: the server's memory of it, and what its LEDs really do."""

import random
from dataclasses import dataclass, field

from msgspec.structs import replace
from openrgb.utils import ModeFlags

from app.colour.led import DARK, split_leds
from app.hardware.simulator.lies import DriverLies
from app.lighting.device import AUTOMATIC_SAVE, Device, Mode, Zone
from app.lighting.fixture import Fixture
from app.lighting.modes import is_steady, named

POWER_ON_EFFECT = "Rainbow"


@dataclass
class Faults:
    ignored: float = 0  # share of writes acknowledged and then dropped, which readback shows
    lost: float = 0  # share of frames recorded and never sent, which it does not
    delay: float = 0  # seconds that each write waits in the device's queue
    busy: float = 0  # seconds after a frame in which the next is recorded but never sent
    busy_with_mode: float = 0  # the same for a mode, behind which a frame waits its turn
    strand: int = 0  # writes to leave unapplied and unacknowledged until the next arrives
    ignores_resize: bool = False
    chance: random.Random = field(default_factory=random.Random)

    def strikes(self, share: float) -> bool:
        return self.chance.random() < share


class Machine:
    def __init__(self, reported: Device, fixtures: list[Fixture], lies: DriverLies) -> None:
        self.reported = reported
        self.fixtures = fixtures
        self.lies = lies
        self.effects_only: set[int] = set()  # zones that hold one colour, whatever their size
        self.faults = Faults()
        self.flash_writes = 0
        self.received: list[int] = []  # the kinds of the latest writes
        self._running: dict[int, Mode | None] = {}  # by zone; absent while the firmware's own effect runs
        self._frames: dict[int, bytes] = {}
        self._dead: set[int] = set()  # zones that were given the fatal size
        self._last_mode: int | None = None  # as the driver remembers them
        self._last_frames: dict[int, bytes] = {}

    def power_cycle(self) -> None:
        """The hardware forgets; the server does not."""
        self._running.clear()
        self._frames.clear()

    def shows(self, fixture: Fixture) -> bytes | str:
        """The light that a fixture gives, as RGB duty per LED, or the name of the effect that it runs."""
        zone = next((zone for zone in self.reported.zones if zone.name == fixture.zone), None)
        if zone and zone.size == 0 and self.lies.empty_headers_run_on:
            return POWER_ON_EFFECT
        if zone is None or zone.size == 0 or zone.index in self._dead:
            return DARK * fixture.leds
        mode = self._running.get(zone.index)
        if mode is None or not is_steady(mode):
            return mode.name if mode else POWER_ON_EFFECT
        return self._light(fixture, zone, mode)

    def effect_colours(self, fixture: Fixture) -> bytes:
        """What an effect shows at its brightest. Empty if none runs, or it chooses its own colours."""
        for zone in self.reported.zones:
            mode = self._running.get(zone.index) if zone.name == fixture.zone else None
            if mode and not is_steady(mode) and (mode.per_led or mode.holds_colours or not mode.flags):
                return self._light(fixture, zone, mode)
        return b""

    def _light(self, fixture: Fixture, zone: Zone, mode: Mode) -> bytes:
        frame = mode.colours[:3] * fixture.leds if mode.holds_colours else self._frames.get(zone.index, b"")
        if zone.slots != zone.size:
            frame = frame[:3] * zone.size
        span = mode.brightness_max - mode.brightness_min
        share = (
            (mode.brightness - mode.brightness_min) / span
            if span and mode.has(ModeFlags.HAS_BRIGHTNESS)
            else 1
        )
        frame = (frame + DARK * fixture.leds)[: fixture.leds * 3]
        light = bytearray(len(frame))
        for index, channel in enumerate("RGB"):
            light[index::3] = frame[fixture.order.index(channel) :: 3]
        return bytes(light if share == 1 else (round(duty * share) for duty in light))

    def set_colours(self, start: int, colours: bytes, reaches_leds: bool = True) -> None:
        old = self.reported.colours
        self.reported = replace(
            self.reported, colours=old[: start * 3] + colours + old[start * 3 + len(colours) :]
        )
        if not reaches_leds:
            return
        end = start + len(colours) // 3
        touched = [
            zone for zone in self.reported.zones if zone.start < end and start < zone.start + zone.slots
        ]
        for zone in touched:
            self._send_frame(zone.index, self.reported.colours_of(zone))
        if any(self._saves(self.reported.mode_of(zone)) for zone in touched):
            self.flash_writes += 1

    def set_zone_colours(self, zone: Zone, colours: bytes, reaches_leds: bool = True) -> None:
        self.set_colours(zone.start, colours, reaches_leds and self.lies.zone_writes != "are lost")
        if reaches_leds and self.lies.zone_writes == "become one colour":
            self._send_frame(zone.index, colours[:3] * zone.slots)

    def set_mode(
        self, sent: Mode, zone_index: int | None = None, checked: bool = False, reaches_leds: bool = True
    ) -> None:
        """`checked` is how OpenRGB 1.0 takes it."""
        device = self.reported
        zone = None if zone_index is None else device.zones[zone_index]
        modes = zone.modes if zone else device.modes
        if not 0 <= sent.index < len(modes) or sent.raw_name != modes[sent.index].raw_name:
            return
        if checked and not _acceptable(modes[sent.index], sent):
            if zone is None and device.mode:  # the driver is called all the same, with the mode that it has
                self.set_mode(device.mode)
            return
        mode = replace(sent, value=modes[sent.index].value, flags=modes[sent.index].flags)
        modes = (*modes[: sent.index], mode, *modes[sent.index + 1 :])
        if zone:
            self._put_zone(replace(zone, modes=modes, active_mode=sent.index))
        else:
            self.reported = replace(device, modes=modes, active_mode=sent.index)
        if not reaches_leds:
            return
        unchanged, self._last_mode = self._last_mode == mode.index, mode.index
        if mode.name == self.lies.mute_mode or (unchanged and self.lies.skips_unchanged_mode):
            return
        if self._saves(mode):
            self.flash_writes += 1
        for each in self.reported.zones:
            running = self.reported.mode_of(each)
            if zone_index in (None, each.index) and running != self._running.get(each.index):
                self._running[each.index] = running
                self._frames.pop(each.index, None)  # dark until colours are sent again
            if mode.takes_entire_device:
                self._send_frame(each.index, self.reported.colours_of(each))

    def run_mode(self, name: str, zone_index: int | None = None, **settings: object) -> None:
        """As another program would."""
        modes = self.reported.modes if zone_index is None else self.reported.zones[zone_index].modes
        if (mode := named(modes, name)) is None:
            raise KeyError(f"{self.reported.name} has no mode {name}")
        self.set_mode(replace(mode, **settings), zone_index)

    def set_custom_mode(self) -> None:
        """Readback says Direct, and the device goes on as it was."""
        if direct := named(self.reported.modes, "Direct"):
            self.reported = replace(self.reported, active_mode=direct.index)

    def resize(self, index: int, size: int) -> None:
        """Like OpenRGB, this does not check `leds_max`."""
        zone = self.reported.zones[index]
        if zone.resizable and not self.faults.ignores_resize:
            frames = [self.reported.colours_of(each) for each in self.reported.zones]
            slots = min(size, 1) if index in self.effects_only else size
            frames[index] = (frames[index] + DARK * slots)[: slots * 3]
            self._put_zone(replace(zone, size=size, slots=slots))
            self.reported = replace(self.reported, colours=b"".join(frames))
            if size == self.lies.fatal_size:
                self._dead.add(index)

    def _send_frame(self, index: int, frame: bytes) -> None:
        mode = self.reported.mode
        if mode and mode.name == self.lies.mute_mode:
            return
        if self.lies.skips_unchanged_colours:
            shown = split_leds(self._frames.get(index) or bytes(len(frame)))
            last = split_leds(self._last_frames.get(index, b""))
            self._last_frames[index] = frame
            frame = b"".join(
                shown[n] if last[n : n + 1] == [led] else led for n, led in enumerate(split_leds(frame))
            )
        self._frames[index] = frame

    def _saves(self, mode: Mode | None) -> bool:
        if self.lies.saves != "outside Direct":
            return self.lies.saves == "always"
        return mode is not None and (mode.name != "Direct" or bool(mode.flags & AUTOMATIC_SAVE))

    def _put_zone(self, changed: Zone) -> None:
        zones, start = [], 0
        for zone in self.reported.zones:
            zones.append(replace(changed if zone.index == changed.index else zone, start=start))
            start += zones[-1].slots
        self.reported = replace(self.reported, zones=tuple(zones))


def _acceptable(mode: Mode, sent: Mode) -> bool:
    """OpenRGB 1.0 takes a mode only if its limits come back unchanged, with settings inside them."""
    limits = (
        "speed_min",
        "speed_max",
        "brightness_min",
        "brightness_max",
        "colours_min",
        "colours_max",
    )
    settings = (
        (mode.speed_min, sent.speed, mode.speed_max),
        (mode.brightness_min, sent.brightness, mode.brightness_max),
        (mode.colours_min, len(sent.colours) // 3, mode.colours_max),
    )
    return (
        all(getattr(mode, name) == getattr(sent, name) for name in limits)
        and all(sorted(setting)[1] == setting[1] for setting in settings)
        and (mode.has(ModeFlags.HAS_PER_LED_COLOR) or not sent.per_led)
    )
