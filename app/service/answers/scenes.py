"""Named scenes and the history."""

import os
from pathlib import Path
from typing import assert_never

from msgspec.structs import asdict, replace

from app.automations.registry import Automations
from app.engine import capture
from app.engine.engine import Engine
from app.engine.library import Library
from app.engine.scenes import SceneKeeper
from app.errors import BadInput, unknown
from app.lighting.rig import folded
from app.lighting.scene import Chosen, Scene, checked_name
from app.service import requests
from app.service.answers.readback import Readback
from app.service.answers.rules import RulesAnswers
from app.service.replies import Past, ProfileList, SceneList
from app.storage.journal import KEPT_ROWS
from app.storage.renamed_parts import rewrite_scenes


class ScenesAnswers:
    def __init__(
        self,
        *,
        engine: Engine,
        scenes: SceneKeeper,
        library: Library,
        automations: Automations,
        rules: RulesAnswers,
        readback: Readback,
    ) -> None:
        self._engine, self._scenes, self._library = engine, scenes, library
        self._automations, self._rules, self._readback = automations, rules, readback

    async def answer(self, request: requests.ScenesRequest) -> SceneList | ProfileList | Past:
        library = self._library
        match request:
            case requests.History(limit):
                return Past(tuple(self._engine.journal.history(limit)), kept=KEPT_ROWS)
            case requests.Profiles():
                return ProfileList(tuple(_profiles()))
            case requests.Scenes():
                message = ""
            case requests.SaveScene(name, may_replace, Scene() as scene):
                message = self._save(name, scene, may_replace)
            case requests.SaveScene(name, may_replace):
                message = self._save_what_is_declared(name, may_replace)
            case requests.CaptureScene():
                message = await self._capture(request)
            case requests.RenameScene(name, new_name):
                message = self._rename(name, checked_name("scene", new_name))
            case requests.DeleteScene(name):
                message = library.delete(name)
            case requests.RecoverScene(name):
                message = library.recover(name)
            case _:
                assert_never(request)
        listing = library.listing()
        active = listing.active_in(self._scenes.overlays.by_day(self._scenes.scene))
        return SceneList(**asdict(listing), active=active, message=message)

    def _save_what_is_declared(self, name: str, may_replace: bool) -> str:
        scenes = self._scenes
        if scenes.current is None:
            raise BadInput("Nothing is declared yet, so there is no scene to save.")
        scene = scenes.overlays.to_save(scenes.scene)
        is_own = scene is scenes.scene
        if scene.follows and not self._automations.follower(scene.follows).allowed:
            scene = scene.frozen()
        with self._engine.journal.database.transaction():
            message = self._save(name, scene, may_replace)
            if is_own:
                scenes.relabel(replace(scene, chosen=Chosen(name.strip())))
        return f"{message} It goes on following the {scene.follows.subject}." if scene.follows else message

    def _save(self, name: str, scene: Scene, may_replace: bool) -> str:
        if not may_replace and (taken := self._library.listing().replaced_by(name, scene)):
            raise BadInput(f"A different scene is already called {taken}.")
        return self._library.save(name, scene)

    async def _capture(self, request: requests.CaptureScene) -> str:
        await self._readback.read(await self._readback.find())
        if request.profile:
            scene, remark = capture.from_profile(self._engine, _profile_file(os.fsdecode(request.profile)))
        else:
            self._readback.require_server()
            scene, remark = capture.from_readback(self._engine)
        return f"{self._save(request.name, scene, request.may_replace)} {remark}".strip()

    def _rename(self, typed: str, new: str) -> str:
        listing, journal = self._library.listing(), self._engine.journal
        old = listing.named(typed)
        if old.built_in:
            raise BadInput(f"{old.name} is built in. Choose it, and save it under the name that you want.")
        if (taken := listing.spelling_of(new)) not in (None, old.name):
            raise BadInput(f"A scene is already called {taken}.")
        try:
            with journal.database.transaction():
                rewrite_scenes(journal, lambda scene: scene.with_name(old.name, new))
                message = self._library.rename(old.name, new)
                self._rules.follow_renamed_scene(old.name, new)  # last, as it may be refused
        finally:
            self._library.reload()
            self._scenes.reload()
        return message


def _profiles() -> dict[str, Path]:
    from app.desktop.openrgb_profiles import profiles

    return profiles()


def _profile_file(typed: str) -> Path:
    if Path(typed).is_absolute():
        return Path(typed)
    known = _profiles()
    for name, path in known.items():
        if folded(typed) in (folded(name), folded(path.name)):
            return path
    raise unknown("OpenRGB profile", typed, known)
