"""The chat panel: the conversation, quick buttons, the field to type in, and today's spend."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from app.agent.assistant import Assistant
from app.agent.model.endpoint import has_model, is_free, needs_key
from app.agent.verify.turn import Turn
from app.errors import HoldlightError
from app.lighting.report import State
from app.service.facade import Door
from app.service.replies import TurnBegun
from app.service.requests import Asks, LatestTurns, R, Spending
from app.ui.actions import Actions
from app.ui.chat.conversation import Conversation
from app.ui.chat.exchange import Exchange, Responses
from app.ui.chat.field import ChatField
from app.ui.chat.key_form import KeyForm
from app.ui.widgets.basic import button, column, label, row, set_role

QUICK = ("Warmer", "Cooler", "Dimmer", "Brighter")
SPEND_MILLISECONDS = 2000
WITH_MODEL = (
    "Ask in your own words. What Holdlight does not understand goes to the model, as does Ctrl+Enter."
)
WITHOUT_MODEL = "Ask in your own words, or try one of these. It is free, and needs no key."
Work = Callable[[Exchange], Coroutine[Any, Any, Turn]]


class _NotingDoor:
    """Learns which turns in the journal are the panel's own."""

    def __init__(self, door: Door, begun: Callable[[int], None]) -> None:
        self._door, self._begun = door, begun

    async def ask(self, request: Asks[R]) -> R:
        reply = await self._door.ask(request)
        if isinstance(reply, TurnBegun):
            self._begun(reply.turn)
        return reply


class ChatPanel(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._conversation = Conversation(Responses(self.ask, partial(self.ask, to_model=True), self._undo))
        self.assistant = Assistant(_NotingDoor(actions.service, self._conversation.number_own))
        self.exchanges = self._conversation.exchanges
        self.busy = self._has_model = False
        self._waiting: list[tuple[str, Work]] = []
        self._turns_edition: int | None = None  # as last drawn
        self._suggested_for: object = None

        self._quick = [button(word, partial(self.ask, word)) for word in QUICK]
        for quick in self._quick:
            quick.setStyleSheet("padding-left: 4px; padding-right: 4px")
        self.field = ChatField(self._send)
        self._go = button("Send", lambda: self._stop() if self.busy else self._send(), "primary")
        self._spend = label(role="muted", wrap=True)
        self._key_form = KeyForm(actions.tasks, self._use_key)
        self._key_form.hide()
        self._key_button = button("API key", self._toggle_key_form, "link")
        self._key_button.setCheckable(True)
        footer = row(self._spend, self._key_button)
        footer.setStretch(0, 1)
        layout = column(
            self._conversation,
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
        self._spend_timer.timeout.connect(self._show_model)
        actions.stale.connect(self._refresh)

    def ask(self, text: str, to_model: bool = False) -> None:
        self._start(text, lambda exchange: self.assistant.turn(text, exchange.stream, to_model))

    def showEvent(self, event: QShowEvent) -> None:
        self._show_model()
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.busy and event.key() == Qt.Key.Key_Escape:
            self._stop()
        else:
            super().keyPressEvent(event)

    def _send(self, to_model: bool = False) -> None:
        if self.field.text().strip() and not self.busy:
            self.ask(self.field.take(), to_model)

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
        exchange = self._conversation.begin(request)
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
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, said))

    def _set_busy(self, busy: bool) -> None:
        self.busy = busy
        self._go.setText("Stop" if busy else "Send")
        if self._conversation.isAncestorOf(self.focusWidget() or self):  # that button is about to go
            self.field.setFocus()
        if busy:
            self._offer_choices()
        else:
            self._show_model()
            self._refresh()

    def _refresh(self) -> None:
        if self.busy or not self.isVisible():  # a turn makes much news, and each snapshot costs a report
            return
        self._offer_choices()
        now = self._actions.now
        if now.turns_edition != self._turns_edition:
            self._turns_edition = now.turns_edition
            self._actions.tasks.start("turns", self._catch_up())
        if self._conversation.welcome.isVisible() and now.report.state is not State.APPLYING:
            rig = [(zone.layout.title, zone.state) for zone in now.report.zones]
            if rig != self._suggested_for:
                self._suggested_for = rig
                self._actions.tasks.start("suggestions", self._suggest())

    async def _catch_up(self) -> None:
        transcript = await self._actions.service.ask(LatestTurns())
        self.field.earlier = transcript.requests
        self._conversation.catch_up(transcript)
        self._conversation.order_tabs(self._quick[0])
        self._offer_choices()

    async def _suggest(self) -> None:
        self._conversation.suggest(await self.assistant.suggestions())
        self._conversation.order_tabs(self._quick[0])

    def _offer_choices(self) -> None:
        revision = self._actions.now.report.revision
        undone = {id for exchange in self.exchanges if exchange.turn for id in exchange.turn.undid}
        for exchange in self.exchanges:
            latest = exchange is self.exchanges[-1]
            exchange.offer_choices(revision, undone, busy=self.busy, model=self._has_model and latest)

    def _show_model(self) -> None:
        settings = self._actions.now.settings.agent
        self._has_model = has_model(settings, self.assistant.entered_key)
        self._conversation.hint.setText(WITH_MODEL if self._has_model else WITHOUT_MODEL)
        self._key_button.setVisible(needs_key(settings) or self._key_button.isChecked())
        self._offer_choices()
        self._actions.tasks.start("spend", self._show_spend())

    async def _show_spend(self) -> None:
        try:
            budget = await self._actions.service.ask(Spending())
        except HoldlightError as problem:
            text, role = f"Spend is unknown. {problem}", "bad"
        else:
            text, role = str(budget.spend), "muted"
            if is_free(budget.settings):
                text = "Local model · free"
            elif budget.spend.warning:
                text, role = f"▲ {budget.spend}. {budget.spend.warning}", "warning"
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
        self._show_model()
