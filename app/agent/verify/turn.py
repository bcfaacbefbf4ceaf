"""How a turn ended. The receipt is drawn from the report alone, never from what a model said."""

from enum import StrEnum

from msgspec import Struct

from app.agent.looks import swatches
from app.agent.text import listed
from app.agent.tools.definitions import Claim, SaveScene
from app.agent.tools.results import ToolCall
from app.agent.tools.toolbox import Toolbox, answerable, unconfirmed
from app.agent.verify.claims import in_force, why_not
from app.lighting.levels import Level
from app.lighting.remedies import remedy_for
from app.lighting.report import Report, State, ZoneReport, counted
from app.lighting.rig import ref_of
from app.lighting.scene import Scene

SWATCHES = 5


class Verdict(StrEnum):
    VERIFIED = "verified"
    NO_CHANGE = "no_change"
    FAILED = "failed"
    CONTRADICTED = "contradicted"
    INCOMPLETE = "incomplete"
    DISPUTED = "disputed"
    REFUSED = "refused"

    @property
    def good(self) -> bool:
        return self in (Verdict.VERIFIED, Verdict.NO_CHANGE)

    @property
    def word(self) -> str:
        return self.replace("_", " ").capitalize()

    @property
    def glyph(self) -> str:
        return dict(zip(Verdict, "✔–✖✖◌▲–", strict=True))[self]


class Receipt(Struct, frozen=True):
    headline: str = "Nothing changed"
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    changes: str = ""
    problems: tuple[str, ...] = ()
    undo_to: int | None = None  # the revision from before the turn, if it made another

    @property
    def sentence(self) -> str:
        return f"{self.headline}{f': {self.changes}' if self.changes else ''}."


class Turn(Struct, frozen=True):
    request: str
    verdict: Verdict
    reply: str  # written by code from readback: the only text under the verdict
    receipt: Receipt = Receipt()
    report: Report = Report()
    built_in: bool = False
    words: str = ""  # the model's own, to be shown apart and as its words
    audit: str = ""  # whether the auditor agrees, or why there was no audit
    objection: str = ""  # the auditor's own words if it disagrees, to be shown apart too
    suggestions: tuple[str, ...] = ()  # sentences that would work, for a refusal
    notes: tuple[str, ...] = ()
    calls: tuple[ToolCall, ...] = ()
    claims: tuple[Claim, ...] = ()
    mismatches: tuple[str, ...] = ()  # all that the claim check found, even if then put right
    cost: int = 0  # in millionths of a dollar

    @property
    def can_undo(self) -> bool:
        return self.receipt.undo_to is not None


def receipt(box: Toolbox) -> Receipt:
    before, after = box.before, box.report
    if after.protocol is None:
        kept = box.acted and after.scene != before.scene
        return Receipt(
            "No connection to OpenRGB",
            changes="the scene is kept, but not applied yet" if kept else "",
            undo_to=before.revision if kept else None,
        )
    saved = [f"saved as {tool.name}" for tool, _ in box.done if isinstance(tool, SaveScene)]
    if not box.owed:
        return Receipt("The lights are as they were", changes=listed(saved)) if saved else Receipt()
    pairs, failures = box.pairs(box.owed), box.failures
    zones = [new for _, new in pairs]
    count = f"{len(zones) - len(failures)} of {counted(len(zones), 'zone')} confirmed"
    empty = [zone for zone in after.in_state(State.EMPTY) if zone.ref in box.addressed - box.owed]
    theirs = [zone for zone in after.zones if zone.theirs and zone.ref in box.addressed]
    warnings = [f"{zone.layout.title}: {zone.layout.warning}" for zone in zones if _doubtful(zone)]
    return Receipt(
        headline=count if box.changed or failures else f"{count}, as before",
        before=swatches((old for old, _ in pairs), SWATCHES),
        after=swatches(zones, SWATCHES),
        changes=", ".join([*_changes(box), *dict.fromkeys(saved)]),
        problems=(*why_not([*failures, *empty, *theirs]), *warnings),
        undo_to=(before.revision or 0) if after.scene != before.scene else None,
    )


def remedy(box: Toolbox) -> str:
    """What to try, for a change that did not hold."""
    report = box.report
    if report.protocol is None:
        return f"{report.no_connection} {report.remedy}"
    return " ".join(dict.fromkeys(filter(None, map(remedy_for, box.failures))))


def failure(box: Toolbox, partly: bool) -> str:
    """The opening of an answer about a change that is not confirmed."""
    if box.only_unconfirmable:
        return "That was sent, but it cannot be confirmed."
    return "That worked only in part." if partly else "That did not work."


def status(report: Report) -> str:
    troubled = unconfirmed(answerable(report.zones, named=False)) + report.in_state(State.EMPTY)
    declared = f"Declared: {report.scene.describe()}." if report.revision else ""
    return " ".join(filter(None, (f"{report.summary}.", *why_not(troubled), declared, in_force(report))))


def _doubtful(zone: ZoneReport) -> bool:
    return bool(zone.layout.warning) and zone.layout.unchecked


def _changes(box: Toolbox) -> list[str]:
    old, new = box.before.scene, box.report.scene
    words = []
    if old.power != new.power:
        words.append("on" if new.power else "off")
    if old.palette != new.palette:
        words.append(f"palette {new.source.name or listed(new.palette, 3) or 'as before Holdlight'}")
    for level in Level:
        if old.levels.of(level) != new.levels.of(level):
            words.append(f"{level} {old.levels.of(level):g} → {new.levels.of(level):g}")
    own: dict[str, list[str]] = {}
    for zone in box.report.zones:
        if _choices(old, zone) != (now := _choices(new, zone)):
            own.setdefault(now or "on the palette", []).append(zone.layout.title)
    return words + [f"{listed(titles, 4)} {choice}" for choice, titles in own.items()]


def _choices(scene: Scene, zone: ZoneReport) -> str:
    parts = (scene.choice(ref_of(zone.ref, part)).describe() for part in zone.layout.facts.parts)
    words = (scene.choice(zone.ref).describe(), *(f"partly {own}" for own in parts if own))
    return ", ".join(filter(None, words))
