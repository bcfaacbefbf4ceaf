"""A row of colours, each as wide as its share, that can be changed, added to and removed."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from app.lighting.scene import MAX_COLOURS
from app.ui.widgets.basic import row
from app.ui.widgets.colour_block import ColourBlock
from app.ui.widgets.colour_picker import ColourPicker
from app.ui.widgets.icons import Icon, IconButton

FIRST_COLOUR = "#ff8000"


class Swatches(QWidget):
    previewed = Signal(tuple)  # while a colour is dragged; `edited` always follows
    edited = Signal(tuple)

    def __init__(self, height: int = 34) -> None:
        super().__init__()
        self.colours: tuple[str, ...] = ()
        self.shares: tuple[int, ...] = ()  # of the colours on show, edits included; none if they are equal
        self._given: object = None
        self._height = height
        self._blocks: list[ColourBlock] = []
        self._picker: ColourPicker | None = None
        self._editing: int | None = None
        self._dragging = False
        self._sent: list[tuple[str, ...]] = []  # edits that have yet to come back as declared
        self._add = IconButton(Icon.PLUS, "Add a colour")
        self._add.clicked.connect(lambda: self.edit(len(self.colours)))
        self._row = row(self._add, spacing=0)
        self._row.setAlignment(self._add, Qt.AlignmentFlag.AlignLeft)
        self.setLayout(self._row)

    def show_colours(self, colours: Sequence[str], shares: Sequence[int] = ()) -> None:
        given = tuple(colours), tuple(shares)
        if given == self._given or self._dragging:
            return
        self._given = given
        if given[0] in self._sent and given[0] != self._sent[-1]:
            return  # a later edit is on its way
        self._sent.clear()
        if given[0] != self.colours:
            self.close_picker()  # something else has changed them
        self.colours, self.shares = given
        self._arrange()

    def edit(self, index: int) -> None:
        """Opens the picker on a colour, or on a new one after the last."""
        self.close_picker()
        if self._picker is None:
            self._picker = ColourPicker(self.window())
            self._picker.moved.connect(self._preview)
            self._picker.picked.connect(self._pick)
            self._picker.removed.connect(lambda: self._remove(self._editing))
            self._picker.closed.connect(self._stop_editing)
        if index < len(self.colours):
            anchor: QWidget = self._blocks[index]
            colour = self.colours[index]
        else:
            anchor, colour = self._add, _after(self.colours)
        self._picker.open_at(anchor, colour, removable=len(self.colours) > 1 and anchor is not self._add)
        self._editing = index
        self._arrange()

    def close_picker(self) -> None:
        if self._picker:
            self._picker.put_away()

    def hideEvent(self, event: QHideEvent) -> None:
        self.close_picker()

    def _stop_editing(self) -> None:
        self._editing = None
        self._sent.clear()
        self._arrange()

    def _preview(self, colour: str) -> None:
        self._dragging = True
        self._put(colour)
        self.previewed.emit(self.colours)

    def _pick(self, colour: str) -> None:
        self._dragging = False
        self._put(colour)
        self._sent.append(self.colours)
        self.edited.emit(self.colours)

    def _put(self, colour: str) -> None:
        if (index := self._editing) is not None:
            if self.shares and index == len(self.colours):
                self.shares = (*self.shares, min(self.shares))
            self.colours = (*self.colours[:index], colour, *self.colours[index + 1 :])
            self._arrange()

    def forget_edits(self) -> None:
        """For an edit that was refused: the next `show_colours` is drawn even if it is the same."""
        self._given = None

    def _remove(self, index: int | None) -> None:
        self.close_picker()
        if index is not None and len(self.colours) > 1:
            self.colours = self.colours[:index] + self.colours[index + 1 :]
            self.shares = self.shares[:index] + self.shares[index + 1 :]
            self._arrange()
            self._blocks[max(index - 1, 0)].setFocus()
            self.edited.emit(self.colours)

    def _arrange(self) -> None:
        """Blocks are hidden and not deleted, as one may hold the focus or the picker."""
        while len(self._blocks) < len(self.colours):
            self._add_block()
        shares = self.shares or (1,) * len(self.colours)
        for index, block in enumerate(self._blocks):
            block.setVisible(index < len(self.colours))
            if index < len(self.colours):
                colour, percent = self.colours[index], round(100 * shares[index] / sum(shares))
                block.show_colour(colour, ringed=index == self._editing)
                block.setAccessibleName(f"Colour {index + 1}, {colour}")
                block.setToolTip(f"{colour}, {percent}%. Right-click or Delete removes it.")
                self._row.setStretch(index, max(percent, 1))
        self._add.setVisible(len(self.colours) < MAX_COLOURS)

    def _add_block(self) -> None:
        index, block = len(self._blocks), ColourBlock(FIRST_COLOUR, QSize(44, self._height))
        block.clicked.connect(lambda: self.edit(index))
        block.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        block.customContextMenuRequested.connect(partial(self._offer_removal, index))
        self._blocks.append(block)
        self._row.insertWidget(index, block)
        QWidget.setTabOrder(self._add, block)  # brings it here from the end of the window's order
        QWidget.setTabOrder(block, self._add)

    def _offer_removal(self, index: int, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Remove", partial(self._remove, index)).setEnabled(len(self.colours) > 1)
        menu.popup(self._blocks[index].mapToGlobal(at))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove(next((index for index, block in enumerate(self._blocks) if block.hasFocus()), None))
        else:
            super().keyPressEvent(event)


def _after(colours: Sequence[str]) -> str:
    """A colour to start from that blends well with the last."""
    if not colours:
        return FIRST_COLOUR
    return QColor.fromHsv((QColor(colours[-1]).hsvHue() + 45) % 360, 255, 255).name()
