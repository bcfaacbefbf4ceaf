"""Named scenes and the history."""

from typing import assert_never

from msgspec.structs import replace

from app.engine.scenes import SceneKeeper
from app.errors import BadInput
from app.service import requests
from app.service.library import Library
from app.service.replies import Past, SceneList
from app.storage.journal import KEPT_ROWS, Journal


class ScenesAnswers:
    def __init__(self, *, journal: Journal, scenes: SceneKeeper, library: Library) -> None:
        self._journal, self._scenes, self._library = journal, scenes, library

    def answer(self, request: requests.ScenesRequest) -> SceneList | Past:
        library = self._library
        match request:
            case requests.History(limit):
                return Past(tuple(self._journal.history(limit)), kept=KEPT_ROWS)
            case requests.Scenes():
                message = ""
            case requests.SaveScene(name, may_replace):
                if self._scenes.current is None:
                    raise BadInput("Nothing is declared yet, so there is no scene to save.")
                if not may_replace and (taken := library.listing().replaced_by(name, self._scenes.scene)):
                    raise BadInput(f"A different scene is already called {taken}.")
                message = library.save(name, self._scenes.scene)
            case requests.DeleteScene(name):
                message = library.delete(name)
            case requests.RecoverScene(name):
                message = library.recover(name)
            case _:
                assert_never(request)
        return replace(library.listing(), message=message)
