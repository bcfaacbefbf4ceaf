"""An edit to the scene. Values are absolute, so making one twice changes nothing more."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from app.colour.names import parse_colour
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
        if colours:
            chosen = {id: choice for id, choice in scene.zones.items() if not choice.found}
            scene = replace(scene, palette=colours, source=source, zones=chosen, power=True)
        return scene if change.power is None else replace(scene, power=change.power)

    new_look = bool(colours or change.effect or change.follow) or change.slot is not None
    lit = new_look or change.power is True
    choices = dict(scene.zones)
    for id in ids:
        choice = replace(FOLLOW if change.follow else choices.get(id, FOLLOW), **levels)
        if new_look:
            choice = replace(
                choice,
                colours=colours,
                slot=change.slot,
                effect=change.effect,
                speed=change.speed,
                found=None,
            )
            choices = {other: kept for other, kept in choices.items() if not other.startswith(f"{id}/")}
        if lit or change.power is False:
            choice = replace(choice, off=change.power is False)
        choices[id] = choice
    own: dict[str, Choice] = {id: choice for id, choice in choices.items() if choice != FOLLOW}
    return replace(scene, zones=own, power=scene.power or (lit and change.power is not False))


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
