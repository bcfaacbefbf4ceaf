"""An edit to the scene. Values are absolute, so making one twice changes nothing more."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from app.colour.typed import parse_colour
from app.errors import BadInput
from app.lighting.scene import FOLLOW, MAX_COLOURS, Choice, Scene, Source

RANGES = {"brightness": (0, 100), "warmth": (-100, 100), "saturation": (0, 200), "speed": (0, 100)}


class Change(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Whatever is left at its default stays as it is. With `zones`, all of it applies to those alone."""

    zones: tuple[str, ...] = ()  # names, as the owner would say them
    colours: tuple[str, ...] = ()
    power: bool | None = None
    brightness: int | None = None
    warmth: int | None = None
    saturation: int | None = None
    follow: bool = False  # drop the zones' own choices first; without `zones`, every zone's
    slot: int | None = None  # counted from 0
    effect: str = ""
    speed: int | None = None


def changed(scene: Scene, change: Change, ids: Sequence[str], source: Source) -> Scene:
    """The scene after a change. `ids` are the zones and parts that `change.zones` names."""
    _check(scene, change)
    colours = tuple(map(parse_colour, change.colours))
    levels = {
        name: value
        for name in ("brightness", "warmth", "saturation")
        if (value := getattr(change, name)) is not None
    }
    if not change.zones:
        scene = replace(scene, zones={} if change.follow else scene.zones, **levels)
        scene = scene.with_palette(colours, source) if colours else scene
        if change.power is None and not colours:
            return scene
        in_step = {id: replace(choice, lit=False) for id, choice in scene.zones.items()}
        return replace(scene, power=change.power is not False, zones=_own(in_step))

    new_look = bool(colours or change.effect or change.follow) or change.slot is not None
    choices = dict(scene.zones)
    for id in ids:
        choice = replace(FOLLOW if change.follow else choices.get(id, FOLLOW), **levels)
        if new_look:
            look = {"colours": colours, "slot": change.slot, "effect": change.effect, "speed": change.speed}
            choice = replace(choice, found=None, **look)
        if new_look or change.power is not None:
            for part in [other for other in choices if other.startswith(f"{id}/")]:
                choices[part] = FOLLOW if new_look else replace(choices[part], lit=False)
            off, whole = change.power is False, choices.get(id.rpartition("/")[0], FOLLOW)
            choice = replace(choice, off=off, lit=not off and (whole.off or not scene.power))
        choices[id] = choice
    return replace(scene, zones=_own(choices))


def _own(choices: dict[str, Choice]) -> dict[str, Choice]:
    return {id: choice for id, choice in choices.items() if choice != FOLLOW}


def _check(scene: Scene, change: Change) -> None:
    for name, (least, most) in RANGES.items():
        value = getattr(change, name)
        if value is not None and not least <= value <= most:
            raise BadInput(f"{name.capitalize()} runs from {least} to {most}, so {value} is out of range.")
    if len(change.colours) > MAX_COLOURS:
        raise BadInput(f"A palette holds at most {MAX_COLOURS} colours, not {len(change.colours)}.")
    if not change.zones and (change.effect or change.slot is not None):
        raise BadInput("An effect or a single palette colour is chosen for a zone: name one.")
    if change.speed is not None and not change.effect:
        raise BadInput("A speed belongs to an effect: name one.")
    if change.slot is not None and change.colours:
        raise BadInput("Give a zone either colours or a palette colour's number, not both.")
    if change.slot is not None and not 0 <= change.slot < len(scene.palette):
        raise BadInput(f"The palette has {len(scene.palette)} colours, so none is number {change.slot + 1}.")
