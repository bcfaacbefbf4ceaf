"""The receipt, which is drawn from readback alone."""

from app.agent.looks import swatches
from app.agent.text import listed
from app.agent.tools.trace import Trace
from app.agent.verify.phrasing import why_not
from app.agent.verify.turn import Receipt
from app.lighting.levels import Level
from app.lighting.report import State, ZoneReport, counted
from app.lighting.rig import ref_of
from app.lighting.scene import Scene

SWATCHES = 5


def receipt(trace: Trace) -> Receipt:
    report = trace.report
    undo_to = trace.revisions[0] - 1 if trace.revisions else None
    if report.protocol is None:
        kept = "the scene is kept, but not applied yet" if trace.revisions else ""
        return Receipt("No connection to OpenRGB", changes=kept, undo_to=undo_to)
    if not trace.owed:
        return Receipt("The lights are as they were", undo_to=undo_to) if trace.changed else Receipt()
    pairs, failures = trace.now.pairs(trace.owed), trace.failures
    zones = [new for _, new in pairs]
    count = f"{len(zones) - len(failures)} of {counted(len(zones), 'zone')} confirmed"
    empty = [zone for zone in report.in_state(State.EMPTY) if zone.ref in trace.addressed - trace.owed]
    theirs = [zone for zone in report.zones if zone.theirs and zone.ref in trace.addressed]
    warnings = [f"{zone.layout.title}: {zone.layout.warning}" for zone in zones if _doubtful(zone)]
    return Receipt(
        headline=count if trace.changed or failures else f"{count}, as before",
        before=swatches((old for old, _ in pairs), SWATCHES),
        after=swatches(zones, SWATCHES),
        changes="" if trace.overtaken or failures else ", ".join(_changes(trace)),
        problems=(*why_not([*failures, *empty, *theirs]), *warnings),
        undo_to=undo_to,
    )


def _doubtful(zone: ZoneReport) -> bool:
    return bool(zone.layout.warning) and zone.layout.unchecked


def _changes(trace: Trace) -> list[str]:
    old, new = trace.before.shown, trace.left.shown
    words = []
    if old.power != new.power:
        words.append("on" if new.power else "off")
    if old.palette != new.palette:
        words.append(f"palette {new.source.name or listed(new.palette, 3) or 'as before Holdlight'}")
    for level in Level:
        if old.levels.of(level) != new.levels.of(level):
            words.append(f"{level} {old.levels.of(level):g} → {new.levels.of(level):g}")
    if (old.motion, old.speed) != (new.motion, new.speed):
        words.append(f"motion {new.motion}, speed {new.speed}")
    own: dict[str, list[str]] = {}
    for zone in trace.report.zones:
        if _choices(old, zone) != (now := _choices(new, zone)):
            own.setdefault(now or "on the palette", []).append(zone.layout.title)
    return words + [f"{listed(titles, 4)} {choice}" for choice, titles in own.items()]


def _choices(scene: Scene, zone: ZoneReport) -> str:
    parts = (scene.choice(ref_of(zone.ref, part)).describe() for part in zone.layout.facts.parts)
    words = (scene.choice(zone.ref).describe(), *(f"partly {own}" for own in parts if own))
    return ", ".join(filter(None, words))
