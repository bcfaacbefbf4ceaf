"""Declaring a look: where its colours come from, what the overlays take of it, and what to tell the owner."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from app.automations.follower import Reading
from app.automations.motion import Animator
from app.automations.registry import Automations
from app.desktop.pictures import picture_of, readable_name
from app.engine.edits import edited
from app.engine.engine import Engine
from app.engine.library import Library
from app.engine.policy import Cause
from app.engine.scenes import SceneKeeper
from app.errors import BadInput, HoldlightError
from app.lighting.change import Change
from app.lighting.levels import PERCENT
from app.lighting.named_scenes import NamedScene
from app.lighting.overlays import NIGHTLY, Overlays
from app.lighting.refs import Ref
from app.lighting.report import counted
from app.lighting.scene import Feed, Scene, Source
from app.lighting.select import devices_of, select
from app.lighting.styles import Motion
from app.service.answers.readback import Readback
from app.service.replies import Outcome
from app.service.requests import Apply
from app.service.snapshot import Picture

WALLPAPER = NamedScene("Wallpaper", Scene(source=Source("wallpaper")), built_in=True)


class Origin(NamedTuple):
    """What a request's scene or colours came to."""

    change: Change
    source: Source = Source()
    look: NamedScene | None = None
    reading: Reading | None = None  # that the look follows
    remark: str = ""


class Step(NamedTuple):
    change: Change
    refs: Sequence[Ref]  # that it names


class Applier:
    def __init__(
        self,
        *,
        engine: Engine,
        scenes: SceneKeeper,
        library: Library,
        automations: Automations,
        readback: Readback,
        cache: Path,
    ) -> None:
        self._engine, self._scenes, self._library = engine, scenes, library
        self._automations, self._readback, self._cache = automations, readback, cache
        self._stepping = asyncio.Lock()  # or two quick presses would reach the same scene
        self.last_image: Picture | None = None

    async def apply(self, request: Apply) -> Outcome:
        _check(request)
        self._engine.roster.connect()  # while a picture is being read
        async with self._stepping if request.scene_step else nullcontext():
            origin = await (self._next_scene(request) if request.scene_step else self._origin(request))
            refs = await self._readback.find(request.change.zones)
            further = [Step(change, await self._readback.find(change.zones)) for change in request.then]
            last = self._scenes.number
            change, remark = self._declare(request, origin, refs, further)
        declared, number = self._scenes.current, self._scenes.number
        outcome = await self._readback.confirmed(_reach([Step(change, refs), *further]))
        outcome = replace(outcome, declared=None if number == last else number)
        whole_scene = bool(request.scene or request.scene_step) or request.revision is not None
        if self._scenes.current is not declared and (whole_scene or self._overridden(origin, change, refs)):
            message = "A newer scene was declared before this one was confirmed."
            return replace(outcome, superseded=True, message=message)
        return replace(outcome, message=remark)

    def preview(self, change: Change | None) -> None:
        engine, own, overlays = self._engine, self._scenes.scene, self._scenes.overlays
        if change is None:
            engine.overlay(Cause.RETURN, preview=None)
            return
        refs = select(engine.rig.value, change.zones) if change.zones else ()
        if overlays.give_way_to(change):
            overlays = replace(overlays, rule=None)
        engine.overlay(Cause.PREVIEW, preview=overlays.over(self._edited(overlays, own, change, refs)))

    async def _origin(self, request: Apply) -> Origin:
        change = request.change
        if request.image:
            path = Path(os.fsdecode(request.image))
            picture = await picture_of(path, self._cache)
            self.last_image = Picture(picture.palette, picture.shares, picture.thumbnail)
            change = replace(change, colours=picture.palette, shares=picture.shares)
            return Origin(change, Source("image", readable_name(path.name)))
        if request.wallpaper and change.zones:
            palette = (await self._automations.follower(Feed.WALLPAPER).read_now()).palette
            return Origin(replace(change, colours=palette.colours, shares=palette.shares))
        if request.wallpaper or request.scene:
            look = WALLPAPER if request.wallpaper else self._library.listing().named(request.scene)
            return await self._of_look(look, change)
        return Origin(change)

    async def _of_look(self, look: NamedScene, change: Change) -> Origin:
        if look.scene.follows is None:
            return Origin(change, look=look)
        follower = self._automations.follower(look.scene.follows)
        try:
            reading = await follower.read_now()
        except HoldlightError as problem:
            if look.built_in:
                raise
            return Origin(
                change, look=look, remark=f"{look.name} has the colours that it was saved with. {problem}"
            )
        look = replace(look, scene=look.scene.with_palette(*reading.palette))
        remark = (
            "" if follower.allowed else "Following the wallpaper is off in Settings, so these colours stay."
        )
        return Origin(change, look=look, reading=reading, remark=remark)

    async def _next_scene(self, request: Apply) -> Origin:
        listing, passed_over = self._library.listing(), list[str]()
        for name in listing.around(self._engine.look.scene, request.scene_step):
            try:
                origin = await self._of_look(listing.named(name), request.change)
            except HoldlightError as problem:
                passed_over.append(f"{name} was passed over. {problem}")
            else:
                return origin._replace(remark=" ".join([*passed_over, origin.remark]).strip())
        raise BadInput(" ".join(passed_over))

    def _declare(
        self, request: Apply, origin: Origin, refs: Sequence[Ref], further: Sequence[Step]
    ) -> tuple[Change, str]:
        """Returns the change in absolute values, and a remark for the owner."""
        engine, scenes, change = self._engine, self._scenes, origin.change
        if request.toggle:
            change = _toggled(scenes.overlays, scenes.scene, change, refs)
        scene, overlays = scenes.scene, scenes.overlays
        if not refs:  # a pause may have outlasted the night, or held it back
            overlays = replace(overlays, night=scenes.night)
        if origin.look:
            scene = origin.look.over(scene)
        elif request.revision is not None:
            scene = scenes.brought_back(scenes.revision(request.revision))
        new_look = scene is not scenes.scene or any(map(overlays.give_way_to, (change, *request.then)))
        displaced = overlays.rule if new_look else None
        if displaced:
            overlays = replace(overlays, rule=None)
        scene = self._edited(overlays, scene, change, refs, origin.source)
        if request.brightness_step is not None:
            scene, change = self._stepped(overlays, scene, request.brightness_step, refs)
        for step in further:
            scene = self._edited(overlays, scene, step.change, step.refs)
        steps = [Step(change, refs), *further]

        # Nothing above has changed anything, and nothing below refuses the request.
        if origin.reading and scene.follows:
            self._automations.follower(scene.follows).mark_as_taken(origin.reading)
        if not refs:
            scenes.lay_night(scenes.night, Cause.REQUEST)
        scenes.declare(scene, request.author, devices_of(_reach(steps)) or None)
        if displaced:
            scenes.set_rules_aside(scenes.rules)
        all_off = any(step.change.power is False and not step.refs for step in steps)
        engine.take_back(
            engine.look.theirs if all_off else [ref.zone_id for step in steps for ref in step.refs]
        )
        new_palette = not refs and bool(change.colours or (origin.look and origin.look.built_in))
        remarks = [
            origin.remark,
            f"The rule {displaced.name} is set aside until it next begins." if displaced else "",
            *(remark for step in steps for remark in self._on_overlays(step.change)),
            *self._on_the_look(tell_of_own_choices=new_palette and request.hints),
        ]
        return change, " ".join(filter(None, dict.fromkeys(remarks)))

    def _edited(
        self,
        overlays: Overlays,
        own: Scene,
        change: Change,
        refs: Sequence[Ref],
        source: Source | None = None,
    ) -> Scene:
        edit = partial(edited, engine=self._engine, refs=refs, source=source or Source())
        return overlays.edited(own, change, edit)

    def _stepped(
        self, overlays: Overlays, own: Scene, step: int, refs: Sequence[Ref]
    ) -> tuple[Scene, Change]:
        """From what the owner sees, and each zone from its own level. Returns the last change too."""
        shown = overlays.over(own)
        if not refs:
            change = Change(brightness=PERCENT.nearest(shown.brightness + step))
            return self._edited(overlays, own, change, refs), change
        for ref in refs:
            change = Change((ref.id,), brightness=PERCENT.nearest(shown.choice(ref).brightness + step))
            own = self._edited(overlays, own, change, [ref])
        return own, change

    def _on_overlays(self, change: Change) -> list[str]:
        overlays, own, remarks = self._scenes.overlays, self._scenes.scene, []
        rule = overlays.rule
        if overlays.night and not change.zones and any(level in NIGHTLY for level in change.levels):
            remarks.append(f"That is for tonight, until {overlays.night.until}.")
        elif rule and rule.takes(change, own) and (change.zones or change.power is None):
            remarks.append(f"That holds {rule.lasts}, as the rule {rule.name} does.")
        if rule and not rule.look and own.power and not change.zones:
            remarks.append(f"{rule.describe()}.")
        return remarks

    def _on_the_look(self, tell_of_own_choices: bool) -> list[str]:
        scene, remarks = self._engine.look.scene, []
        own = [choice for choice in scene.zones.values() if choice.stands_alone or choice.keys]
        if tell_of_own_choices and own:
            remarks.append(f"Own choices stay for {counted(len(own), 'zone')}; --follow drops them.")
        if scene.motion is not Motion.NONE and scene.power:
            remarks.append(self._automations.the(Animator).why_still)
        if scene.motion is Motion.FLOW and len(set(scene.palette)) == 1:
            remarks.append("A palette of one colour has nothing to flow; breathe and wave move it.")
        return remarks

    def _overridden(self, origin: Origin, change: Change, refs: Sequence[Ref]) -> bool:
        """Whether a later declaration has undone this change."""
        scene = self._scenes.scene
        if origin.look and origin.look.scene.palette != scene.palette:
            return True
        try:
            return not self._edited(self._scenes.overlays, scene, change, refs, scene.source).same_look(scene)
        except BadInput:  # the palette no longer has the colour that it picked
            return True


def _toggled(overlays: Overlays, own: Scene, change: Change, refs: Sequence[Ref]) -> Change:
    """Lights that were dimmed to nothing look off, and on and off would both leave them so."""
    shown = overlays.over(own)
    if refs:
        return replace(change, power=not any(shown.in_force(ref).lit for ref in refs))
    if shown.brightness == 0 and change.brightness is None:
        return replace(change, power=True, brightness=overlays.relit)
    return replace(change, power=not shown.power)


def _reach(steps: Sequence[Step]) -> list[Ref]:
    """The zones and parts that they name; or none, if any is for the whole PC."""
    if not all(step.refs for step in steps):
        return []
    return list(dict.fromkeys(ref for step in steps for ref in step.refs))


def _check(request: Apply) -> None:
    change = request.change
    scenes = (request.scene, request.scene_step, request.revision is not None)
    if len([origin for origin in (change.colours, request.image, request.wallpaper, *scenes) if origin]) > 1:
        raise BadInput("Give only one of: colours, an image, the wallpaper, a scene, a revision.")
    if change.zones and any(scenes):
        raise BadInput("A scene covers every zone, so it cannot be given to some.")
    if request.toggle and change.power is not None:
        raise BadInput("Give only one of: on, off, toggle.")
    if request.brightness_step is not None:
        if change.brightness is not None or change.keys:
            raise BadInput("A step of brightness goes with neither a brightness nor keys.")
        PERCENT.check("a step of brightness", abs(request.brightness_step))
