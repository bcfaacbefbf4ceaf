"""The account of a turn: what the latest readback shows of all that it changed."""

from app.agent.looks import (
    DIRECTIONS,
    LEVELS,
    Pair,
    differs,
    is_dark,
    key_colours,
    levels_of,
    name_of_light,
    pieces_of,
    source_of,
    went,
)
from app.agent.tools.trace import Trace
from app.agent.verify.phrasing import Areas, appearance, in_force, in_use, names_of, says
from app.lighting.levels import Level
from app.lighting.refs import Ref
from app.lighting.report import Report, State, ZoneReport, counted
from app.lighting.styles import Across, Motion
from app.lighting.wording import joined
from app.service import requests

MOST_KEYS, MOST_EXCEPTIONS = 6, 2
MOTIONS = {
    Motion.NONE: "The lights hold still",
    Motion.FLOW: "The colours flow",
    Motion.BREATHE: "The lights breathe",
    Motion.WAVE: "A wave runs through the lights",
}
WAYS = {
    Across.RIGHT: "from left to right",
    Across.LEFT: "from right to left",
    Across.UP: "from the bottom up",
    Across.DOWN: "from the top down",
    Across.ZONES: "along each zone",
}
COLOURS, LIT_AGAIN = "colours", "on again"


def account(trace: Trace) -> list[str]:
    """Only confirmed zones are spoken of."""
    deeds = [deed.sentence for deed in trace.deeds]
    if trace.report.protocol is None:
        return deeds
    lights = [*_source(trace), *_zones(trace), *_keys(trace), *_style(trace)]
    if not lights and trace.revisions and not trace.failures:
        lights = ["The lights look the same."]
    return [*lights, *deeds, *dict.fromkeys(trace.remarks), *_meanwhile(trace)]


def described(groups: list[tuple[Areas, str]], report: Report) -> list[str]:
    """A sentence for each group of zones and what is true of it."""
    merged: dict[str, dict[Ref, ZoneReport]] = {}
    for areas, predicate in groups:
        merged.setdefault(predicate, {}).update(areas)
    everything = pieces_of(report, [zone.ref for zone in in_use(report)])
    ordered = sorted(merged.items(), key=lambda group: len(group[1]))
    sentences = [says(areas, report, predicate) for predicate, areas in ordered]
    if not ordered:
        return []
    predicate, largest = ordered[-1]
    untold = {
        ref: area for ref, area in everything.items() if not any(ref in areas for areas in merged.values())
    }
    if not untold and len(ordered) == 1:
        return [f"Everything is {predicate}."]
    names, exceptions = len(names_of(largest, report)), names_of(untold, report)
    if len(exceptions) < min(names - 1, MOST_EXCEPTIONS + 1):
        subject = "Everything else" if len(ordered) > 1 else "Everything"
        but = f" but the {joined(exceptions)}" if exceptions else ""
        sentences[-1] = f"{subject}{but} is {predicate}."
    return sentences


def as_they_are(areas: Areas, report: Report) -> list[str]:
    """Zones that share their declared colours are described together."""
    groups: dict[object, dict[Ref, ZoneReport]] = {}
    for ref, area in areas.items():
        groups.setdefault(_likeness(ref, area, report), {})[ref] = area
    return described([(group, appearance(group, report)) for group in groups.values()], report)


def _likeness(ref: Ref, area: ZoneReport, report: Report) -> object:
    as_declared = area.state is State.IN_SYNC
    return is_dark(area), area.reported_effect, source_of(report.shown, ref) if as_declared else ref


def _zones(trace: Trace) -> list[str]:
    report, now = trace.report, trace.now.pieces(trace.owed)
    altered = {ref for ref, pair in trace.own.pieces(trace.owed).items() if differs(*pair)}
    groups = _groups(trace, now, altered)
    sentences = described(groups, report)
    before, left, shown = trace.before.shown, trace.left.shown, report.shown
    # The scene's may have gone up only to let one zone be brighter.
    for_all = all(levels_of(before, ref).brightness != levels_of(left, ref).brightness for ref in now)
    if sentences and for_all and before.brightness not in (shown.brightness, left.brightness):
        sentences.append(f"Brightness is {shown.brightness}%.")
    if before.palette != left.palette and not trace.failures:
        spoken_of = {ref for areas, _ in groups for ref in areas}
        kept = {
            ref: new for ref, (_, new) in now.items() if ref not in spoken_of and report.shown.is_pinned(ref)
        }
        sentences += [says(kept, report, f"still {appearance(kept, report)}")] if kept else []
    return sentences


def _groups(trace: Trace, now: dict[Ref, Pair], altered: set[Ref]) -> list[tuple[Areas, str]]:
    """Zones for which the same was declared, each group with what readback bears out of it."""
    report, overtaken = trace.report, trace.overtaken
    alike: dict[tuple[tuple[str, ...], object], dict[Ref, Pair]] = {}
    for ref, (old, new) in now.items():
        if new.state is not State.IN_SYNC or not altered:
            continue
        ways = (COLOURS,) if overtaken else _ways(trace, ref, (old, new))
        if ref not in altered:
            # One that was so already still belongs to "everything is red", or to "warmer overall".
            if _follows_the_whole_pc(ref, trace):
                ways = (COLOURS,)
            elif COLOURS in ways or new.reported_effect:
                continue
        if ways:
            likeness = _likeness(ref, new, report) if COLOURS in ways else None
            alike.setdefault((ways, likeness), {})[ref] = old, new
    groups: list[tuple[Areas, str]] = []
    for (ways, _), pairs in alike.items():
        areas = {ref: new for ref, (_, new) in pairs.items()}
        if predicate := _predicate(ways, pairs, report):
            groups.append((areas, predicate))
        elif areas := {ref: area for ref, area in areas.items() if ref in altered}:
            groups.append((areas, appearance(areas, report)))
    return groups


def _follows_the_whole_pc(ref: Ref, trace: Trace) -> bool:
    """Whether it has a share in a new palette, or in a switch of the power."""
    before, shown = trace.before.shown, trace.report.shown
    if (before.palette, before.power) == (shown.palette, shown.power):
        return False
    return not shown.is_pinned(ref) if shown.power else not shown.in_force(ref).lit


def _ways(trace: Trace, ref: Ref, pair: Pair) -> tuple[str, ...]:
    """How to tell of its change: by its colours, by the ways that its levels were moved, or both."""
    (old, new), before, left = pair, trace.before.shown, trace.left.shown
    if is_dark(new):
        return (COLOURS,)
    if is_dark(old):
        return (LIT_AGAIN, COLOURS)
    was, is_now = levels_of(before, ref), levels_of(left, ref)
    moved = tuple(
        way
        for way, (_, sign) in DIRECTIONS.items()
        if (is_now.of(LEVELS[way]) - was.of(LEVELS[way])) * sign > 0
    )
    if source_of(before, ref) != source_of(left, ref) or old.reported_effect != new.reported_effect:
        if before.brightness != left.brightness:  # that has a sentence of its own
            return (COLOURS,)
        return (COLOURS, *(way for way in moved if LEVELS[way] is Level.BRIGHTNESS))
    only_keys = before.choice(ref).keys != left.choice(ref).keys and was == is_now
    return moved or (() if only_keys else (COLOURS,))


def _predicate(ways: tuple[str, ...], pairs: dict[Ref, Pair], report: Report) -> str:
    """Empty if readback shows none of these ways."""

    def borne_out(way: str) -> str:
        if way == COLOURS:
            return appearance({ref: new for ref, (_, new) in pairs.items()}, report)
        word = way.replace("_", " ")
        if way == LIT_AGAIN or all(went(way, [pair]) > 0 for pair in pairs.values()):
            return word
        return f"{word} overall" if went(way, list(pairs.values())) > 0 else ""

    words = filter(None, map(borne_out, ways))
    return ", and ".join(words) if COLOURS in ways else joined(words)


def _keys(trace: Trace) -> list[str]:
    by_colour: dict[str, list[str]] = {}
    for _, zone in trace.now.pairs(trace.owed):
        was, chosen = (report.shown.choice(zone.ref).keys for report in (trace.before, trace.left))
        if was != chosen and zone.state is State.IN_SYNC and not is_dark(zone):
            for key, colour in key_colours(zone).items():
                if was.get(key) != chosen.get(key):
                    by_colour.setdefault(name_of_light(colour).replace("black", "off"), []).append(key)
    return [f"{_the_keys(keys)} {colour}." for colour, keys in by_colour.items()]


def _the_keys(keys: list[str]) -> str:
    if len(keys) > MOST_KEYS:
        return f"{counted(len(keys), 'key')} are"
    if len(keys) == 4 and all(key.casefold().endswith("arrow") for key in keys):
        return "The arrow keys are"
    return f"The {joined(key.title() for key in keys)} {'key is' if len(keys) == 1 else 'keys are'}"


def _source(trace: Trace) -> list[str]:
    report, shown = trace.report, trace.report.shown
    applied = (each for each in trace.done if isinstance(each, requests.Apply))
    chosen = any(each.scene or each.scene_step or each.wallpaper for each in applied)
    if (followed := trace.before.shown.follows) and not (chosen or trace.altered or shown.follows):
        return [f"The colours no longer follow the {followed.subject}."] if trace.revisions else []
    if not chosen or trace.failures or trace.left.shown.name != shown.name or report.active is None:
        return []
    if shown.follows and shown.name.casefold() == shown.follows:
        return [f"The palette is from the {shown.follows.subject}."]
    return [f"The scene is “{report.active}”."]


def _style(trace: Trace) -> list[str]:
    before, left, report = trace.before.shown, trace.left.shown, trace.report
    shown, sentences = report.shown, []
    if shown.across and (before.across or Across.RIGHT) != left.across == shown.across and trace.altered:
        sentences += [] if trace.failures else [f"The colours run {WAYS[shown.across]}."]
    if (before.motion, before.speed) == (left.motion, left.speed):
        return sentences
    if _is_moving(report):
        pace = f", at speed {shown.speed}" if before.speed != left.speed else ""
        return [*sentences, f"{MOTIONS[shown.motion]}{pace}."]
    if shown.motion is Motion.NONE and before.motion is not Motion.NONE and not trace.failures:
        return [*sentences, f"{MOTIONS[Motion.NONE]}."]
    only_a_scenes_speed = shown.motion is Motion.NONE and trace.altered
    return sentences if only_a_scenes_speed else [*sentences, "Nothing is moving."]


def motion_now(report: Report) -> str:
    shown = report.shown
    if _is_moving(report):
        return f"{MOTIONS[shown.motion]}, at speed {shown.speed}."
    return "No motion is set." if shown.motion is Motion.NONE else ""


def _is_moving(report: Report) -> bool:
    return any(zone.still and zone.state is State.IN_SYNC for zone in report.zones)


def _meanwhile(trace: Trace) -> list[str]:
    left, report, sentences = trace.left, trace.report, []
    if trace.acted and report.scene != left.scene:
        followed = report.scene.follows if report.scene.follows == left.scene.follows else None
        if followed and report.scene.palette != left.scene.palette:
            sentences.append(f"The {followed.subject} has changed since.")
        else:
            sentences.append("The scene has been changed from elsewhere since.")
    newly_coloured = any(
        source_of(trace.before.shown, ref) != source_of(left.shown, ref) for ref in trace.owed
    )
    hidden = trace.owed and not trace.altered
    if report.overlays != left.overlays or ((newly_coloured or hidden) and not trace.remarks):
        sentences.append(in_force(report))
    return list(filter(None, sentences))
