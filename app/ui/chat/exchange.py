"""One request in the chat: what the models said, set apart, and then the verdict with code's own reply."""

import re
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from app.agent.showing import needs_receipt, signature
from app.agent.text import plain
from app.agent.verify.turn import Turn, Verdict
from app.ui.chat.suggestions import Suggestions
from app.ui.widgets.basic import STRETCH, button, card, column, label, named, row
from app.ui.widgets.theme import DARK, theme

ROLES = {
    Verdict.VERIFIED: "good",
    Verdict.FAILED: "bad",
    Verdict.CONTRADICTED: "bad",
    Verdict.INCOMPLETE: "warning",
    Verdict.DISPUTED: "warning",
}
DOT, ARROW, EDGE = 17, 26, 6
LONGEST_RUN = 32


def prose(text: str = "", role: str = "") -> QLabel:
    made = label(_breakable(text), role, wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def _breakable(text: str) -> str:
    """A label wraps only between words, so a long run gets invisible places to break."""
    return re.sub(rf"(\S{{{LONGEST_RUN}}})(?=\S)", "\\1\u200b", plain(text, 20_000))


class Responses(NamedTuple):
    """What an exchange's buttons do."""

    ask: Callable[[str], None]
    ask_model: Callable[[str], None]
    undo: Callable[[Turn], None]


class Exchange(QWidget):
    def __init__(self, request: str, number: int, own: bool, responses: Responses) -> None:
        super().__init__()
        self.number, self.own, self._responses = number, own, responses
        self.turn: Turn | None = None
        self._working = label("◌ Working…", "muted")
        self._column = column(prose(plain(request, 400), "heading"), self._working, spacing=6)
        self.setLayout(self._column)
        self._streamed: _Quote | None = None
        self._calls: _Quote | None = None
        self._undo: QPushButton | None = None
        self._dispute: list[QPushButton] = []  # Keep and Retry apply only while the turn's scene is in force
        self._to_model: QPushButton | None = None

    def stream(self, text: str) -> None:
        if not self._streamed:
            self._streamed = _Quote("The model is writing · unconfirmed", "")
            self._column.addWidget(self._streamed)
        self._streamed.words.setText(_breakable(text))
        self._streamed.setVisible(bool(text))

    def fail(self, message: str) -> None:
        self._drop_stream()
        self._column.addWidget(prose(message, "bad"))

    def finish(self, turn: Turn) -> None:
        self.turn = turn
        self._drop_stream()
        for speaker, words in (("The model says", turn.words), ("The auditor says", turn.objection)):
            if words:
                self._column.addWidget(_Quote(speaker, words))
        if needs_receipt(turn):
            self._add_receipt(turn)
        else:
            self._column.addWidget(prose(turn.reply))
            for note in turn.notes:
                self._column.addWidget(prose(note, "warning"))
        if turn.suggestions:
            self._column.addWidget(Suggestions(turn.suggestions, self._responses.ask))

    def offer_choices(self, revision: int | None, undone: Container[str], busy: bool, model: bool) -> None:
        """`undone` has the ids of the turns that have been taken back."""
        if self.turn is None:
            return
        for choice in filter(None, (self._undo, *self._dispute)):
            choice.setEnabled(not busy)
        if revision != self.turn.report.revision:
            self._settle_dispute()
        if self._undo and self.turn.reversal and self.turn.reversal.id in undone:
            self._undo.hide()
            self._settle_dispute()
        if self._to_model:
            self._to_model.setVisible(model)

    def _drop_stream(self) -> None:
        self._working.hide()
        if self._streamed:
            self._streamed.words.clear()
            self._streamed.hide()

    def _add_receipt(self, turn: Turn) -> None:
        receipt, verdict = turn.receipt, turn.verdict
        headline = prose(f"{verdict.glyph} {verdict.word} · {receipt.headline}", ROLES.get(verdict, "muted"))
        lines = column(headline, prose(turn.reply), spacing=6)
        for problem in (*receipt.problems, *turn.notes):
            lines.addWidget(prose(problem, "warning"))

        disputed = verdict is Verdict.DISPUTED
        choices = []
        if turn.can_undo:
            self._undo = named(button("Undo", lambda: self._responses.undo(turn)), "Undo this turn")
            choices = [self._undo]
        if disputed:
            keep = button("Keep", self._keep, "primary")
            retry = button("Retry", lambda: self._try_again(turn.request))
            self._dispute, choices = [keep, retry], [keep, *choices, retry]
        swatches = [_BeforeAndAfter(receipt.before, receipt.after)] if receipt.after else []
        if disputed and swatches:  # there is no room for them beside three buttons
            lines.addWidget(swatches.pop())
        if swatches or choices:
            lines.addLayout(row(*swatches, STRETCH, *choices, spacing=4))

        footer = row(prose(signature(turn), "muted"), spacing=0)
        footer.setStretch(0, 1)
        lines.addLayout(footer)
        self._column.addWidget(named(card(lines, "notice" if disputed else "card", margin=10), "Receipt"))
        if turn.built_in:
            self._to_model = button("Ask the model", lambda: self._responses.ask_model(turn.request), "link")
            self._to_model.hide()
            footer.addWidget(self._to_model)
        if turn.calls:
            toggle = button("Calls", lambda: self._toggle_calls(turn), "link")
            toggle.setCheckable(True)
            footer.addWidget(named(toggle, "Show the tool calls"))

    def _toggle_calls(self, turn: Turn) -> None:
        if self._calls:
            self._calls.setVisible(self._calls.isHidden())
            return
        listing = "\n\n".join(f"{call.name} {call.arguments}\n{call.result.brief}" for call in turn.calls)
        self._calls = _Quote("Calls" if turn.built_in else "The model's calls", listing)
        self._column.addWidget(self._calls)
        self._calls.show()

    def _keep(self) -> None:
        self._settle_dispute()
        self._column.addWidget(label("You kept it.", "muted"))

    def _try_again(self, request: str) -> None:
        self._settle_dispute()
        self._responses.ask_model(request)

    def _settle_dispute(self) -> None:
        for choice in self._dispute:
            choice.hide()


class _Quote(QFrame):
    """Words that code does not vouch for, under the name of whoever wrote them."""

    def __init__(self, speaker: str, words: str) -> None:
        super().__init__()
        self.setProperty("role", "quote")
        self.words = prose(words)
        lines = column(label(speaker, "muted", wrap=True), self.words, spacing=2)
        lines.setContentsMargins(10, 0, 0, 0)
        self.setLayout(lines)


class _BeforeAndAfter(QWidget):
    def __init__(self, before: Sequence[str], after: Sequence[str]) -> None:
        super().__init__()
        self._before, self._after = before, after
        self.setFixedSize(DOT * (len(before) + len(after)) + ARROW + 2 * EDGE, DOT + 2 * EDGE - 2)
        named(self, f"Before: {' '.join(before) or 'unknown'}. After: {' '.join(after)}.")
        self.setToolTip(self.accessibleName())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            height, arrow_at = self.height(), EDGE + DOT * len(self._before)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme().well))
            painter.drawRoundedRect(self.rect(), height / 2, height / 2)
            painter.setPen(QColor(DARK.muted))
            painter.drawText(QRectF(arrow_at, 0, ARROW, height), Qt.AlignmentFlag.AlignCenter, "→")
            painter.setPen(QColor(DARK.line))  # so that an LED that is off still shows
            for start, colours in ((EDGE, self._before), (arrow_at + ARROW, self._after)):
                for index, colour in enumerate(colours):
                    painter.setBrush(QColor(colour))
                    painter.drawEllipse(QPointF(start + DOT * (index + 0.5), height / 2), 7, 7)
