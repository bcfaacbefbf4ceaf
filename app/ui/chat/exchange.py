"""One request in the chat: the model's words while they are unconfirmed, then the answer and its receipt."""

import re
from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from app.agent.text import plain
from app.agent.verify.turn import Turn, Verdict
from app.money import dollars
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
FITS_BESIDE_BUTTONS = 26


def prose(text: str = "", role: str = "") -> QLabel:
    made = label(_breakable(text), role, wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def _breakable(text: str) -> str:
    """A label wraps only between words, so a long run gets invisible places to break."""
    return re.sub(rf"(\S{{{LONGEST_RUN}}})(?=\S)", "\\1\u200b", plain(text, 20_000))


class Exchange(QWidget):
    def __init__(self, request: str, undo: Callable[[Turn], None], retry: Callable[[str], None]) -> None:
        super().__init__()
        self._undo, self._retry = undo, retry
        self.turn: Turn | None = None
        self._mark, self._words = label("◌ Working…", "muted"), prose(role="muted")
        self._words.hide()
        self._column = column(prose(request, "heading"), self._mark, self._words, spacing=6)
        self.setLayout(self._column)
        self._choices: list[QPushButton] = []  # these apply only while the turn's scene is in force

    def stream(self, text: str) -> None:
        self._mark.setText("◌ Unconfirmed" if text else "◌ Working…")
        self._words.setText(_breakable(text))
        self._words.setVisible(bool(text))

    def fail(self, message: str) -> None:
        self._drop_stream()
        self._column.addWidget(prose(message, "bad"))

    def finish(self, turn: Turn) -> None:
        self.turn = turn
        self._drop_stream()
        self._column.addWidget(prose(turn.reply))
        for who, words in (("model", turn.words), ("auditor", turn.objection)):
            if words:
                self._column.addWidget(prose(f"The {who} says: “{words}”", "muted"))
        self._column.addWidget(self._receipt(turn))

    def offer_choices(self, revision: int | None, busy: bool) -> None:
        for choice in self._choices:
            choice.setEnabled(not busy)
            if self.turn and revision != self.turn.report.revision:
                choice.hide()

    def _drop_stream(self) -> None:
        self._words.clear()
        self._words.hide()
        self._mark.hide()

    def _receipt(self, turn: Turn) -> QFrame:
        receipt, verdict = turn.receipt, turn.verdict
        headline = f"{verdict.glyph} {verdict.word} · {receipt.headline}"
        lines = column(prose(headline, ROLES.get(verdict, "muted")), spacing=6)
        if receipt.after:
            lines.addWidget(_BeforeAndAfter(receipt.before, receipt.after))
        if receipt.changes:
            lines.addWidget(prose(receipt.changes))
        for problem in (*receipt.problems, *turn.notes):
            lines.addWidget(prose(problem, "warning"))
        disputed = verdict is Verdict.DISPUTED
        if disputed:
            lines.addWidget(prose(turn.audit, "warning"))
        source = "Built-in" if turn.built_in else turn.audit
        cost = dollars(turn.cost) if turn.cost else "free"
        footer = prose(" · ".join(filter(None, ("" if disputed else source, cost))), "muted")

        if disputed:
            self._choices.append(button("Keep", self._keep, "primary"))
        if turn.can_undo:
            self._choices.append(named(button("Undo", lambda: self._undo(turn)), "Undo this turn"))
        if disputed:
            self._choices.append(button("Retry", lambda: self._try_again(turn.request)))
        beside = not disputed and len(footer.text()) <= FITS_BESIDE_BUTTONS
        buttons = row(footer if beside else STRETCH, *self._choices, spacing=4)
        buttons.setStretch(0, 1)
        if not beside:
            lines.addWidget(footer)
        lines.addLayout(buttons)
        if turn.calls:
            calls = prose(
                "\n\n".join(f"{c.name} {c.arguments}\n{c.result.brief}" for c in turn.calls), "muted"
            )
            calls.hide()
            toggle = button("Calls", lambda: calls.setVisible(calls.isHidden()))
            toggle.setCheckable(True)
            buttons.addWidget(named(toggle, "Show the tool calls"))
            lines.addWidget(calls)
        return named(card(lines, "notice" if disputed else "card", margin=10), "Receipt")

    def _keep(self) -> None:
        self._settle_dispute()
        self._column.addWidget(label("You kept it.", "muted"))

    def _try_again(self, request: str) -> None:
        self._settle_dispute()
        self._retry(request)

    def _settle_dispute(self) -> None:
        keep, *_, retry = self._choices
        keep.hide()
        retry.hide()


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
