"""An edit to the scene. Values are absolute, so making one twice changes nothing more."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from app.colour.typed import parse_colour
from app.errors import BadInput
from app.lighting.choice import FOLLOW, Choice, Effect, Shows, Slot, WholePalette, tint_of, with_colours
from app.lighting.levels import PERCENT, Level
from app.lighting.refs import Ref
from app.lighting.rig import Rig
from app.lighting.scene import MAX_COLOURS, Scene, Source


class Change(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Whatever is left at its default stays as it is. With `zones`, all of it applies to those alone."""

    zones: tuple[str, ...] = ()  # names, as the owner would say them
    colours: tuple[str, ...] = ()  # the palette, or the zones' own
    power: bool | None = None
    brightness: int | None = None
    warmth: int | None = None
    saturation: int | None = None
    follow: bool = False  # drop the zones' own choices first; without `zones`, every zone's
    shows: Shows | None = None

    @classmethod
    def of_level(cls, level: Level, value: int) -> "Change":
        return replace(cls(), **{level: value})

    @property
    def levels(self) -> dict[Level, int]:
        return {level: value for level in Level if (value := getattr(self, level)) is not None}


def changed(scene: Scene, change: Change, refs: Sequence[Ref], rig: Rig, source: Source) -> Scene:
    """The scene after a change. `refs` are the zones and parts that `change.zones` names."""
    _check(scene, change)
    colours = tuple(map(parse_colour, change.colours))
    if change.zones:
        return _zones_changed(scene, change, colours=colours, refs=refs, rig=rig)
    scene = replace(scene, zones={} if change.follow else scene.zones, **_by_name(change))
    if colours:
        scene = scene.with_palette(colours, source)
    if change.power is None and not colours:
        return scene
    in_step = {id: replace(choice, lit=False) for id, choice in scene.zones.items()}
    return replace(scene, power=change.power is not False, zones=_own(in_step))


def _zones_changed(
    scene: Scene, change: Change, colours: tuple[str, ...], refs: Sequence[Ref], rig: Rig
) -> Scene:
    shows = WholePalette() if change.follow and not change.shows else change.shows
    if colours:
        shows = with_colours(shows or WholePalette(), colours)
    choices = dict(scene.zones)
    for ref in refs:
        choice = replace(FOLLOW if change.follow else choices.get(ref.id, FOLLOW), **_by_name(change))
        if shows:
            choice = choice.showing(shows)
        if shows or change.power is not None:
            for id in () if ref.part else rig.parts_among(choices, ref):
                choices[id] = FOLLOW if shows else replace(choices[id], lit=False)
            off = change.power is False
            darkened = not scene.power or (bool(ref.part) and choices.get(ref.zone_id, FOLLOW).off)
            choice = replace(choice, off=off, lit=darkened and not off)
        choices[ref.id] = choice
    return replace(scene, zones=_own(choices))


def _by_name(change: Change) -> dict[str, int]:
    return {level.value: value for level, value in change.levels.items()}


def _own(choices: dict[str, Choice]) -> dict[str, Choice]:
    return {id: choice for id, choice in choices.items() if choice != FOLLOW}


def _check(scene: Scene, change: Change) -> None:
    for level, value in change.levels.items():
        level.span.check(level, value)
    if len(change.colours) > MAX_COLOURS:
        raise BadInput(f"A palette holds at most {MAX_COLOURS} colours, not {len(change.colours)}.")
    if change.shows is None:
        return
    if not change.zones:
        raise BadInput("An effect or a single palette colour is chosen for a zone: name one.")
    if isinstance(change.shows, Effect):
        PERCENT.check("speed", change.shows.speed)
    if isinstance(tint := tint_of(change.shows), Slot) and not 0 <= tint.index < len(scene.palette):
        raise BadInput(f"The palette has {len(scene.palette)} colours, so none is number {tint.index + 1}.")
