"""The one thing that the owner most needs to know about the lights."""

from typing import NamedTuple

from app.lighting.report import Report, State, Why, counted
from app.lighting.wording import your

OFF, PAUSED, NIGHT, THEIRS, RULE = "○", "‖", "☾", "⇄", "⚑"
FAULTS = {
    Why.RIVAL: "Something changed {}",
    Why.REFUSED: "The change did not hold on {}",
    Why.CONFLICT: "What you chose cannot show on {}",
}
DOUBTS = {
    Why.SLEPT: "Sleep may have reset {}",
    Why.UNCONFIRMABLE: "OpenRGB cannot confirm {}",
}


class Headline(NamedTuple):
    text: str
    state: State  # gives it its colour
    glyph: str


def headlines(report: Report) -> list[Headline]:
    """The most pressing first. There is always one."""
    if report.protocol is None or report.no_devices or (report.waiting and report.state is State.MISSING):
        return [_of(report.state, report.summary)]
    if report.revision is None:
        return [Headline("Ready when you are", State.EMPTY, State.EMPTY.glyph)]
    found = [*_faults(report), *_standing(report), *_doubts(report)]
    return found or [_otherwise(report)]


def _of(state: State, text: str) -> Headline:
    return Headline(text, state, state.glyph)


def _by_cause(report: Report, state: State, sentences: dict[Why, str]) -> list[Headline]:
    return [
        _of(state, sentence.format(your(zones, report)))
        for why, sentence in sentences.items()
        if (zones := [zone for zone in report.zones if zone.why is why])
    ]


def _faults(report: Report) -> list[Headline]:
    found = _by_cause(report, State.DRIFTED, FAULTS)
    if missing := report.in_state(State.MISSING):
        found.append(_of(State.MISSING, f"OpenRGB cannot find {your(missing, report)}"))
    return found


def _standing(report: Report) -> list[Headline]:
    """What lasts until the owner or the clock ends it."""
    found = []
    if not report.scene.power or report.still_lit:
        found.append(Headline(_off(report), State.UNMANAGED, OFF))
    if report.scene.power and (rule := report.overlays.rule):
        found.append(Headline(rule.describe(), State.EMPTY, RULE))
    if report.paused:
        found.append(Headline("Paused: the lights change only when you ask", State.UNMANAGED, PAUSED))
    if theirs := [zone for zone in report.zones if zone.theirs]:
        found.append(Headline(f"{counted(len(theirs), 'zone')} left to another program", State.EMPTY, THEIRS))
    if report.overlays.absence:
        found.append(Headline(report.overlays.describe(), State.UNMANAGED, OFF))
    elif report.overlays.night and report.shown.power:
        found.append(Headline(f"Night hours are on until {report.overlays.night.until}", State.EMPTY, NIGHT))
    return found


def _off(report: Report) -> str:
    if report.in_state(State.APPLYING):
        return "Turning the lights off…"
    on_purpose = [zone for zone in report.zones if any(zone.target) or zone.target_effect]
    if lit := report.still_lit:
        return f"Lights off, but Holdlight cannot turn off {your(lit, report)}"
    return f"Lights off, except {your(on_purpose, report)}" if on_purpose else "Your lights are off"


def _doubts(report: Report) -> list[Headline]:
    found = _by_cause(report, State.UNKNOWN, DOUBTS)
    if deferred := report.in_state(State.DEFERRED):
        found.append(_of(State.DEFERRED, f"Holding back a change to {your(deferred, report)}"))
    return found


def _otherwise(report: Report) -> Headline:
    sentences = {
        State.IN_SYNC: "Your lights are as you set them",
        State.APPLYING: "Changing the lights…",
        State.NEEDS_SETUP: f"{counted(len(report.in_state(State.EMPTY)), 'header')} still to set up",
    }
    return _of(report.state, sentences.get(report.state, report.summary))
