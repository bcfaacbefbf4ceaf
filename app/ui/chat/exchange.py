"""One request in the chat: what the models said, set apart, and then the verdict with code's own reply."""

import re
from collections.abc import Callable, Sequence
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
        self._choices: list[QPushButton] = []  # these apply only while the turn's scene is in force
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

    def offer_choices(self, revision: int | None, busy: bool, model: bool) -> None:
        for choice in self._choices:
            choice.setEnabled(not busy)
            if self.turn and revision != self.turn.report.revision:
                choice.hide()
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
        if disputed:
            self._choices.append(button("Keep", self._keep, "primary"))
        if turn.can_undo:
            self._choices.append(named(button("Undo", lambda: self._responses.undo(turn)), "Undo this turn"))
        if disputed:
            self._choices.append(button("Retry", lambda: self._try_again(turn.request)))
        swatches = [_BeforeAndAfter(receipt.before, receipt.after)] if receipt.after else []
        if disputed and swatches:  # there is no room for them beside three buttons
            lines.addWidget(swatches.pop())
        if swatches or self._choices:
            lines.addLayout(row(*swatches, STRETCH, *self._choices, spacing=4))

        footer = row(prose(signature(turn), "muted"), spacing=0)
        footer.setStretch(0, 1)
        lines.addLayout(footer)
        self._column.addWidget(named(card(lines, "notice" if disputed else "card", margin=10), "Receipt"))
        if turn.built_in:
            self._to_model = button("Ask the model", lambda: self._responses.ask_model(turn.request), "link")
            self._to_model.hide()
            footer.addWidget(self._to_model)
        if turn.calls:
            footer.addWidget(self._calls_on_request(turn))

    def _calls_on_request(self, turn: Turn) -> QPushButton:
        listing = "\n\n".join(f"{call.name} {call.arguments}\n{call.result.brief}" for call in turn.calls)
        calls = _Quote("Calls" if turn.built_in else "The model's calls", listing)
        calls.hide()
        self._column.addWidget(calls)
        toggle = button("Calls", lambda: calls.setVisible(calls.isHidden()), "link")
        toggle.setCheckable(True)
        return named(toggle, "Show the tool calls")

    def _keep(self) -> None:
        self._settle_dispute()
        self._column.addWidget(label("You kept it.", "muted"))

    def _try_again(self, request: str) -> None:
        self._settle_dispute()
        self._responses.ask_model(request)

    def _settle_dispute(self) -> None:
        keep, *_, retry = self._choices
        keep.hide()
        retry.hide()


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
