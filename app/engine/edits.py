"""The scene that a change leads to, checked against the rig."""

from collections.abc import Sequence

from msgspec.structs import replace

from app.engine.engine import Engine
from app.errors import BadInput, unknown
from app.lighting.change import Change, changed
from app.lighting.choice import AsFound, Effect
from app.lighting.modes import named
from app.lighting.refs import Ref
from app.lighting.scene import Chosen, Scene, Source


def edited(start: Scene, change: Change, *, engine: Engine, refs: Sequence[Ref], source: Source) -> Scene:
    if isinstance(change.shows, Effect):
        name = _effect_name(engine, change.shows.name, refs)
        change = replace(change, shows=replace(change.shows, name=name))
    scene = _marked(start, changed(start, change, refs=refs, stage=engine.stage, source=source))
    if scene.palette or not (scene.power or refs):
        return scene
    if change.power and not change.zones and (not start.power or not scene.zones):
        return _lit_again(engine, scene)
    shown = [scene.choice(ref) for ref in refs] if refs else scene.zones.values()
    as_it_was = change == Change() and any(isinstance(choice.shows, AsFound) for choice in shown)
    if not as_it_was and not any(choice.stands_alone for choice in shown):
        raise BadInput("No colours are declared yet. Give some, as in: holdlight apply orange blue")
    return scene


def _marked(before: Scene, after: Scene) -> Scene:
    """On and off are no edit. The Wallpaper scene is over once it no longer follows the wallpaper."""
    if not before.name or after.switched(on=True).same_look(before.switched(on=True)):
        return after
    if before.name.casefold() == before.follows and after.follows != before.follows:
        return replace(after, chosen=None)
    return replace(after, chosen=replace(before.chosen or Chosen(before.name), edited=True))


def _lit_again(engine: Engine, scene: Scene) -> Scene:
    """On, with no palette: the lighting from before Holdlight where it is known, and else white."""
    before = engine.journal.revision(0)
    return replace(scene, palette=("#ffffff",), zones=(before.scene.zones if before else {}) | scene.zones)


def _effect_name(engine: Engine, typed: str, refs: Sequence[Ref]) -> str:
    for ref in refs:
        if ref.part:
            raise BadInput("An effect runs on a whole zone, not on a part of one.")
        lane, zone = engine.roster.find(ref)
        if lane and zone:
            offered = (*zone.modes, *lane.device.modes)
            if (mode := named(offered, typed)) is None:
                raise unknown(f"effect for {lane.device.name}:", typed, (mode.name for mode in offered))
            typed = mode.name
    return typed
