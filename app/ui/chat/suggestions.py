"""Sentences as buttons, in as many rows as they need."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.ui.widgets.basic import button, named
from app.ui.widgets.plain_text import literal

GAP, PADDING = 4, 28


class Suggestions(QWidget):
    def __init__(self, sentences: Sequence[str], ask: Callable[[str], None]) -> None:
        super().__init__()
        self._buttons = {each: named(button(each, partial(ask, each)), each) for each in sentences}
        for each in self._buttons.values():
            each.setParent(self)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for place in self._places(width)), default=0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for (sentence, each), place in zip(self._buttons.items(), self._places(self.width()), strict=True):
            room = self.width() - PADDING
            each.setText(literal(self.fontMetrics().elidedText(sentence, Qt.TextElideMode.ElideMiddle, room)))
            each.setGeometry(place)

    def _places(self, room: int) -> list[QRect]:
        places, x, y = [], 0, 0
        for sentence, each in self._buttons.items():
            width = min(room, self.fontMetrics().horizontalAdvance(sentence) + PADDING)
            height = each.sizeHint().height()
            if x and x + width > room:
                x, y = 0, y + height + GAP
            places.append(QRect(x, y, width, height))
            x += width + GAP
        return places
