"""Controls that show what is in force. A click only asks: they change when the snapshot does."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QFrame, QPushButton

from app.ui.widgets.basic import row
from app.ui.widgets.icons import Icon, IconButton
from app.ui.widgets.plain_text import literal
from app.ui.widgets.theme import theme

T = TypeVar("T")


class Option(QPushButton):
    def __init__(self, text: str, role: str) -> None:
        super().__init__(literal(text))
        self.setProperty("role", role)
        self.setCheckable(True)
        self.setAutoDefault(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a ring left by a click would look like a second choice

    def nextCheckState(self) -> None:
        pass


class IconOption(IconButton):
    def __init__(self, icon: Icon, name: str) -> None:
        super().__init__(icon, name, role="segment")
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def nextCheckState(self) -> None:
        pass


class Segments(QFrame, Generic[T]):
    def __init__(self, options: Mapping[T, QPushButton], chosen: Callable[[T], object]) -> None:
        super().__init__()
        self._options = options
        self.setProperty("role", "segments")
        for value, option in options.items():
            option.clicked.connect(partial(chosen, value))
        layout = row(*options.values(), spacing=0)
        layout.setContentsMargins(2, 2, 2, 2)
        self.setLayout(layout)

    def show_value(self, shown: T | None) -> None:
        for value, option in self._options.items():
            option.setChecked(value == shown)


class PowerSwitch(Option):
    """Its name says what a press does, and its face what is in force."""

    def __init__(self) -> None:
        super().__init__("", "switch")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedSize(QSize(70, 30))

    def show_power(self, on: bool, name: str) -> None:
        self.setChecked(on)
        self.setAccessibleName(name)
        self.setToolTip(name)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, on, track = theme(), self.isChecked(), self.rect().toRectF().adjusted(1, 1, -1, -1)
        radius, knob_room = track.height() / 2, track.height() - 4
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.text), 1.5) if self.hasFocus() else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(QColor(colours.accent if on else colours.line))
            painter.drawRoundedRect(track, radius, radius)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(Qt.GlobalColor.white)
            knob = QPointF(track.right() - radius if on else track.left() + radius, track.center().y())
            painter.drawEllipse(knob, radius - 4, radius - 4)
            painter.setPen(QColor(colours.on_accent if on else colours.text))
            words = QRectF(track).adjusted(3, 0, -knob_room, 0) if on else track.adjusted(knob_room, 0, -3, 0)
            painter.drawText(words, Qt.AlignmentFlag.AlignCenter, "On" if on else "Off")
