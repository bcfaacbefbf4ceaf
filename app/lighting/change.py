"""An edit to the scene. Values are absolute, so making one twice changes nothing more."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from app.colour.typed import parse_colour
from app.errors import BadInput
from app.lighting.choice import (
    FOLLOW,
    Effect,
    Pinned,
    Shows,
    Slot,
    WholePalette,
    own_colours,
    tint_of,
    with_colours,
    without_followers,
)
from app.lighting.keys import keys_named
from app.lighting.levels import PERCENT, Level
from app.lighting.refs import Ref
from app.lighting.scene import MAX_COLOURS, Scene, Source
from app.lighting.stage import Stage
from app.lighting.styles import Across, Motion

UNLIT_KEY = "#000000"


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
    keys: tuple[str, ...] = ()  # names and sets: the colour, `follow` or power off is for these alone
    shares: tuple[int, ...] = ()  # of a new palette's colours
    across: Across | None = None
    motion: Motion | None = None
    speed: int | None = None  # of the motion

    @classmethod
    def of_level(cls, level: Level, value: int) -> "Change":
        return replace(cls(), **{level: value})

    @classmethod
    def to_stop_following(cls, shown: Scene, own: Scene) -> "Change":
        """Keeps the colours that show. A rule's darkness is not the owner's."""
        return cls(colours=shown.palette, shares=shown.shares, power=own.power)

    @property
    def levels(self) -> dict[Level, int]:
        return {level: value for level in Level if (value := getattr(self, level)) is not None}


def changed(scene: Scene, change: Change, *, refs: Sequence[Ref], stage: Stage, source: Source) -> Scene:
    """The scene after a change. `refs` are the zones and parts that `change.zones` names."""
    _check(scene, change)
    colours = tuple(map(parse_colour, change.colours))
    if change.keys:
        return _keys_changed(scene, change, colours=colours, refs=refs, stage=stage)
    if change.zones:
        return _zones_changed(scene, change, colours=colours, refs=refs, stage=stage)
    style = {"across": change.across, "motion": change.motion, "speed": change.speed}
    scene = replace(scene, **{name: value for name, value in style.items() if value is not None})
    scene = replace(scene, zones={} if change.follow else scene.zones, **_by_name(change))
    if colours:
        scene = scene.with_palette(colours, source, change.shares)
    if change.power is None and not colours:
        return scene
    return scene.switched(on=change.power is not False)


def _keys_changed(
    scene: Scene, change: Change, *, colours: tuple[str, ...], refs: Sequence[Ref], stage: Stage
) -> Scene:
    offered = {ref.whole: keys for ref in refs if (keys := stage.shape(ref).keys)}
    if not offered:
        raise BadInput(f"OpenRGB names no keys on {', '.join(change.zones)}.")
    named = keys_named(change.keys, dict.fromkeys(key for keys in offered.values() for key in keys))
    colour = colours[0] if colours else UNLIT_KEY
    choices = dict(scene.zones)
    for ref, keys in offered.items():
        choice = scene.choice(ref)
        if change.follow:
            choice = replace(choice, keys={key: own for key, own in choice.keys.items() if key not in named})
        else:
            choice = replace(choice, keys=choice.keys | {key: colour for key in named if key in keys})
        if colours and not scene.in_force(ref).lit:
            choice = replace(choice, off=False, lit=not scene.power)
        choices[ref.id] = choice
    return replace(scene, zones=without_followers(choices))


def _what_they_show(
    scene: Scene, change: Change, colours: tuple[str, ...], refs: Sequence[Ref]
) -> Shows | None:
    shows = WholePalette() if change.follow and not change.shows else change.shows
    if colours:
        return with_colours(shows or WholePalette(), colours)
    if change.across and not shows:  # the same gradient, another way
        return Pinned(own_colours(scene.choice(refs[0]).shows) or scene.palette)
    return shows


def _zones_changed(
    scene: Scene, change: Change, *, colours: tuple[str, ...], refs: Sequence[Ref], stage: Stage
) -> Scene:
    shows, rig = _what_they_show(scene, change, colours, refs), stage.rig
    if isinstance(shows, Pinned) and len(shows.colours) > 1 and (change.across or len(refs) > 1):
        shows = replace(shows, band=stage.band(change.across or scene.across or Across.RIGHT, refs))
    choices = dict(scene.zones)
    for ref in refs:
        choice = replace(FOLLOW if change.follow else choices.get(ref.id, FOLLOW), **_by_name(change))
        if shows:
            only_turned = not (colours or change.shows or change.follow)
            choice = choice.under_its_keys(shows) if only_turned else choice.showing(shows)
        if shows or change.power is not None:
            for id in () if ref.part else rig.parts_among(choices, ref):
                choices[id] = FOLLOW if shows else replace(choices[id], lit=False)
            off = change.power is False
            darkened = not scene.power or (bool(ref.part) and choices.get(ref.zone_id, FOLLOW).off)
            choice = replace(choice, off=off, lit=darkened and not off)
        choices[ref.id] = choice
    return replace(scene, zones=without_followers(choices))


def _by_name(change: Change) -> dict[str, int]:
    return {level.value: value for level, value in change.levels.items()}


def _check(scene: Scene, change: Change) -> None:
    for level, value in change.levels.items():
        level.span.check(level, value)
    if len(change.colours) > MAX_COLOURS:
        raise BadInput(f"A palette holds at most {MAX_COLOURS} colours, not {len(change.colours)}.")
    PERCENT.check("speed", change.speed)
    if change.shares and (len(change.shares) != len(change.colours) or not any(change.shares)):
        raise BadInput("Give one share for each colour.")
    for share in change.shares:
        PERCENT.check("a share", share)
    if change.zones and (change.motion or change.speed is not None):
        raise BadInput("Motion and its speed are for the whole PC. A zone's speed belongs to an effect.")
    if change.keys:
        ways = (len(change.colours) == 1, change.follow, change.power is False)
        if ways.count(True) != 1 or len(change.colours) > 1 or change.shows or change.levels or change.across:
            raise BadInput("Keys take one colour, are turned off, or follow their zone again.")
    if change.shows is None:
        return
    if not change.zones:
        raise BadInput("An effect or a single palette colour is chosen for a zone: name one.")
    if isinstance(change.shows, Effect):
        PERCENT.check("speed", change.shows.speed)
    if isinstance(tint := tint_of(change.shows), Slot) and not 0 <= tint.index < len(scene.palette):
        raise BadInput(f"The palette has {len(scene.palette)} colours, so none is number {tint.index + 1}.")
