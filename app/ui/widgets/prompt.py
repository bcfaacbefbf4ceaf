"""A page that asks one question at a time, for a coroutine to await."""

import asyncio
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from app.ui.widgets.basic import STRETCH, Item, button, clear, column, label, row


class Prompt(QWidget):
    cancelled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.progress = label(role="muted", wrap=True)
        self.question = label(role="title", wrap=True)
        self.help = label(wrap=True)
        self.buttons: dict[str, QPushButton] = {}
        self.cancel = button("Cancel", self.cancelled.emit)
        self._inputs, self._answers = column(), row()
        top = row(self.progress, self.cancel)
        top.setStretch(0, 1)
        layout = column(top, self.question, self.help, self._inputs, self._answers, STRETCH, spacing=12)
        layout.setContentsMargins(18, 14, 18, 14)
        self.setLayout(layout)

    async def ask(
        self, question: str, help: str, answers: Sequence[str], inputs: Item = None, suggest: bool = True
    ) -> str:
        """`inputs` stay alive until the next question. `suggest` makes the first answer stand out."""
        self.question.setText(question)
        self.help.setText(help)
        clear(self._inputs)
        clear(self._answers)
        if inputs is not None:
            self._inputs.addLayout(row(inputs))
        chosen: asyncio.Future[str] = asyncio.get_running_loop().create_future()

        def choose(answer: str) -> None:
            if not chosen.done():
                for each in self.buttons.values():
                    each.setEnabled(False)
                self.buttons = {}
                chosen.set_result(answer)

        self.buttons = {
            answer: button(answer, partial(choose, answer), "primary" * (suggest and answer == answers[0]))
            for answer in answers
        }
        for each in self.buttons.values():
            self._answers.addWidget(each)
        self._answers.addStretch(1)
        if isinstance(inputs, QLineEdit):
            inputs.returnPressed.connect(partial(choose, answers[0]))
            inputs.selectAll()
        (inputs if isinstance(inputs, QLineEdit) else self.buttons[answers[0]]).setFocus()
        return await chosen
