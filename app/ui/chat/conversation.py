"""The scrolling list of exchanges: this panel's own, the terminal's, and those from before a restart."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QScrollArea, QWidget

from app.agent.history import restored
from app.errors import HoldlightError
from app.service.replies import Transcript
from app.ui.chat.exchange import Exchange, Responses
from app.ui.chat.suggestions import Suggestions
from app.ui.widgets.basic import STRETCH, clear, column, holder, label

MOST_EXCHANGES = 30


class Conversation(QScrollArea):
    def __init__(self, responses: Responses) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Conversation")
        self._responses = responses
        self.exchanges: list[Exchange] = []
        self._own: set[int] = set()  # the numbers of turns that are drawn as they run
        self._journalled: Transcript | None = None

        self.hint, self._suggested = label(role="muted", wrap=True), column()
        self.welcome = holder(column(self.hint, self._suggested))
        self._column = column(self.welcome, STRETCH, spacing=16)
        self.setWidget(holder(self._column))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._following = True
        self.verticalScrollBar().rangeChanged.connect(self._follow)
        self.verticalScrollBar().actionTriggered.connect(self._scrolled)

    def suggest(self, sentences: Sequence[str]) -> None:
        clear(self._suggested)
        self._suggested.addWidget(Suggestions(sentences, self._responses.ask))

    def begin(self, request: str) -> Exchange:
        """A turn of the panel's own. It has its true number once the journal has given it one."""
        self.welcome.hide()
        self._following = True
        return self._add(request, self.exchanges[-1].number if self.exchanges else 0)

    def number_own(self, number: int) -> None:
        self._own.add(number)
        next(each for each in reversed(self.exchanges) if each.own).number = number

    def catch_up(self, transcript: Transcript) -> None:
        """Draws the turns in the journal that are new or have ended since the last time."""
        before, self._journalled = self._journalled, transcript
        for number, stored in transcript.turns.items():
            if number in self._own or (before and before.turns.get(number) == stored):
                continue
            if before:
                self.welcome.hide()
            for unfinished in [each for each in self.exchanges if each.number == number and not each.own]:
                self._drop(unfinished)
            exchange = self._add(stored.request, number, own=False)
            try:
                exchange.finish(restored(stored))
            except HoldlightError as problem:
                exchange.fail(str(problem))

    def order_tabs(self, following: QWidget) -> None:
        buttons = [
            each for part in (*self.exchanges, self.welcome) for each in part.findChildren(QPushButton)
        ]
        for first, second in pairwise([self, *buttons, following]):
            QWidget.setTabOrder(first, second)

    def _add(self, request: str, number: int, own: bool = True) -> Exchange:
        if len(self.exchanges) == MOST_EXCHANGES:
            self._drop(self.exchanges[0])
        exchange = Exchange(request, number, own, self._responses)
        place = bisect_right(self.exchanges, number, key=lambda each: each.number)
        self.exchanges.insert(place, exchange)
        self._column.insertWidget(place, exchange)
        return exchange

    def _drop(self, exchange: Exchange) -> None:
        self.exchanges.remove(exchange)
        self._column.removeWidget(exchange)
        exchange.hide()
        exchange.deleteLater()

    def _follow(self, least: int, most: int) -> None:
        if self._following:
            self.verticalScrollBar().setValue(most)

    def _scrolled(self, action: int) -> None:
        bar = self.verticalScrollBar()
        self._following = bar.sliderPosition() >= bar.maximum()
