"""Where the owner enters the API key, or has it forgotten."""

import os
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from app.desktop import api_key as key
from app.desktop.child import in_child
from app.errors import BadInput, HoldlightError
from app.redaction import KEY_VARIABLE
from app.tasks import Tasks
from app.ui.widgets.basic import button, column, label, named, row

PRIVACY = (
    "With an Anthropic API key, what you type and the names and colours of your lights go to Anthropic. "
    "The key is kept in the system keyring."
)


class KeyForm(QWidget):
    def __init__(self, tasks: Tasks, use_key: Callable[[str], None]) -> None:
        super().__init__()
        self._tasks, self._use_key = tasks, use_key
        self._field = named(QLineEdit(placeholderText="sk-ant-…"), "Anthropic API key")
        self._field.setEchoMode(QLineEdit.EchoMode.Password)
        self._field.returnPressed.connect(self._save)
        self._outcome = label(PRIVACY, "muted", wrap=True)
        save = named(button("Save", self._save), "Save the key")
        forget = named(button("Forget", lambda: tasks.start("key", self._forget())), "Forget the key")
        self.setLayout(column(self._outcome, row(self._field, save, forget, spacing=4), spacing=6))
        self.setFocusProxy(self._field)

    def _save(self) -> None:
        try:
            entered = key.checked(self._field.text())
        except BadInput as problem:
            self._outcome.setText(str(problem))
        else:
            self._field.setText("")  # unlike clear(), this empties the undo history too
            self._use_key(entered)
            self._tasks.start("key", self._store(entered))

    async def _store(self, entered: str) -> None:
        try:
            await in_child(partial(key.store_key, entered))
        except HoldlightError as problem:
            self._outcome.setText(f"{problem} It is in use until Holdlight quits.")
        else:
            self._outcome.setText(
                "The key is in the system keyring." + _overridden("After a restart, it wins")
            )

    async def _forget(self) -> None:
        self._use_key("")
        outcome = await in_child(key.forget_key)
        self._outcome.setText(outcome + _overridden("It stays in use"))


def _overridden(consequence: str) -> str:
    return f" {KEY_VARIABLE} is set too. {consequence}." if os.environ.get(KEY_VARIABLE) else ""
