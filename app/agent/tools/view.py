"""The rig as a model is shown it: brief, and all of it data."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from app.agent.looks import shows
from app.agent.text import as_data, plain
from app.lighting.report import Report, State, ZoneReport
from app.lighting.rig import ref_of
from app.lighting.styles import Motion
from app.service.replies import Past, Situation

MOST_ROWS, MOST_NAMES, MOST_REVISIONS = 60, 40, 4
LONGEST_NAME = 100
IN_RESULTS = {"state", "reason", "shows", "own_choice", "parts", "warning"}


def view(report: Report, only: Iterable[ZoneReport] | None = None, layout: bool = False) -> dict[str, Any]:
    """Zones of which the same is true share a row. `only` is for a tool's result, which is briefer."""
    scene = report.shown
    source = scene.source
    rows: dict[str, dict[str, Any]] = {}
    for zone in report.zones if only is None else only:
        facts = {key: fact for key, fact in _facts(zone, report).items() if only is None or key in IN_RESULTS}
        facts |= _layout(zone) if layout and not zone.layout.ignored else {}
        rows.setdefault(as_data(facts), {"zones": [], **facts})["zones"].append(name(zone.layout.title))
    extras = {
        "palette_from": "" if source.kind == "hand" else name(f"{source.kind} {source.name}"),
        "overlay": report.overlays.describe(),
        "night_hours": bool(report.overlays.night),
        "across": "" if len(scene.palette) < 2 else scene.across,
        "motion": "" if scene.motion is Motion.NONE else f"{scene.motion} at speed {scene.speed}",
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


def overview(situation: Situation, past: Past | None = None, layout: bool = False) -> dict[str, Any]:
    report = situation.report
    earlier = [
        entry for entry in (past.history if past else ()) if entry.revision not in (None, report.revision)
    ]
    rules = {name(each.name): each.rule.describe() if each.rule else "unreadable" for each in situation.rules}
    more = {
        "scenes": [name(scene) for scene in situation.scenes.scenes][:MOST_NAMES],
        "rules": dict(list(rules.items())[:MOST_NAMES]),
        "earlier_revisions": {entry.revision: name(entry.text) for entry in earlier[:MOST_REVISIONS]},
        "now": f"{datetime.now():%a %H:%M}",
    }
    return view(report, layout=layout) | _said(more)


def name(text: str) -> str:
    return plain(text, LONGEST_NAME)


def _facts(zone: ZoneReport, report: Report) -> dict[str, Any]:
    layout, choices = zone.layout, report.shown.zones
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


def _layout(zone: ZoneReport) -> dict[str, Any]:
    pieces = zone.layout.pieces
    ends = [pieces[0].place.start, pieces[-1].place.end] if pieces else []
    return _said(
        {
            "place": [[round(x), round(y)] for x, y in ends],
            "place_is_a_guess": any(piece.guessed for piece in pieces),
            "has_keys": any(zone.layout.keys),
            "effects": [name(effect) for effect in zone.layout.effects[:MOST_NAMES]],
        }
    )


def _said(facts: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in facts.items() if value}
