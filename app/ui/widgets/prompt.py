"""A page that asks one question at a time, for a coroutine to await."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from app.ui.widgets.basic import STRETCH, Item, button, clear, column, holder, label, row, scrolling

T = TypeVar("T")


class WentBack(Exception):
    """The owner pressed Back instead of answering."""


class Prompt(QWidget):
    cancelled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.progress = label(role="muted", wrap=True)
        self.question = label(role="title", wrap=True)
        self.help = label(wrap=True)
        self.buttons: dict[str, QPushButton] = {}
        self._chosen: asyncio.Future[str | None] | None = None
        self.back = button("‹ Back", partial(self._choose, None))
        self.cancel = button("Cancel", self.cancelled.emit)
        self._inputs, self._answers = column(), row()
        top = row(self.back, self.progress, self.cancel, spacing=12)
        top.setStretch(1, 1)
        layout = column(top, self.question, self.help, self._inputs, self._answers, STRETCH, spacing=10)
        self.setLayout(column(scrolling(holder(layout, 14))))

    async def ask(
        self, question: str, help: str, answers: Mapping[str, T], *, inputs: Item = None, suggest: bool = True
    ) -> T:
        """`answers` gives each button's value. `inputs` stay alive until the next question.

        `suggest` makes the first answer stand out. Back raises `WentBack`.
        """
        self.question.setText(question)
        self.help.setText(help)
        clear(self._inputs)
        clear(self._answers)
        if inputs is not None:
            self._inputs.addLayout(row(inputs))
        self._chosen = asyncio.get_running_loop().create_future()
        first = next(iter(answers))
        self.buttons = {
            answer: button(
                answer, partial(self._choose, answer), "primary" if suggest and answer == first else ""
            )
            for answer in answers
        }
        for each in self.buttons.values():
            self._answers.addWidget(each)
        self._answers.addStretch(1)
        if isinstance(inputs, QLineEdit):
            inputs.returnPressed.connect(partial(self._choose, first))
            inputs.selectAll()
        (inputs if isinstance(inputs, QLineEdit) else self.buttons[first]).setFocus()
        if (chosen := await self._chosen) is None:
            raise WentBack
        return answers[chosen]

    def _choose(self, answer: str | None) -> None:
        if self._chosen and not self._chosen.done():
            self.setFocus()  # or it would pass to some other button, for a second key press to hit
            for each in self.buttons.values():
                each.setEnabled(False)
            self.buttons = {}
            self._chosen.set_result(answer)
