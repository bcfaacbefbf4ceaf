"""Gives each zone of one device its state and reason."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from app.lighting.compare import difference
from app.lighting.device import Device, Mode, Zone, shown_under
from app.lighting.echo import Echo
from app.lighting.quirks import Quirk, warning_for
from app.lighting.refs import Ref
from app.lighting.report import Layout, State, Why, ZoneReport
from app.lighting.rig import BUILT_IN
from app.lighting.sizes import sizes_of
from app.lighting.stage import Stage
from app.lighting.styles import Motion
from app.lighting.target import Look, Target
from app.lighting.traits import Traits

CANNOT_CONFIRM = "this server cannot confirm it"
MAY_BE_LOST = "its last write may have been lost; `holdlight apply` sends it again"
HOLDS_STILL = "holds still, to spare its flash memory"


class Progress(Struct, frozen=True):
    """How far the engine has got with a device."""

    applying: bool = False
    held: str = ""  # why a write is held back
    unsent: bool = False  # something is owed even where readback matches
    slept: bool = False  # since the last write, so the hardware may have forgotten it
    lost: bool = False  # the last write may have met a busy device, and was not repeated
    refused: bool = False  # the last write did not hold
    sent: bool = False  # the target is the one that was last sent; kept only where readback may not tell


class Finding(Struct, frozen=True):
    state: State
    reason: str = ""
    why: Why | None = None


def layouts_of(
    key: str, stage: Stage, *, label: str, device: Device | None, traits: Traits, quirks: Sequence[Quirk]
) -> list[Layout]:
    """One for each zone that the rig knows, whether or not it is there."""
    facts = stage.rig.devices[key]
    present = {zone.key: zone for zone in device.zones} if device else {}
    alone = len(facts.openrgb.zones) == 1
    layouts = []
    for zone_key in facts.openrgb.zones:
        ref, known, zone = Ref(key, zone_key), facts.zone(zone_key), present.get(zone_key)
        layout = Layout(
            ref=ref,
            device=facts.openrgb.name,
            zone=zone.name if zone else zone_key,
            device_label=label,
            label=known.name or zone_key,
            title=known.name or (label if alone else f"{label} {zone_key}"),
            kind=facts.openrgb.kind,
            facts=known,
            calibration=facts.calibration(zone_key),
            ignored=facts.ignore or known.ignore,
            warning=warning_for(quirks, zone_key),
            pieces=stage.pieces(ref, zone.slots if zone else stage.shape(ref).leds),
        )
        if device and zone:
            effects = [mode.name for mode in (*zone.modes, *device.modes) if _effect_name(mode, traits)]
            layout = replace(
                layout,
                size=zone.size,
                sizes=sizes_of(zone, traits),
                matrix=zone.matrix,
                keys=zone.keys,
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
    layouts: Sequence[Layout], device: Device, target: Target, look: Look, progress: Progress
) -> list[ZoneReport]:
    zones = {zone.key: zone for zone in device.zones}
    traits = target.traits
    steady = traits.steady(device.modes)
    wears_flash = steady is None or traits.wears(steady) or target.wears_flash
    reports = []
    for layout in layouts:
        if (zone := zones.get(layout.ref.zone)) is None:
            reports.append(judge_absent(layout, look))
            continue
        id, wanted, running = layout.id, target.zones.get(zone.index), device.mode_of(zone)
        wanted_mode = (wanted.own_mode or target.mode) if wanted and wanted.colours else None
        declared = shown_under(wanted_mode, wanted.colours or b"") if wanted else b""
        if wanted_mode and not wanted_mode.shows_given_colours:
            declared = b""  # the effect chooses its own colours
        reported = shown_under(running, device.colours_of(zone))
        if id in look.patterns:
            finding = Finding(State.APPLYING, "showing a test pattern")
        else:
            finding = _compared(layout, device=device, zone=zone, target=target, look=look)
            if finding.state is State.IN_SYNC:
                finding = _last_defence(
                    finding, declared=declared, reported=reported, traits=traits, progress=progress
                )
            finding = _in_view_of(progress, finding)
        reports.append(
            ZoneReport(
                layout,
                finding.state,
                finding.reason,
                target=declared,
                reported=reported,
                target_effect=_effect_name(wanted_mode, traits),
                reported_effect=_effect_name(running, traits),
                effect_takes_colours=bool(running and running.shows_given_colours),
                wears_flash=wears_flash,
                theirs=id in look.theirs,
                why=finding.why,
                still=wanted.still if wanted else b"",
            )
        )
    return reports


def _compared(layout: Layout, device: Device, zone: Zone, target: Target, look: Look) -> Finding:
    wanted = target.zones.get(zone.index)
    if wanted and (reason := difference(device, zone, target)):
        return Finding(State.DRIFTED, reason, Why.RIVAL)
    if wanted and wanted.problem:
        return Finding(State.DRIFTED, wanted.problem, Why.CONFLICT)
    if reason := _left_alone(layout, look):
        if target.mode and zone.slots and device.mode_of(zone) is device.mode:
            reason += ", but it shares its device's mode"
        return Finding(State.UNMANAGED, reason)
    if wanted and wanted.colours:
        held = (
            target.wears_flash and look.moves and look.scene.motion is not Motion.NONE and any(wanted.colours)
        )
        return Finding(State.IN_SYNC, wanted.remark or (HOLDS_STILL if held else ""))
    if zone.size:
        return Finding(State.UNMANAGED, "nothing declared yet")
    if not layout.sizes.resizable:
        return Finding(State.UNMANAGED, "its device found no LEDs there")
    scene = look.scene
    if scene.palette or not scene.power or layout.id in scene.zones:
        return Finding(State.EMPTY, f"no {layout.sizes.unit} set up, so Holdlight cannot light or darken it")
    return Finding(State.UNMANAGED, f"no {layout.sizes.unit} set up")


def _last_defence(
    in_sync: Finding, declared: bytes, reported: bytes, traits: Traits, progress: Progress
) -> Finding:
    """Whatever the comparison allowed for, only readback that equals the target confirms it."""
    equal = not declared or declared == reported
    if equal and traits.cannot_confirm:
        return Finding(State.UNKNOWN, f"reported as declared, but {traits.cannot_confirm}", Why.UNCONFIRMABLE)
    doubtful = traits.echo.inexact or traits.echo.may_be_constant(reported)
    if equal and (not doubtful or (progress.sent and traits.echo is not Echo.CONSTANT)):
        return in_sync
    if doubtful:
        reason = f"{'sent' if progress.sent else 'not sent yet'}; {CANNOT_CONFIRM}"
        return Finding(State.UNKNOWN, reason, Why.UNCONFIRMABLE)
    return Finding(State.DRIFTED, "OpenRGB reports other colours", Why.RIVAL)


def _in_view_of(progress: Progress, finding: Finding) -> Finding:
    differs = finding.why is Why.RIVAL
    matches = finding.state is State.IN_SYNC or finding.why is Why.UNCONFIRMABLE
    if progress.applying and (differs or matches):
        return Finding(State.APPLYING, "a write is under way")
    if progress.held and (differs or (matches and progress.unsent)):
        return Finding(State.DEFERRED, progress.held)
    if progress.slept and matches:
        return Finding(State.UNKNOWN, "not sent since the computer slept", Why.SLEPT)
    if progress.lost and finding.state is State.IN_SYNC:
        return Finding(State.UNKNOWN, MAY_BE_LOST, Why.UNCONFIRMABLE)
    if progress.refused and differs:
        return Finding(State.DRIFTED, f"the write did not hold: {finding.reason}", Why.REFUSED)
    return finding


def _left_alone(layout: Layout, look: Look) -> str:
    if layout.ignored:
        return "left alone"
    return "left to another program" if layout.id in look.theirs else ""


@lru_cache(maxsize=512)
def _effect_name(mode: Mode | None, traits: Traits) -> str:
    return mode.name if mode and not traits.is_steady(mode) else ""
