"""The rig as a model is shown it: brief, and all of it data."""

from collections.abc import Iterable
from typing import Any

from app.agent.looks import shows
from app.agent.text import as_data, plain
from app.lighting.report import Report, State, ZoneReport
from app.lighting.rig import ref_of
from app.lighting.styles import Motion

MOST_ROWS = 60
LONGEST_NAME = 100
IN_RESULTS = {"state", "reason", "shows", "own_choice", "parts", "warning"}


def view(report: Report, only: Iterable[ZoneReport] | None = None) -> dict[str, Any]:
    """Zones of which the same is true share a row. `only` is for a tool's result, which is briefer."""
    scene, source = report.scene, report.scene.source
    rows: dict[str, dict[str, Any]] = {}
    for zone in report.zones if only is None else only:
        facts = {key: fact for key, fact in _facts(zone, report).items() if only is None or key in IN_RESULTS}
        rows.setdefault(as_data(facts), {"zones": [], **facts})["zones"].append(name(zone.layout.title))
    extras = {
        "palette_from": "" if source.kind == "hand" else name(f"{source.kind} {source.name}"),
        "overlay": report.overlays.describe(),
        "motion": "" if scene.motion is Motion.NONE else scene.motion,
        "paused": report.paused,
        "no_connection": report.problem,
        "rows_left_out": max(0, len(rows) - MOST_ROWS),
    }
    return {
        "revision": report.revision or 0,
        "palette": scene.palette,
        "power": scene.power,
        "brightness": scene.brightness,
        "warmth": scene.warmth,
        "saturation": scene.saturation,
        **_said(extras),
        "rig": list(rows.values())[:MOST_ROWS],
    }


def name(text: str) -> str:
    return plain(text, LONGEST_NAME)


def _facts(zone: ZoneReport, report: Report) -> dict[str, Any]:
    layout, choices = zone.layout, report.scene.zones
    if layout.ignored:
        return {"state": zone.state, "reason": zone.reason}
    parts = {name(part.name): choices.get(ref_of(zone.ref, part).id) for part in layout.facts.parts}
    read = zone.state not in (State.UNKNOWN, State.MISSING, State.AWAY, State.EMPTY)
    return _said(
        {
            "device": "" if layout.device_label == layout.title else name(layout.device_label),
            "group": name(layout.facts.group),
            "state": zone.state,
            "reason": plain(zone.reason, 200),
            "shows": name(shows([zone])) if read else "",
            "own_choice": plain(choices[zone.id].describe(), 300) if zone.id in choices else "",
            "parts": {part: own.describe() if own else "follows" for part, own in parts.items()},
            "unchecked": layout.unchecked,
            "warning": layout.warning,
            "note": plain(layout.facts.note, 200),
            "wears_flash": zone.wears_flash,
        }
    )


def _said(facts: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in facts.items() if value}
