"""Answers to questions, from readback."""

from collections.abc import Sequence
from typing import assert_never

from app.agent.language.wishes import Question, Topic
from app.agent.looks import is_dark, levels_of, pieces_of, was_read
from app.agent.text import listed
from app.agent.tools.trace import answerable, unconfirmed
from app.agent.verify.account import as_they_are, described, motion_now
from app.agent.verify.phrasing import Areas, in_force, says, why_not
from app.lighting.refs import Ref
from app.lighting.remedies import remedy_for
from app.lighting.report import Report, State, ZoneReport, counted
from app.lighting.wording import colour_word, joined
from app.service.replies import Situation

MOST_LISTED = 20
HELP = (
    "Ask for a colour or a mood, for everything or for a part of the PC; for brighter, warmer or off; "
    "for motion, a scene or a rule; or ask what the lights are doing. “Undo” takes back a request."
)


def answer(question: Question, refs: Sequence[Ref], situation: Situation) -> str:
    """No `refs` mean the whole PC."""
    asked_about = _what_it_holds(question.scene, situation) if question.scene else ""
    return " ".join(filter(None, [asked_about, *_sentences(question.topic, refs, situation)]))


def _what_it_holds(name: str, situation: Situation) -> str:
    scene = situation.scenes.named(name).scene
    if scene.follows:
        return f"“{name}” follows the {scene.follows.subject}."
    colours = joined(dict.fromkeys(map(colour_word, scene.palette))) if scene.power else "off"
    own = f"has own choices for {counted(len(scene.zones), 'zone')}" if scene.zones else ""
    return f"“{name}” {', and '.join(filter(None, [colours and f'is {colours}', own])) or 'has no colours'}."


def _sentences(topic: Topic, refs: Sequence[Ref], situation: Situation) -> list[str]:
    report = situation.report
    asked = [zone for zone in report.zones if not refs or zone.ref in {ref.whole for ref in refs}]
    zones = asked if refs else answerable(asked, named=False)
    pieces = pieces_of(report, refs or [zone.ref for zone in zones])
    areas = {ref: area for ref, area in pieces.items() if was_read(area)}
    trouble = why_not(unconfirmed(zones))
    match topic:
        case Topic.STATUS:
            empty = [] if refs else why_not(report.in_state(State.EMPTY))
            return [
                "" if refs else f"{report.summary}.",
                *as_they_are(areas, report),
                "" if refs else motion_now(report),
                *trouble,
                *empty,
                *_held_back(report),
            ]
        case Topic.WHY:
            return [
                *as_they_are(areas, report),
                *_why(zones if refs else zones + report.in_state(State.EMPTY), areas, report),
            ]
        case Topic.COLOUR:
            return [*as_they_are(areas, report), *trouble]
        case Topic.POWER:
            groups: list[tuple[Areas, str]] = [
                ({ref: area}, "off" if is_dark(area) else "on") for ref, area in areas.items()
            ]
            return [*described(groups, report), *trouble, in_force(report)]
        case Topic.BRIGHTNESS:
            groups = [
                ({ref: area}, _brightness(ref, area, report))
                for ref, area in areas.items()
                if area.state is State.IN_SYNC
            ]
            return [*described(groups, report), *trouble, in_force(report)]
        case Topic.DEVICES:
            return _devices(asked, report)
        case Topic.SCENES:
            return [f"The scenes are: {listed(situation.scenes.scenes, MOST_LISTED)}."]
        case Topic.SCENE:
            return [
                f"The scene is “{report.active}”." if report.active else "No named scene is on.",
                in_force(report),
            ]
        case Topic.RULES:
            return _rules(situation)
        case Topic.HELP:
            return [HELP]
    assert_never(topic)


def _brightness(ref: Ref, area: ZoneReport, report: Report) -> str:
    return "off" if is_dark(area) else f"at {levels_of(report.shown, ref).brightness:.0f}% brightness"


def _held_back(report: Report) -> list[str]:
    return [in_force(report), "Holdlight is paused: it writes only when you ask." if report.paused else ""]


def _why(zones: Sequence[ZoneReport], areas: Areas, report: Report) -> list[str]:
    failing, scene = unconfirmed(zones), report.shown
    causes = [*why_not(failing), *dict.fromkeys(map(remedy_for, failing)), *_held_back(report)]
    if own := {ref: area for ref, area in areas.items() if scene.is_pinned(ref)}:
        causes.append(says(own, report, "set apart from the palette by an earlier choice"))
    if not scene.power and not report.overlays.rule:
        causes.append("The lights are switched off.")
    if not failing:
        causes.append(
            "OpenRGB reports what is declared, but cannot see the LEDs: if they differ, say “restore”."
        )
    return [
        *causes,
        *dict.fromkeys(
            f"{zone.layout.title}: {zone.layout.warning}" for zone in zones if zone.layout.warning
        ),
    ]


def _devices(zones: Sequence[ZoneReport], report: Report) -> list[str]:
    """Fans are counted as the zones that they are, and not as the board that they are plugged into."""
    devices = {zone.ref.device for zone in zones}
    whole = len(zones) == sum(zone.ref.device in devices for zone in report.zones)
    names = [(zone.layout.device_label if whole else zone.layout.title, zone) for zone in zones]
    here = dict.fromkeys(name for name, zone in names if not zone.state.absent)
    gone = [name for name, _ in names if name not in here]
    count = f"OpenRGB reports {counted(len(here), 'device' if whole else 'zone')}"
    return [
        f"{count}: {listed(here, MOST_LISTED)}." if here else f"{count}.",
        f"Not there now: {listed(gone)}." if gone else "",
    ]


def _rules(situation: Situation) -> list[str]:
    night, idle = situation.night, situation.idle_minutes
    rules = [
        each.problem
        if each.problem or not each.rule
        else f"“{each.name}”: {each.rule.describe()}{'' if each.rule.enabled else ', turned off'}."
        for each in situation.rules
    ]
    more = len(rules) - MOST_LISTED
    return [
        *(rules[:MOST_LISTED] or ["There are no rules."]),
        f"And {more} more." if more > 0 else "",
        f"Night hours are from {night.start} to {night.end}." if night.enabled else "Night hours are off.",
        f"The lights go off after {idle:g} min of idling." if idle else "There is no idle timer.",
        in_force(situation.report),
    ]
