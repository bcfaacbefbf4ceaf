"""What one rig offers to be named."""

from collections.abc import Iterable

from msgspec import Struct

from app.lighting.rig import Rig, folded
from app.lighting.select import _index, everyday_names


class Known(Struct, frozen=True):
    zones: tuple[str, ...] = ()  # every name that `select` finds, the owner's first
    scenes: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()  # as `keys.key_name` gives them
    effects: tuple[str, ...] = ()  # the devices' modes
    everyday: tuple[str, ...] = ()  # further names that `select` finds, though not by a word of theirs

    @classmethod
    def of(
        cls,
        rig: Rig,
        *,
        scenes: Iterable[str] = (),
        rules: Iterable[str] = (),
        keys: Iterable[str] = (),
        effects: Iterable[str] = (),
    ) -> "Known":
        owners, others = _index(rig)
        ids = tuple(f"{key}/" for key in rig.devices)
        spoken = [name for name in others if name != "all" and not name.startswith(ids)]
        zones = map(folded, [*owners, *spoken])
        return cls(*map(_distinct, (zones, scenes, rules, keys, effects, everyday_names(rig))))


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))
