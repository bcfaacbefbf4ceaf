"""Gives each zone of one device its state and reason."""

from collections.abc import Sequence

from msgspec.structs import replace

from app.lighting.compare import difference
from app.lighting.device import Device, Mode, Zone
from app.lighting.modes import is_steady, steady_mode
from app.lighting.quirks import Quirk, warning_for
from app.lighting.report import Layout, State, ZoneReport
from app.lighting.rig import BUILT_IN, DeviceFacts, zone_id
from app.lighting.target import Look, Target


def layouts_of(
    key: str, facts: DeviceFacts, label: str, device: Device | None, quirks: Sequence[Quirk]
) -> list[Layout]:
    """One for each zone that the rig knows, whether or not it is there."""
    present = {zone.key: zone for zone in device.zones} if device else {}
    alone = len(facts.openrgb.zones) == 1
    layouts = []
    for zone_key in facts.openrgb.zones:
        known, zone = facts.zone(zone_key), present.get(zone_key)
        layout = Layout(
            id=zone_id(key, zone_key),
            device_id=key,
            device=facts.openrgb.name,
            zone=zone.name if zone else zone_key,
            device_label=label,
            label=known.name or zone_key,
            title=known.name or (label if alone else f"{label} {zone_key}"),
            kind=facts.openrgb.kind,
            facts=known,
            calibration=facts.calibration(zone_key),
            ignored=facts.ignore or known.ignore,
            warning=warning_for(quirks, facts.openrgb.name, zone_key),
        )
        if device and zone:
            effects = [mode.name for mode in (*zone.modes, *device.modes) if _effect_name(mode)]
            layout = replace(
                layout,
                size=zone.size,
                leds_min=zone.leds_min,
                leds_max=zone.leds_max,
                matrix=zone.matrix,
                effects=tuple(dict.fromkeys(effects)),
            )
        layouts.append(layout)
    return layouts


def judge_absent(layout: Layout, look: Look) -> ZoneReport:
    if reason := _left_alone(layout, look):
        return ZoneReport(layout, State.UNMANAGED, reason, theirs=layout.id in look.theirs)
    state = State.MISSING if layout.kind in BUILT_IN else State.AWAY
    return ZoneReport(layout, state, "OpenRGB does not list it")


def judge(
    layouts: Sequence[Layout], device: Device, target: Target, look: Look, excuse: tuple[State, str] | None
) -> list[ZoneReport]:
    """`excuse` stands in for drift while a write is under way or held back."""
    zones = {zone_id(layouts[0].device_id, zone.key): zone for zone in device.zones} if layouts else {}
    steady = steady_mode(device.modes)
    wears_flash = steady is None or steady.wears_flash or target.wears_flash
    reports = []
    for layout in layouts:
        if (zone := zones.get(layout.id)) is None:
            reports.append(judge_absent(layout, look))
            continue
        state, reason = _state(layout, device, zone, target, look)
        if excuse and state is State.DRIFTED:
            state, reason = excuse
        wanted, running = target.zones.get(zone.index), device.mode_of(zone)
        wanted_mode = (wanted.own_mode or target.mode) if wanted and wanted.colours else None
        reports.append(
            ZoneReport(
                layout,
                state,
                reason,
                _shown(wanted_mode, wanted.colours or b"") if wanted else b"",
                _shown(running, device.colours_of(zone)),
                _effect_name(wanted_mode),
                _effect_name(running),
                wears_flash,
                layout.id in look.theirs,
            )
        )
    return reports


def _state(layout: Layout, device: Device, zone: Zone, target: Target, look: Look) -> tuple[State, str]:
    wanted = target.zones.get(zone.index)
    if layout.id in look.patterns:
        return State.APPLYING, "showing a test pattern"
    if wanted and (reason := difference(device, zone, target)):
        return State.DRIFTED, reason
    if reason := _left_alone(layout, look):
        shares = target.mode and zone.slots and not zone.own_mode
        return State.UNMANAGED, reason + ", but it shares its device's mode" * bool(shares)
    if wanted and wanted.colours:
        return State.IN_SYNC, wanted.remark
    if zone.size == 0 and zone.resizable and (look.scene.palette or layout.id in look.scene.zones):
        return State.EMPTY, "no LEDs set up, so anything on it stays dark"
    return State.UNMANAGED, "nothing declared yet" if zone.size else "no LEDs set up"


def _left_alone(layout: Layout, look: Look) -> str:
    if layout.ignored:
        return "left alone"
    return "left to another program" if layout.id in look.theirs else ""


def _shown(mode: Mode | None, buffer: bytes) -> bytes:
    """A mode that holds its own colour shows that, whatever the buffer says."""
    if mode and mode.holds_colours and mode.colours:
        return mode.colours[:3] * (len(buffer) // 3)
    return buffer


def _effect_name(mode: Mode | None) -> str:
    return mode.name if mode and not is_steady(mode) else ""
