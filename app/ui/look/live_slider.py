"""A slider that previews while it moves, and declares on release or when the keys come to rest."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from app.lighting.change import Change
from app.lighting.levels import Span
from app.ui.headline import NIGHT
from app.ui.look.subject import Editor
from app.ui.widgets.basic import KEY_PAUSE_MS, STRETCH, column, label, row, slider

LEAST_WIDTH = 80


class LiveSlider(QWidget):
    def __init__(self, name: str, span: Span, change: Callable[[int], Change], editor: Editor) -> None:
        super().__init__()
        self._signed, self._change, self._editor = span.least < 0, change, editor
        self.slider = slider(name.capitalize(), *span, role=name)
        self._value, self._night = label(role="muted"), label(NIGHT, "night")
        self._night.hide()
        self.setMinimumWidth(LEAST_WIDTH)
        self._rest = QTimer(self, singleShot=True, interval=KEY_PAUSE_MS)
        self._rest.timeout.connect(self._declare)
        self.slider.valueChanged.connect(self._moved)
        self.slider.sliderReleased.connect(self._declare)
        self.setLayout(
            column(
                row(label(name.capitalize()), STRETCH, self._night, self._value, spacing=2),
                self.slider,
                spacing=0,
            )
        )

    def show_value(self, value: int) -> None:
        if not (self.slider.isSliderDown() or self._rest.isActive()):
            self.slider.blockSignals(True)
            self.slider.setValue(value)
            self.slider.blockSignals(False)
            self._show_number(value)

    def show_night(self, words: str) -> None:
        self._night.setVisible(bool(words))
        self.setToolTip(words)
        self.slider.setAccessibleDescription(words)

    def settle(self) -> None:
        """Declares now what is waiting for the keys to rest."""
        if self._rest.isActive():
            self._declare()

    def _show_number(self, value: int) -> None:
        self._value.setText(f"{value:+}" if self._signed and value else str(value))

    def _moved(self, value: int) -> None:
        self._show_number(value)
        self._editor.preview(self._change(value))
        if not self.slider.isSliderDown():
            self._rest.start()

    def _declare(self) -> None:
        self._rest.stop()
        self._editor.declare(self._change(self.slider.value()))
