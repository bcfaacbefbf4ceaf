"""One change to a scene, told apart from the changes that others made around it."""

from collections.abc import Collection
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from app.lighting.choice import FOLLOW, Choice, without_followers
from app.lighting.scene import Scene

S = TypeVar("S", bound=Struct)
OF_THE_LOOK = ("power", "brightness", "warmth", "saturation", "across", "motion", "speed")
OF_A_CHOICE = ("off", "lit", "brightness", "warmth", "saturation", "keys")


def carried(scene: Scene, old: Scene, new: Scene) -> Scene:
    """`scene` with the change from `old` to `new`, except in what has been changed again since `old`."""
    zones = {
        id: _carried_choice(*(each.zones.get(id, FOLLOW) for each in (scene, old, new)))
        for id in scene.zones | new.zones
    }
    scene = _fields_carried(scene, old, new, (*OF_THE_LOOK, "chosen", "meanwhile"))
    scene = replace(scene, zones=without_followers(zones))
    as_it_was = (scene.palette, scene.follows) == (old.palette, old.follows)
    only_followed = old.follows is not None and scene.follows == old.follows != new.follows
    if as_it_was or only_followed:
        return replace(scene, palette=new.palette, shares=new.shares, source=new.source)
    return scene


def sparing(scene: Scene, kept: Scene, names: Collection[str]) -> Scene:
    """`scene`, but like `kept` in these of the `differences`."""
    zones = {id: choice for id, choice in scene.zones.items() if id not in names}
    zones |= {id: choice for id, choice in kept.zones.items() if id in names}
    scene = replace(
        scene, zones=zones, **{name: getattr(kept, name) for name in OF_THE_LOOK if name in names}
    )
    if "palette" in names:
        return replace(scene, palette=kept.palette, shares=kept.shares, source=kept.source)
    return scene


def differences(old: Scene, new: Scene) -> set[str]:
    """The fields and the ids of the zones in which they differ. A followed palette may move on."""
    names = {name for name in OF_THE_LOOK if getattr(old, name) != getattr(new, name)}
    if (old.follows or old.palette) != (new.follows or new.palette):
        names.add("palette")
    return names | {id for id in old.zones | new.zones if old.zones.get(id) != new.zones.get(id)}


def _carried_choice(choice: Choice, old: Choice, new: Choice) -> Choice:
    if choice.shows == old.shows != new.shows:
        choice = choice.under_its_keys(new.shows)
    return _fields_carried(choice, old, new, OF_A_CHOICE)


def _fields_carried(value: S, old: S, new: S, names: tuple[str, ...]) -> S:
    untouched = (name for name in names if getattr(value, name) == getattr(old, name) != getattr(new, name))
    return replace(value, **{name: getattr(new, name) for name in untouched})
