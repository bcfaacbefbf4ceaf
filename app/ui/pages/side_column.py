"""The picture of the PC above the chat. In a low window they take turns."""

from PySide6.QtWidgets import QWidget

from app.ui.widgets.basic import card, column
from app.ui.widgets.choices import Option, Segments


class SideColumn(QWidget):
    def __init__(self, picture: QWidget, chat: QWidget) -> None:
        super().__init__()
        self._picture, self._chat = picture, card(column(chat), margin=0)
        self._front = picture
        options = {picture: Option("Your PC", "segment"), self._chat: Option("Ask", "segment")}
        self._switch = Segments(options, self._bring_forward)
        layout = column(self._switch, self._picture, self._chat, spacing=10)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._tallest = picture.maximumHeight()
        self.take_turns(False)

    def take_turns(self, low: bool) -> None:
        self._switch.setVisible(low)
        self._switch.show_value(self._front)
        self._picture.setMaximumHeight(self.maximumHeight() if low else self._tallest)
        for part in sorted((self._picture, self._chat), key=lambda part: part is self._front):
            part.setVisible(not low or part is self._front)

    def _bring_forward(self, part: QWidget) -> None:
        self._front = part
        self.take_turns(True)
