"""A reply in the shape that `--json` prints."""

from typing import Any

import msgspec

from app.colour.led import split_leds
from app.lighting.report import Report, ZoneReport
from app.lighting.styles import Across


def report_json(report: Report, addressed: tuple[str, ...] | None = None) -> dict[str, Any]:
    """`state` covers the zones that the command addressed; `rig_state` covers all."""
    scoped, scene = report if addressed is None else report.only(addressed), report.scene
    shown = report.shown
    return {
        "state": scoped.state,
        "summary": scoped.summary,
        "rig_state": report.state,
        "revision": report.revision or 0,
        "palette": scene.palette,
        "source": scene.source,
        "power": scene.power,
        "brightness": scene.brightness,
        "warmth": scene.warmth,
        "saturation": scene.saturation,
        "shares": scene.shares,
        "across": scene.across or Across.ZONES,
        "motion": scene.motion,
        "speed": scene.speed,
        "scene": report.active.name if report.active else "",
        "edited": bool(report.active and report.active.edited),
        "rule": report.overlays.rule.name if report.overlays.rule else "",
        "shown": {key: getattr(shown, key) for key in ("palette", "power", "brightness", "warmth")},
        "paused": report.paused,
        "overlay": report.overlays.describe(),
        "demo": report.demo,
        "server": report.server,
        "protocol": report.protocol,
        "problem": report.problem,
        "notes": report.notes,
        "questions": msgspec.to_builtins(report.questions),
        "zones": [_zone(zone, report, addressed) for zone in report.zones],
    }


def _zone(zone: ZoneReport, report: Report, addressed: tuple[str, ...] | None) -> dict[str, Any]:
    layout, choice = zone.layout, report.shown.zones.get(zone.id)
    return {
        "id": layout.id,
        "device": layout.device,
        "zone": layout.zone,
        "name": layout.title,
        "kind": layout.kind,
        "confirmed": layout.confirmed,
        "addressed": addressed is None or layout.id in addressed,
        "state": zone.state,
        "reason": zone.reason,
        "choice": choice.describe() if choice else "",
        "leds": layout.size,
        "target": _hex(zone.target),
        "reported": _hex(zone.reported) if report.protocol else [],
        "target_effect": zone.target_effect,
        "reported_effect": zone.reported_effect,
        "moving": bool(zone.still),
        "wears_flash": zone.wears_flash,
        "warning": layout.warning,
    }


def _hex(frame: bytes) -> list[str]:
    return [f"#{led.hex()}" for led in split_leds(frame)]
