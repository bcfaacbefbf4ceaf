"""One checker for each kind of claim. Each returns the facts against it, which repeat nothing of its text."""

from collections.abc import Callable, Collection
from functools import partial

from msgspec import Struct

from app.agent import looks
from app.agent.looks import DIRECTIONS, LEVELS, Comparison, Pair, alike, colours_of, differs, is_dark
from app.agent.tools.definitions import Claim, Kind
from app.agent.tools.trace import Trace, answerable, unconfirmed
from app.agent.verify.phrasing import Areas, appearance, names_of, says
from app.colour.typed import parse_colour
from app.lighting.choice import AsFound, Pinned, own_colours
from app.lighting.keys import keys_named
from app.lighting.refs import Ref
from app.lighting.report import Report, State, ZoneReport
from app.lighting.rig import folded
from app.lighting.scene import MAX_COLOURS, Feed, Scene
from app.lighting.styles import Motion
from app.lighting.wording import joined
from app.service import requests


class Case(Struct, frozen=True):
    """A claim, and the lights that it is about."""

    claim: Claim
    trace: Trace
    readback: Comparison
    pieces: dict[Ref, Pair]
    named: bool

    @property
    def report(self) -> Report:
        return self.readback.after

    @property
    def areas(self) -> dict[Ref, ZoneReport]:
        return {ref: new for ref, (_, new) in self.pieces.items()}

    def fact(self, refs: Collection[Ref], predicate: str) -> list[str]:
        areas = {ref: self.pieces[ref][1] for ref in refs}
        return [says(areas, self.report, predicate)] if areas else []

    def instead(self, refs: Collection[Ref], of: str) -> list[str]:
        areas = {ref: self.pieces[ref][1] for ref in refs}
        return self.fact(refs, f"{appearance(areas, self.report)}, not {of}") if refs else []


def colour(case: Case) -> list[str]:
    if not 0 < len(case.claim.colours) <= MAX_COLOURS:
        return [f"A claim of colour needs 1 to {MAX_COLOURS} colours."]
    claimed, areas = tuple(map(parse_colour, case.claim.colours)), case.areas
    if all(_shows_just(claimed, ref, area, case.report) for ref, area in areas.items()):
        return []
    wrong = _strays(areas, looks.with_blends(claimed))
    seen = {colour for area in areas.values() for colour in colours_of(area)}
    room = max(len(area.reported) // 3 for area in areas.values()) // 2  # a short zone cannot show many
    if room and not all(any(alike(colour, led) for led in seen) for colour in claimed[:room]):
        wrong = wrong or list(areas)
    words = joined(map(looks.name_of_light, claimed))
    same_words = wrong and words == appearance({ref: areas[ref] for ref in wrong}, case.report)
    return case.instead(wrong, "that shade" if same_words else words)


def _shows_just(colours: tuple[str, ...], ref: Ref, area: ZoneReport, report: Report) -> bool:
    """Whether readback confirms these colours, however few its LEDs, with no tint but the night's."""
    scene = report.shown
    levels, choice = looks.levels_of(scene, ref), scene.choice(ref.whole)
    untinted = (levels.warmth == 0 or report.overlays.night) and round(levels.saturation) == 100
    painted = not (area.target_effect or choice.keys or isinstance(choice.shows, AsFound) or is_dark(area))
    return (
        bool(untinted and painted) and looks.source_of(scene, ref) == colours and area.state is State.IN_SYNC
    )


def _strays(areas: Areas, allowed: set[str]) -> list[Ref]:
    """Those with an LED that is like none of these colours."""
    return [
        ref
        for ref, area in areas.items()
        if not (leds := set(colours_of(area)))
        or not all(any(alike(led, colour) for colour in allowed) for led in leds)
    ]


def matches(case: Case) -> list[str]:
    found = case.readback.pieces(case.trace.find([case.claim.name]))
    others = {ref: new for ref, (_, new) in found.items() if looks.was_read(new)}
    if not others:
        return ["OpenRGB reports no colours for the lights to match."]
    scene = case.report.shown
    theirs = {looks.tint_of(scene, ref) for ref, other in others.items() if _is_as_painted(other)}
    allowed = looks.with_blends(looks.swatches(others.values(), MAX_COLOURS))
    strays = _strays(case.areas, allowed | {each for other in others.values() for each in colours_of(other)})
    wrong = [
        ref
        for ref in strays
        if not (looks.tint_of(scene, ref) in theirs and _is_as_painted(case.pieces[ref][1]))
    ]
    return case.instead(wrong, f"like the {joined(names_of(others, case.report))}")


def _is_as_painted(area: ZoneReport) -> bool:
    return area.state is State.IN_SYNC and not area.reported_effect and not is_dark(area)


def direction(case: Case) -> list[str]:
    kind, trace = case.claim.kind, case.trace
    word, way = kind.replace("_", " "), looks.went(kind, list(case.pieces.values()))
    if way == 0:
        return case.fact(case.pieces, f"not {word}")
    against = case.pieces if way < 0 else [ref for ref in case.pieces if _went_against(case, ref)]
    if against:
        return case.fact(against, f"not {word}, but the opposite")
    # What the turn did reach may already have been as far as it goes.
    left_out = [
        ref
        for ref, (old, new) in case.pieces.items()
        if not (is_dark(new) or differs(old, new) or {ref, ref.whole} & trace.reached)
    ]
    return case.fact(left_out, f"not {word}, but untouched")


def _went_against(case: Case, ref: Ref) -> bool:
    """Whether its level was moved the other way, and it shows. An average would hide that."""
    kind, readback = case.claim.kind, case.readback
    was, now = (
        looks.levels_of(each.shown, ref).of(LEVELS[kind]) for each in (readback.before, readback.after)
    )
    return (now - was) * DIRECTIONS[kind][1] < 0 and looks.went(kind, [case.pieces[ref]]) < 0


def off(case: Case) -> list[str]:
    return case.instead([ref for ref, area in case.areas.items() if not is_dark(area)], "off")


def on(case: Case) -> list[str]:
    dark, scene = [ref for ref, area in case.areas.items() if is_dark(area)], case.report.shown
    if not case.named and scene.power and len(dark) < len(case.pieces):
        dark = [ref for ref in dark if not {ref.id, ref.zone_id} & scene.zones.keys()]
    return case.fact(dark, "off")


def changed(case: Case) -> list[str]:
    before, after = case.readback.before.shown, case.report.shown
    if (before.motion, before.speed) != (after.motion, after.speed):
        return []
    if not any(differs(*pair) for pair in case.pieces.values()):
        return case.fact(case.pieces, "unchanged")
    left_out = [
        ref for ref, area in case.areas.items() if ref.whole not in case.trace.addressed and not is_dark(area)
    ]
    return case.fact(left_out, "unchanged")


def unchanged(case: Case) -> list[str]:
    moved = [ref for ref, pair in case.pieces.items() if differs(*pair) and ref.whole in case.trace.altered]
    return case.instead(moved, "unchanged")


def failed(case: Case) -> list[str]:
    zones, trace = answerable(case.areas.values(), named=True), case.trace
    all_differ = all(differs(old, new) for old, new in case.pieces.values() if new.target)
    if not zones or unconfirmed(zones) or not all_differ or trace.errors or trace.stands_still:
        return []
    return case.fact(
        [ref for ref, area in case.areas.items() if area in zones], "as declared, so that did not fail"
    )


def wallpaper(case: Case) -> list[str]:
    scene = case.report.shown
    if scene.follows is not Feed.WALLPAPER:
        return ["The palette is not the wallpaper's."]
    own = [ref for ref in case.pieces if _has_its_own_look(scene, ref)]
    if own and (case.named or len(own) == len(case.pieces)):
        return case.instead(own, "on the palette")
    return _all_dark(case)


def _has_its_own_look(scene: Scene, ref: Ref) -> bool:
    return bool(own_colours(scene.in_force(ref).tint)) or isinstance(scene.choice(ref.whole).shows, AsFound)


def _all_dark(case: Case) -> list[str]:
    return case.fact(case.pieces, "off") if all(map(is_dark, case.areas.values())) else []


def scene(case: Case) -> list[str]:
    listing, shown = case.trace.situation.scenes, case.report.shown
    if (name := listing.spelling_of(case.claim.name)) is None:
        return ["A claim names a scene that does not exist."]
    saved = listing.scenes[name]
    chosen = shown.source.kind != "hand" and folded(shown.name) == folded(name)
    if not (chosen and (saved.follows or saved.palette == shown.palette)) and not shown.is_saved_as(saved):
        return [f"The look is not the scene “{name}”."]
    return _all_dark(case) if saved.power else []


def motion(case: Case) -> list[str]:
    declared = case.report.shown.motion
    if folded(case.claim.name) != declared:
        return [
            "No motion is declared." if declared is Motion.NONE else f"The declared motion is {declared}."
        ]
    moving = any(area.still for area in case.areas.values())
    return ["Nothing is moving."] if declared is not Motion.NONE and not moving else []


def across(case: Case) -> list[str]:
    shown = case.report.shown

    def way_of(ref: Ref) -> str:
        tint = shown.in_force(ref).tint
        return (
            (tint.band.across if tint.band else "zones")
            if isinstance(tint, Pinned)
            else shown.across or "zones"
        )

    blends = [ref for ref in case.pieces if len(set(looks.source_of(shown, ref))) > 1]
    if not blends:
        return case.fact(case.pieces, "one colour, which has no direction")
    wrong = [ref for ref in blends if way_of(ref) != folded(case.claim.name)]
    return case.fact(wrong if case.named or wrong == blends else [], "not blended that way")


def keys(case: Case) -> list[str]:
    shown = {key: colour for area in case.areas.values() for key, colour in looks.key_colours(area).items()}
    named = keys_named([case.claim.name], shown)
    claimed = [parse_colour(each) for each in case.claim.colours]
    wrong = [shown[key] for key in named if not any(alike(shown[key], each) for each in claimed)]
    return [f"Some of those keys are {joined(map(looks.name_of_light, wrong))}."] if wrong else []


def effect(case: Case) -> list[str]:
    name = folded(case.claim.name)
    wrong = [ref for ref, area in case.areas.items() if not name or folded(area.reported_effect) != name]
    return case.instead(wrong, "running that effect")


def in_sync(case: Case) -> list[str]:
    """Any claim about how lights look is false of those that are unconfirmed, and this says no more."""
    return []


def saved(case: Case) -> list[str]:
    names = {folded(each.name) for each in case.trace.done if isinstance(each, requests.SaveScene)}
    return [] if folded(case.claim.name) in names else ["No scene was saved under that name."]


def blinked(case: Case) -> list[str]:
    blinks = (each.zones for each in case.trace.done if isinstance(each, requests.Identify))
    did = {ref.whole for names in blinks for ref in case.trace.find(names)}
    still = [ref for ref in case.pieces if ref.whole not in did]
    return case.fact(still if case.named or not did else [], "not among the lights that blinked")


def _by_request(kinds: tuple[type, ...], otherwise: str, case: Case) -> list[str]:
    """The account says what came of such a request, from what was stored."""
    return [] if case.trace.did(*kinds) else [otherwise]


Checker = Callable[[Case], list[str]]
# These hold only of zones that readback confirms.
OF_THE_LIGHTS: dict[str, Checker] = {
    **dict.fromkeys(DIRECTIONS, direction),
    **{each.__name__: each for each in (colour, matches, off, on, changed, wallpaper, scene)},
    **{each.__name__: each for each in (motion, across, keys, effect, in_sync)},
}
OF_THE_TURN: dict[Kind, Checker] = {
    "unchanged": unchanged,
    "failed": failed,
    "saved": saved,
    "blinked": blinked,
    "renamed": partial(_by_request, (requests.RenameScene,), "No scene was renamed."),
    "deleted": partial(_by_request, (requests.DeleteScene, requests.DeleteRule), "Nothing was deleted."),
    "rule": partial(_by_request, (requests.SaveRule,), "No rule was added."),
    "placed": partial(_by_request, (requests.EditZones,), "No zone was given a place."),
    "undone": lambda case: [] if case.trace.undid else ["No turn was taken back."],
}
