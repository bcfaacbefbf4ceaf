"""Declaring, restoring and pausing."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import assert_never

from msgspec.structs import replace

from app.automations.drift import DriftWatch
from app.automations.motion import Animator
from app.automations.night import NightHours
from app.automations.registry import Automations
from app.automations.wallpaper import WallpaperFollower
from app.desktop.pictures import picture_of, readable_name
from app.engine.engine import Engine
from app.engine.policy import Cause
from app.engine.scenes import SceneKeeper
from app.errors import BadInput
from app.lighting.change import Change, changed
from app.lighting.refs import Ref
from app.lighting.report import counted
from app.lighting.scene import Scene, Source
from app.lighting.select import devices_of, select
from app.lighting.styles import Motion
from app.service import requests
from app.service.answers.readback import Readback
from app.service.library import Library
from app.service.replies import Done, Outcome
from app.service.snapshot import Picture


class LightsAnswers:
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
        self.last_image: Picture | None = None

    async def answer(self, request: requests.LightsRequest) -> Outcome | Done:
        engine, readback = self._engine, self._readback
        match request:
            case requests.Status(zones):
                return await readback.read(await readback.find(zones))
            case requests.Apply():
                return await self._apply(request)
            case requests.Undo(author):
                await readback.find()
                self._scenes.undo(author)
                return await readback.confirmed()
            case requests.Redo(author):
                await readback.find()
                self._scenes.redo(author)
                return await readback.confirmed()
            case requests.Restore(zones, resend):
                refs = await readback.find(zones)
                engine.enqueue(Cause.RESEND if resend else Cause.REQUEST, devices_of(refs) or None)
                return await readback.confirmed(refs)
            case requests.KeepTheirs(zones):
                return await self._keep_theirs(zones)
            case requests.TakeBack(zones):
                refs = await readback.find_whole(zones)
                engine.take_back([ref.id for ref in refs] or engine.look.theirs)
                return await readback.confirmed(refs)
            case requests.Pause(paused):
                return await self._pause(paused)
            case requests.Snooze(minutes):
                return await self._snooze(minutes)
            case requests.Preview(change):
                self._preview(change)
                return Done()
        assert_never(request)

    async def _apply(self, request: requests.Apply) -> Outcome:
        change, source, scenes = request.change, Source(), self._scenes
        follower, wallpaper = self._automations.the(WallpaperFollower), None
        whole_scene = bool(request.scene) or request.revision is not None
        origins = (
            change.colours,
            request.image,
            request.wallpaper,
            request.scene,
            request.revision is not None,
        )
        if len([origin for origin in origins if origin]) > 1:
            raise BadInput("Give only one of: colours, an image, the wallpaper, a scene, a revision.")
        if change.zones and whole_scene:
            raise BadInput("A scene covers every zone, so it cannot be given to some.")
        self._engine.roster.connect()  # while a picture is being read
        if request.image:
            path = Path(os.fsdecode(request.image))
            picture = await self._read_image(path)
            change = replace(change, colours=picture.palette, shares=picture.shares)
            source = Source("image", readable_name(path.name))
        elif request.wallpaper:
            wallpaper = await follower.read_now()
            change = replace(change, colours=wallpaper.palette, shares=wallpaper.shares)
            source = wallpaper.source

        refs = await self._readback.find(change.zones)
        start = self._library.named(request.scene) if request.scene else scenes.scene
        if request.revision is not None:
            start = scenes.revision(request.revision).scene
        scene = scenes.after(start, change, refs, source)

        # Nothing above has changed anything, and nothing below refuses the request.
        if wallpaper or scene.palette != scenes.scene.palette:
            follower.mark_as_seen(wallpaper)
        scenes.declare(scene, request.author, devices_of(refs) or None)
        all_off = change.power is False and not refs
        self._engine.take_back(self._engine.look.theirs if all_off else [ref.zone_id for ref in refs])
        declared = scenes.current
        outcome = await self._readback.confirmed(refs)
        if scenes.current is not declared and (whole_scene or self._overridden(change, refs)):
            return replace(
                outcome, superseded=True, message="A newer scene was declared before this one was confirmed."
            )
        return replace(outcome, message=self._remark_on(scene, change, whole_pc=not refs))

    def _remark_on(self, scene: Scene, change: Change, whole_pc: bool) -> str:
        remarks = []
        own = [choice for choice in scene.zones.values() if choice.stands_alone or choice.keys]
        if change.colours and own and whole_pc:
            remarks.append(f"Own choices stay for {counted(len(own), 'zone')}; --follow drops them.")
        if scene.motion is not Motion.NONE and scene.power:
            remarks.append(self._automations.the(Animator).why_still)
        if scene.motion is Motion.FLOW and len(set(scene.palette)) == 1:
            remarks.append("A palette of one colour has nothing to flow; breathe and wave move it.")
        return " ".join(filter(None, remarks))

    async def _read_image(self, path: Path) -> Picture:
        picture = await picture_of(path, self._cache)
        self.last_image = Picture(picture.palette, picture.shares, picture.thumbnail)
        return self.last_image

    def _overridden(self, change: Change, refs: Sequence[Ref]) -> bool:
        """Whether a later declaration has undone this change."""
        scene = self._scenes.scene
        try:
            return self._scenes.after(scene, change, refs, scene.source) != scene
        except BadInput:  # the palette no longer has the colour that it picked
            return True

    async def _keep_theirs(self, names: Sequence[str]) -> Outcome:
        outcome = await self._readback.read(await self._readback.find_whole(names))
        zones = outcome.scoped.zones if names else outcome.report.restorable
        self._engine.leave_to_others(zones)
        return Outcome(
            self._readback.report, message=f"Left to another program: {counted(len(zones), 'zone')}."
        )

    async def _pause(self, paused: bool) -> Outcome:
        await self._readback.find()
        self._engine.set_paused(paused)
        self._automations.the(NightHours).catch_up()
        message = (
            "Paused: Holdlight writes only when you ask it to." if paused else "Automatic writes are on."
        )
        return replace(await self._readback.confirmed(), message=message)

    async def _snooze(self, minutes: int) -> Outcome:
        self._automations.the(DriftWatch).snooze(minutes)
        message = "Drift notifications are no longer snoozed."
        if minutes:
            message = f"No drift notifications for {counted(minutes, 'minute')}."
        return replace(await self._readback.read(await self._readback.find()), message=message)

    def _preview(self, change: Change | None) -> None:
        engine, scene = self._engine, self._scenes.scene
        if change:
            refs = select(engine.rig.value, change.zones) if change.zones else ()
            previewed = changed(scene, change, refs=refs, stage=engine.stage, source=scene.source)
            engine.overlay(Cause.PREVIEW, preview=previewed)
        else:
            engine.overlay(Cause.RETURN, preview=None)
