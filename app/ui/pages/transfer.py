"""Export… and Import…, on the settings page."""

import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from app.service.requests import Export, Import
from app.ui.actions import Actions
from app.ui.widgets.basic import STRETCH, button, column, label, row

HINT = "One file with your rig, zone sizes, scenes and settings. It never holds the API key."
CONSEQUENCE = (
    "Its settings, device facts and scenes take the place of yours, and the lights change to match. "
    "What it replaces is kept in a file that you can import to go back."
)


class Transfer(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._result = label(wrap=True)
        self._result.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        buttons = row(button("Export…", self._choose_target), button("Import…", self._choose_source), STRETCH)
        hint = label(HINT, "muted", wrap=True)
        self.setLayout(column(label("Back up or move", "heading"), hint, buttons, self._result, spacing=6))

    def _choose_target(self) -> None:
        dialog = self._dialog("Export", lambda path: self._actions.run(self._export(path)))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("json")
        dialog.selectFile("holdlight.json")
        dialog.open()

    def _choose_source(self) -> None:
        dialog = self._dialog("Import", self._ask_first)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def _dialog(self, title: str, chosen: Callable[[str], None]) -> QFileDialog:
        dialog = QFileDialog(self, title, filter="Holdlight exports (*.json);;All files (*)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(chosen)
        return dialog

    def _ask_first(self, path: str) -> None:
        question = QMessageBox(self, textFormat=Qt.TextFormat.PlainText)
        question.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        question.setWindowTitle("Import")
        question.setText(f"Import {Path(path).name}?\n\n{CONSEQUENCE}")
        agree = question.addButton("Import", QMessageBox.ButtonRole.DestructiveRole)
        agree.clicked.connect(lambda: self._actions.run(self._import(path)))
        question.setDefaultButton(question.addButton(QMessageBox.StandardButton.Cancel))
        question.open()

    async def _export(self, path: str) -> None:
        self._result.clear()
        self._result.setText((await self._actions.service.ask(Export(os.fsencode(path)))).message)

    async def _import(self, path: str) -> None:
        self._result.clear()
        self._result.setText((await self._actions.service.ask(Import(os.fsencode(path)))).outcome.message)
