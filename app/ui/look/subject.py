"""What the look card's controls act on: the chosen zones, or else the whole PC."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from app.lighting.change import Change
from app.lighting.choice import AsFound, Pinned, Slot, own_colours, tint_of
from app.lighting.levels import Levels
from app.lighting.refs import Ref
from app.lighting.scene import Scene
from app.lighting.styles import Across
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.previews import Previews


class Subject(NamedTuple):
    """Where chosen zones differ, the first speaks for them."""

    colours: tuple[str, ...]
    shares: tuple[int, ...]
    levels: Levels
    across: Across | None
    on: bool


def subject_of(scene: Scene, refs: Sequence[Ref]) -> Subject:
    whole = Subject(
        colours=scene.palette,
        shares=scene.shares,
        levels=scene.levels,
        across=scene.across or Across.ZONES,
        on=scene.power,
    )
    if not refs:
        return whole
    on = any(scene.in_force(ref).lit for ref in refs)
    own = whole._replace(shares=(), levels=scene.choice(refs[0]).levels, on=on)
    match tint_of(scene.in_force(refs[0]).tint):
        case Pinned() as pinned:
            return own._replace(
                colours=pinned.colours, across=pinned.band.across if pinned.band else Across.ZONES
            )
        case Slot(index):
            return own._replace(colours=scene.palette[index : index + 1] or scene.palette)
    return own


def has_colours(scene: Scene) -> bool:
    return bool(scene.palette) or any(own_colours(choice.shows) for choice in scene.zones.values())


def pinned_zones(now: Snapshot) -> set[Ref]:
    """Those with a choice of their own, for the whole zone or for a part."""
    own = (id for id, choice in now.report.shown.zones.items() if not isinstance(choice.shows, AsFound))
    return {ref.whole for id in own if (ref := now.rig.locate(id))}


class Editor:
    """Sends changes to whatever is chosen."""

    def __init__(self, actions: Actions) -> None:
        self._actions = actions
        self._previews = Previews(actions)

    def preview(self, change: Change) -> None:
        self._previews.show(self._aimed(change))

    def declare(self, change: Change) -> None:
        self._previews.declare(self._aimed(change))

    def _aimed(self, change: Change) -> Change:
        return replace(change, zones=self._actions.selection.names)
