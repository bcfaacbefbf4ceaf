"""The questions that go with saving and renaming scenes."""

import os
from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QMessageBox

from app.errors import BadInput
from app.service.requests import CaptureScene, Profiles, RenameScene, SaveScene
from app.ui.actions import Actions

NO_PROFILES = "OpenRGB has no saved profiles on this computer."
WIDTH = 380  # room for the title, which alone says what the name is for


class SceneDialogs:
    def __init__(self, actions: Actions) -> None:
        self._actions = actions

    def save(self) -> None:
        now = self._actions.now
        active = now.report.active
        name = active.name if active and active.name in now.scenes.saved else ""
        self._ask("Save this scene", "Name", self._save_as).setTextValue(name)

    def capture(self) -> None:
        self._ask("Save what OpenRGB shows", "Name", lambda name: self._capture(CaptureScene(name)))

    def rename(self, name: str) -> None:
        send = self._actions.send
        self._ask("Rename a scene", "New name", lambda new: send(RenameScene(name, new))).setTextValue(name)

    async def from_profile(self) -> None:
        names = (await self._actions.service.ask(Profiles())).names
        if not names:
            raise BadInput(NO_PROFILES)
        asking = self._ask(
            "Save an OpenRGB profile",
            "Profile",
            lambda name: self._capture(CaptureScene(name, os.fsencode(name))),
        )
        asking.setComboBoxItems(names)

    def _ask(self, title: str, what: str, answered: Callable[[str], None]) -> QInputDialog:
        self.asking = QInputDialog()
        self.asking.setWindowTitle(title)
        self.asking.setLabelText(what)
        self.asking.textValueSelected.connect(answered)
        self.asking.resize(WIDTH, 0)
        self.asking.open()
        return self.asking

    def _save_as(self, name: str) -> None:
        now = self._actions.now
        scene = now.report.overlays.to_save(now.report.scene)
        self._send(SaveScene(name), taken=now.scenes.replaced_by(name, scene))

    def _capture(self, request: CaptureScene) -> None:
        self._send(request, taken=self._actions.now.scenes.spelling_of(request.name))

    def _send(self, request: SaveScene | CaptureScene, taken: str | None) -> None:
        send = self._actions.send
        if taken is None:
            send(replace(request, may_replace=False))
            return
        question = self.question = QMessageBox(textFormat=Qt.TextFormat.PlainText)
        question.setWindowTitle("Save this scene")
        way_back = "Recover, in the Scenes menu, brings it back"
        if taken not in self._actions.now.scenes.saved:
            way_back = "It is built in, and comes back if you delete yours"
        question.setText(f"A different scene is already called {taken}. Replace it?\n\n{way_back}.")
        question.addButton("Replace", QMessageBox.ButtonRole.DestructiveRole).clicked.connect(
            lambda: send(request)
        )
        question.setDefaultButton(question.addButton(QMessageBox.StandardButton.Cancel))
        question.open()
