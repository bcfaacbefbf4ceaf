"""The line to type in. Up and Down recall earlier lines, and Ctrl+Enter sends one to the model."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit


class ChatField(QLineEdit):
    def __init__(self, send: Callable[[bool], None]) -> None:
        """`send` is told whether the line is for the model."""
        super().__init__(placeholderText="Ask for a change…")
        self.setAccessibleName("Ask for a change")
        self._send = send
        self.earlier: Sequence[str] = ()  # newest first
        self._lines: list[str] = []  # while recalling: the draft, then the earlier lines
        self._at = 0

    def take(self) -> str:
        text, self._at = self.text(), 0
        self.setText("")  # unlike clear(), this empties the undo history too
        return text

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._send(bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._recall(1 if event.key() == Qt.Key.Key_Up else -1)
        else:
            super().keyPressEvent(event)

    def _recall(self, back: int) -> None:
        if self._at == 0:
            self._lines = ["", *self.earlier]
        if 0 <= self._at + back < len(self._lines):
            self._lines[self._at] = self.text()
            self._at += back
            self.setText(self._lines[self._at])
