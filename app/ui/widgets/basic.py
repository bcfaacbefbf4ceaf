"""Small builders shared by every page. Text is always plain: names come from devices, files and models."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from app.ui.widgets.plain_text import literal

W = TypeVar("W", bound=QWidget)
STRETCH = None
KEY_PAUSE_MS = 350  # a value that keys change is declared once they have rested this long
Item = QWidget | QLayout | None


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Roles: title, heading, muted, good, warning, bad, badge."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    if wrap:
        made.setMinimumWidth(40)  # so that one long word cannot widen the window
    return made


def button(text: str, on_click: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(literal(text))
    made.setProperty("role", role)
    made.setAutoDefault(True)  # Enter presses it, as well as Space
    made.clicked.connect(lambda: on_click())
    return made


def checkbox(text: str, on_click: Callable[[bool], object]) -> QCheckBox:
    made = QCheckBox(literal(text))
    made.clicked.connect(lambda: on_click(made.isChecked()))
    return made


def slider(name: str, least: int, most: int, role: str = "") -> QSlider:
    made = named(QSlider(Qt.Orientation.Horizontal), name)
    made.setRange(least, most)
    made.setSingleStep(5)
    made.setProperty("role", role)
    return made


def named(widget: W, name: str) -> W:
    widget.setAccessibleName(name)
    return widget


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


def row(*items: Item, spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing)


def column(*items: Item, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing)


B = TypeVar("B", bound=QBoxLayout)


def _filled(layout: B, items: tuple[Item, ...], spacing: int) -> B:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        elif item is not None:
            layout.addLayout(item)
    return layout


def holder(layout: QLayout, margin: int = 0) -> QWidget:
    made = QWidget()
    made.setProperty("role", "plain")
    layout.setContentsMargins(margin, margin, margin, margin)
    made.setLayout(layout)
    return made


def card(layout: QLayout, role: str = "card", margin: int = 12) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    layout.setContentsMargins(margin, margin, margin, margin)
    made.setLayout(layout)
    return made


def scrolling(content: QWidget | None = None) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    if content:
        area.setWidget(content)
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
