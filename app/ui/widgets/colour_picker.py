"""A colour picker that floats inside the window, so that the lights and their readback stay in view."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QGridLayout, QLineEdit, QWidget

from app.colour.typed import parse_colour
from app.errors import BadInput
from app.ui.widgets.basic import KEY_PAUSE_MS, STRETCH, button, column, label, named, row, set_role, slider
from app.ui.widgets.colour_block import ColourBlock
from app.ui.widgets.colour_wheel import ColourWheel

READY_MADE = (
    ("red", "orange", "yellow", "green", "teal", "cyan"),
    ("blue", "purple", "magenta", "pink", "warm white", "white"),
)
EDGE = 8


class ColourPicker(QFrame):
    """Every run of `moved` ends in `picked`."""

    moved = Signal(str)
    picked = Signal(str)
    removed = Signal()
    closed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._anchor = window
        self._unpicked = ""
        self.setProperty("role", "popover")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.wheel = ColourWheel()
        self.setFocusProxy(self.wheel)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._shade = slider("Shade", 0, 255, role="shade")
        self.typed = named(QLineEdit(placeholderText="Hex or a name"), "Colour, as hex or a name")
        self._caption = label(role="muted")
        ready_made = QGridLayout()
        ready_made.setSpacing(0)
        blocks = []
        for line, names in enumerate(READY_MADE):
            for place, name in enumerate(names):
                block = named(ColourBlock(parse_colour(name), QSize(30, 30)), name.capitalize())
                block.setToolTip(name.capitalize())
                block.clicked.connect(partial(self._pick, parse_colour(name)))
                ready_made.addWidget(block, line, place)
                blocks.append(block)
        self._remove, done = button("Remove", self.removed.emit), button("Done", self.put_away, "primary")
        controls = column(
            ready_made, self._shade, self.typed, self._caption, row(self._remove, STRETCH, done), spacing=6
        )
        layout = row(self.wheel, controls)
        layout.setContentsMargins(8, 10, 12, 12)
        self.setLayout(layout)
        self._tab_order: list[QWidget] = [self.wheel, *blocks, self._shade, self.typed, self._remove, done]

        self._rest = QTimer(self, singleShot=True, interval=KEY_PAUSE_MS)
        self._rest.timeout.connect(self._settle)
        self.wheel.moved.connect(self._move)
        self.wheel.released.connect(self._settle)
        self._shade.valueChanged.connect(self._move)
        self._shade.sliderReleased.connect(self._settle)
        self.typed.editingFinished.connect(self._take_typed)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._focus_moved)
        self.hide()

    def open_at(self, anchor: QWidget, colour: str, removable: bool) -> None:
        self._anchor, window = anchor, self.window()
        self.show_colour(colour)
        self._remove.setEnabled(removable)
        self.adjustSize()
        top = anchor.mapTo(window, QPoint(0, 0))
        below = top.y() + anchor.height() + 4
        y = below if below + self.height() <= window.height() else top.y() - self.height() - 4
        beside = (
            anchor.parentWidget() or window
        )  # what lies beyond its row, the picture of the PC, stays clear
        right = beside.mapTo(window, beside.rect().topRight()).x()
        self.move(max(EDGE, min(top.x(), right - self.width())), max(EDGE, y))
        self.show()
        self.raise_()
        self.wheel.setFocus()
        window.installEventFilter(self)

    def show_colour(self, colour: str) -> None:
        shown = QColor(colour)
        self.wheel.place(max(shown.hsvHueF(), 0), shown.hsvSaturationF())
        self._shade.blockSignals(True)
        self._shade.setValue(shown.value())
        self._shade.blockSignals(False)
        self._show_text(colour)

    def put_away(self) -> None:
        if not self.isHidden():
            self._take_typed()
            self._settle()
            self.window().removeEventFilter(self)
            focused = QApplication.focusWidget()
            self.hide()
            if focused and self.isAncestorOf(focused):
                self._anchor.setFocus()
            self.closed.emit()

    def _show_text(self, colour: str) -> None:
        self.typed.setText(colour)
        self._caption.setText("Live on your lights")
        set_role(self._caption, "muted")

    def _move(self) -> None:
        self._unpicked = QColor.fromHsvF(
            self.wheel.hue, self.wheel.saturation, self._shade.value() / 255
        ).name()
        self._show_text(self._unpicked)
        self.moved.emit(self._unpicked)
        if self.wheel.held or self._shade.isSliderDown():
            self._rest.stop()
        else:
            self._rest.start()

    def _settle(self) -> None:
        self._rest.stop()
        colour, self._unpicked = self._unpicked, ""
        if colour:
            self.picked.emit(colour)

    def _pick(self, colour: str) -> None:
        self.show_colour(colour)
        self._unpicked = colour
        self._settle()

    def _take_typed(self) -> None:
        if self.typed.isModified():
            try:
                self._pick(parse_colour(self.typed.text()))
            except BadInput:
                self._caption.setText("That is not a colour")
                set_role(self._caption, "bad")

    def _focus_moved(self, old: QWidget | None, new: QWidget | None) -> None:
        if new and new.window() is self.window() and not self.isAncestorOf(new):
            self.put_away()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Tab stays inside while it is open."""
        order = [control for control in self._tab_order if control.isEnabled()]
        at = next((place for place, control in enumerate(order) if control.hasFocus()), None)
        if at is None or self.isHidden():
            return super().focusNextPrevChild(forward)
        order[(at + (1 if forward else -1)) % len(order)].setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.Resize):
            self.put_away()
        return False

    def event(self, event: QEvent) -> bool:
        escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if escape and event.type() == QEvent.Type.ShortcutOverride:  # ahead of the window's own Escape
            event.accept()
            return True
        if escape and event.type() == QEvent.Type.KeyPress:
            self.put_away()
            return True
        return super().event(event)
