"""The chat panel: the conversation, quick buttons, the field to type in, and today's spend."""

from collections.abc import Callable, Coroutine
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from app.agent.assistant import Assistant
from app.agent.model.endpoint import has_model
from app.agent.text import plain
from app.agent.verify.turn import Turn
from app.errors import HoldlightError
from app.service.requests import Spending
from app.ui.actions import Actions
from app.ui.chat.exchange import Exchange
from app.ui.chat.key_form import KeyForm
from app.ui.widgets.basic import STRETCH, button, column, holder, label, named, row, scrolling, set_role

QUICK = ("Warmer", "Cooler", "Dimmer", "Brighter")
MOST_EXCHANGES = 30
SPEND_MILLISECONDS = 2000
WITH_KEY = (
    "Try “something like a sunset, but dimmer” or “why is my cooler wrong?”. "
    "Each answer is checked against what OpenRGB reports."
)
WITHOUT_KEY = (
    "Try “a bit warmer”, “RAM red” or “match the wallpaper”. These are built in and free. "
    "Add an API key to ask in your own words."
)
Work = Callable[[Exchange], Coroutine[Any, Any, Turn]]


class ChatPanel(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self.assistant = Assistant(actions.service)
        self.exchanges: list[Exchange] = []
        self.busy = False
        self._waiting: list[tuple[str, Work]] = []

        self._hint = label(role="muted", wrap=True)
        self._conversation = column(self._hint, STRETCH, spacing=16)
        self._scroll = named(scrolling(holder(self._conversation)), "Conversation")
        self._scroll.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._following = True
        bar = self._scroll.verticalScrollBar()
        bar.rangeChanged.connect(self._follow)
        bar.actionTriggered.connect(self._scrolled)

        self._quick = [button(word, partial(self.ask, word)) for word in QUICK]
        for quick in self._quick:
            quick.setStyleSheet("padding-left: 4px; padding-right: 4px")
        self.field = named(QLineEdit(placeholderText="Ask for a change…"), "Ask for a change")
        self.field.returnPressed.connect(self._send)
        self._go = button("Send", lambda: self._stop() if self.busy else self._send(), "primary")
        self._spend = label(role="muted", wrap=True)
        self._key_form = KeyForm(actions.tasks, self._use_key)
        self._key_form.hide()
        self._key_button = button("API key", self._toggle_key_form)
        self._key_button.setCheckable(True)
        footer = row(self._spend, self._key_button)
        footer.setStretch(0, 1)
        layout = column(
            self._scroll,
            row(*self._quick, spacing=4),
            row(self.field, self._go, spacing=4),
            footer,
            self._key_form,
        )
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)

        # The demo may be spending too, and the day may turn.
        self._spend_timer = QTimer(self, singleShot=True, interval=SPEND_MILLISECONDS)
        self._spend_timer.timeout.connect(self._show_spend)
        actions.stale.connect(self._offer_choices)

    def ask(self, text: str, to_model: bool = False) -> None:
        self._start(text, lambda exchange: self.assistant.turn(text, exchange.stream, to_model))

    def showEvent(self, event: QShowEvent) -> None:
        self._show_spend()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.busy and event.key() == Qt.Key.Key_Escape:
            self._stop()
        else:
            super().keyPressEvent(event)

    def _send(self) -> None:
        if (text := self.field.text()).strip() and not self.busy:
            self.field.setText("")
            self.ask(text)

    def _stop(self) -> None:
        self._waiting.clear()
        self.assistant.stop()

    def _undo(self, turn: Turn) -> None:
        self._start("Undo", lambda exchange: self.assistant.undo(turn))

    def _start(self, request: str, work: Work) -> None:
        """Turns run one at a time, so three quick presses of Warmer are three steps."""
        self._waiting.append((request, work))
        if not self.busy:
            self._set_busy(True)
            self._actions.tasks.start("chat", self._run_waiting())

    async def _run_waiting(self) -> None:
        try:
            while self._waiting:
                await self._run(*self._waiting.pop(0))
        finally:
            self._waiting.clear()
            self._set_busy(False)

    async def _run(self, request: str, work: Work) -> None:
        exchange = self._add(request)
        try:
            turn = await work(exchange)
        except HoldlightError as problem:
            exchange.fail(said := str(problem))
        except Exception:
            exchange.fail("Holdlight hit an error of its own. The zone list shows what is true now.")
            raise
        else:
            exchange.finish(turn)
            said = f"{turn.verdict.word}. {turn.reply}"
            order: list[QWidget] = [self._scroll, *self._scroll.findChildren(QPushButton), self._quick[0]]
            for first, second in pairwise(order):
                QWidget.setTabOrder(first, second)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, said))

    def _add(self, request: str) -> Exchange:
        exchange = Exchange(plain(request, 400), self._undo, self.ask)
        self._hint.hide()
        self._following = True
        self._conversation.insertWidget(self._conversation.count() - 1, exchange)
        self.exchanges.append(exchange)
        if len(self.exchanges) > MOST_EXCHANGES:
            self.exchanges.pop(0).deleteLater()
        return exchange

    def _set_busy(self, busy: bool) -> None:
        self.busy = busy
        self._go.setText("Stop" if busy else "Send")
        if self._scroll.isAncestorOf(self.focusWidget() or self):  # that button is about to go
            self.field.setFocus()
        self._offer_choices()
        if not busy:
            self._show_spend()

    def _offer_choices(self) -> None:
        for exchange in self.exchanges:
            exchange.offer_choices(self._actions.now.report.revision, self.busy)

    def _follow(self, least: int, most: int) -> None:
        if self._following:
            self._scroll.verticalScrollBar().setValue(most)

    def _scrolled(self, action: int) -> None:
        bar = self._scroll.verticalScrollBar()
        self._following = bar.sliderPosition() >= bar.maximum()

    def _show_spend(self) -> None:
        self._hint.setText(
            WITH_KEY
            if has_model(self._actions.now.settings.agent, self.assistant.entered_key)
            else WITHOUT_KEY
        )
        self._actions.tasks.start("spend", self._ask_for_spend())

    async def _ask_for_spend(self) -> None:
        try:
            spend = (await self._actions.service.ask(Spending())).spend
        except HoldlightError as problem:
            text, role = f"Spend is unknown. {problem}", "bad"
        else:
            text, role = (
                (f"▲ {spend}. {spend.warning}", "warning") if spend.warning else (str(spend), "muted")
            )
        self._spend.setText(text)
        set_role(self._spend, role)
        if self.isVisible():
            self._spend_timer.start()

    def _toggle_key_form(self) -> None:
        self._key_form.setVisible(self._key_button.isChecked())
        if self._key_button.isChecked():
            self._key_form.setFocus()

    def _use_key(self, entered: str) -> None:
        self.assistant.entered_key = entered
        self._show_spend()
