"""A row of colours that can be changed, added to and removed."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QColorDialog, QMenu, QWidget

from app.lighting.scene import MAX_COLOURS
from app.ui.widgets.basic import clear, named, row
from app.ui.widgets.theme import theme

SIZE = 34


def pick_colour(parent: QWidget, start: str, chosen: Callable[[str], object]) -> None:
    dialog = QColorDialog(QColor(start), parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.colorSelected.connect(lambda colour: chosen(colour.name()))
    dialog.open()


class Swatches(QWidget):
    edited = Signal(tuple)

    def __init__(self) -> None:
        super().__init__()
        self.colours: tuple[str, ...] | None = None
        self._row = row(spacing=2)
        self.setLayout(self._row)
        self.show_colours(())

    def show_colours(self, colours: Sequence[str]) -> None:
        if tuple(colours) == self.colours:
            return
        self.colours = tuple(colours)
        before: QWidget = self
        clear(self._row)
        for index, colour in enumerate([*colours, ""][:MAX_COLOURS]):
            swatch = _Swatch(colour, partial(self._replace, index))
            named(swatch, f"Colour {index + 1}, {colour}" if colour else "Add a colour")
            swatch.setToolTip(f"{colour}. Right-click or Delete removes it." if colour else "Add a colour")
            swatch.setFixedSize(SIZE if len(colours) < 9 else SIZE * 9 // MAX_COLOURS, SIZE)
            self._row.addWidget(swatch)
            QWidget.setTabOrder(before, swatch)
            before = swatch
        self._row.addStretch(1)

    def _replace(self, index: int, colour: str) -> None:
        """No colour removes that one, unless it is the last."""
        old = self.colours or ()
        if colours := tuple(filter(None, (*old[:index], colour, *old[index + 1 :]))):
            self.edited.emit(colours)


class _Swatch(QAbstractButton):
    def __init__(self, colour: str, replace: Callable[[str], None]) -> None:
        super().__init__()
        self._colour, self._replace = colour, replace
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._menu)
        # The dialog belongs to the window: this button goes if the palette changes meanwhile.
        self.clicked.connect(lambda: pick_colour(self.window(), colour or "#ffffff", replace))

    def _menu(self, at: QPoint) -> None:
        if self._colour:
            menu = QMenu(self)
            menu.addAction("Remove", partial(self._replace, ""))
            menu.popup(self.mapToGlobal(at))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._replace("")
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            centre, radius = QRectF(self.rect()).center(), self.width() / 2 - 3
            edge = QPen(QColor(theme().accent), 2.5) if self.hasFocus() else QPen(QColor(theme().line), 1)
            painter.setPen(edge)
            painter.setBrush(QColor(self._colour or theme().raised))
            painter.drawEllipse(centre, radius, radius)
            if not self._colour:
                painter.setPen(QColor(theme().text))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "+")
