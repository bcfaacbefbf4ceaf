"""Form fields that show a stored value and report an edit once it is complete."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QPushButton, QWidget

from app.ui.widgets.basic import STRETCH, checkbox, column, label, named, row

Edited = Callable[[Any], object]


class Field(NamedTuple):
    title: str  # empty where the widget says it
    widget: QWidget
    show: Callable[[Any], None]


def text_field(title: str, edited: Edited, hint: str = "") -> Field:
    line = named(QLineEdit(placeholderText=hint), title)

    def finished() -> None:
        if line.isModified():
            line.setModified(False)
            edited(line.text().strip())

    def show(value: str) -> None:
        if not line.isModified() and line.text() != value:
            line.setText(value)

    line.editingFinished.connect(finished)
    return Field(title, line, show)


def number_field(
    title: str, edited: Edited, *, least: float, most: float, decimals: int = 0, step: float = 1
) -> Field:
    box = named(_Number(decimals=decimals, minimum=least, maximum=most), title)
    box.setKeyboardTracking(False)
    box.setSingleStep(step)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    box.setMaximumWidth(120)
    box.valueChanged.connect(lambda value: edited(value if decimals else int(value)))

    def show(value: float) -> None:
        if box.value() != value:
            box.blockSignals(True)
            box.setValue(value)
            box.blockSignals(False)

    return Field(title, box, show)


def choice_field(title: str, edited: Edited, choices: Mapping[str, str]) -> Field:
    """`choices` gives the words for each value."""
    box = named(_Choices(), title)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    for value, words in choices.items():
        box.addItem(words, value)
    box.setMaximumWidth(max(120, box.sizeHint().width() + 24))
    box.activated.connect(lambda index: edited(box.itemData(index)))
    return Field(title, box, lambda value: box.setCurrentIndex(box.findData(value)))


def switch_field(title: str, edited: Edited) -> Field:
    box = checkbox(title, edited)
    return Field("", box, box.setChecked)


def form(fields: Sequence[Field]) -> QFormLayout:
    layout = QFormLayout(verticalSpacing=6, horizontalSpacing=12)
    for field in fields:
        if field.title:
            layout.addRow(label(field.title, "muted"), field.widget)
        else:
            layout.addRow(field.widget)
    return layout


class Folded(QWidget):
    """Keeps what few owners need behind one button."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self._title, self._content = title, content
        self.toggle = named(QPushButton(autoDefault=True), title)
        self.toggle.setCheckable(True)
        self.toggle.toggled.connect(self._unfold)
        self.setLayout(column(row(self.toggle, STRETCH), content, spacing=10))
        self._unfold(False)

    def _unfold(self, open: bool) -> None:
        self.toggle.setText(f"{'▾' if open else '▸'} {self._title}")
        self._content.setVisible(open)


class _Number(QDoubleSpinBox):
    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        """Either mark is the decimal one. Qt would drop the other as grouping, and read 0,5 as 5."""
        return super().validate(re.sub("[.,]", self.locale().decimalPoint(), text), position)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the page must not change a setting


class _Choices(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
