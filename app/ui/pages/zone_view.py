"""The list's pointer and keys: choosing rows, folding them and opening them."""

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QListView

from app.lighting.report import State
from app.ui.pages.zone_painter import INDENT, MARGIN, ZonePainter, columns
from app.ui.pages.zone_rows import Index, Kind, ZoneRows
from app.ui.selection import Selection

Key, Modifier = Qt.Key, Qt.KeyboardModifier


class ZoneView(QListView):
    """The shared `Selection` is the truth. Qt's own only mirrors it, for painting and for screen readers."""

    activated_row = Signal(int)  # a zone opens, and a fold folds or unfolds

    def __init__(self, rows: ZoneRows, selection: Selection | None) -> None:
        super().__init__()
        self._rows, self._selection = rows, selection
        self._anchor = 0
        self._painter = ZonePainter(rows, self, can_open=selection is not None)
        self.setAccessibleName("Zones")
        self.setProperty("role", "plain")
        self.setModel(rows)
        self.setItemDelegate(self._painter)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        bar = self.verticalScrollBar()  # always there, so that the columns never shift
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda least, most: bar.setEnabled(most > least))
        if selection:
            self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
            selection.changed.connect(self._mirror)
            selection.changed.connect(self._reveal)
            rows.modelReset.connect(self._mirror)

    def repaint_leds(self, numbers: list[int]) -> None:
        for number in numbers:
            area = self.visualRect(self._rows.index(number))
            if area.top() > self.viewport().height():
                break
            if area.bottom() >= 0:
                leds = columns(area).leds
                self.viewport().update(leds.left(), area.top(), leds.width(), area.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        self._painter.dirty = event.rect()
        super().paintEvent(event)

    def selectionCommand(
        self, index: Index, event: QEvent | None = None
    ) -> QItemSelectionModel.SelectionFlag:
        return QItemSelectionModel.SelectionFlag.NoUpdate

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._painter.shows_focus = event.reason() is not Qt.FocusReason.MouseFocusReason
        super().focusInEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._painter.shows_focus = False
        if not self._selection or event.button() != Qt.MouseButton.LeftButton:
            return
        if not (index := self.indexAt(event.position().toPoint())).isValid():
            self._selection.choose(())
            return
        self.setCurrentIndex(index)
        if self._is_on_opener(index, event.position().x()):
            self.activated_row.emit(index.row())
        else:
            self._choose(index.row(), event.modifiers())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if event.modifiers() or not index.isValid() or self._is_on_opener(index, event.position().x()):
            self.mousePressEvent(event)
        else:
            self.activated_row.emit(index.row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._painter.shows_focus = True
        number = self.currentIndex().row()
        kind = self._rows.rows[number].face.kind if number >= 0 else None
        folds = (event.key(), kind) in ((Key.Key_Right, Kind.FOLDED), (Key.Key_Left, Kind.UNFOLDED))
        if self._selection and event.matches(QKeySequence.StandardKey.SelectAll):
            self._selection.choose(ref for row in self._rows.rows if not row.face.nested for ref in row.refs)
        elif kind and (folds or event.key() in (Key.Key_Return, Key.Key_Enter)):
            self.activated_row.emit(number)
        elif kind and event.key() == Key.Key_Space:
            self._choose(number, Modifier.ControlModifier)
        else:
            super().keyPressEvent(event)
            moved = self.currentIndex().row()
            if moved not in (number, -1) and not event.modifiers() & Modifier.ControlModifier:
                self._choose(moved, event.modifiers())

    def _is_on_opener(self, index: Index, x: float) -> bool:
        face, places = self._rows.rows[index.row()].face, columns(self.visualRect(index))
        if face.kind is not Kind.ZONE:
            return face.kind is not Kind.HEADING and x < MARGIN + INDENT
        on_set_up = face.state is State.EMPTY and places.declared.left() <= x <= places.declared.right()
        return on_set_up or x >= places.opener.left()

    def _choose(self, number: int, modifiers: Qt.KeyboardModifier) -> None:
        if not self._selection:
            return
        rows, chosen = self._rows.rows, self._selection.refs
        if modifiers & Modifier.ShiftModifier:
            first, last = sorted((min(self._anchor, len(rows) - 1), number))
            # A heading on the way would bring in zones that lie beyond the end.
            between = [row for row in rows[first : last + 1] if row.drawn or row is rows[number]]
            self._selection.choose(ref for row in between for ref in row.refs)
            return
        self._anchor, refs = number, rows[number].refs
        if not modifiers & Modifier.ControlModifier:
            self._selection.choose(refs)
        elif set(refs) <= {ref.whole for ref in chosen}:
            self._selection.choose(ref for ref in chosen if ref.whole not in refs)
        else:
            self._selection.choose((*chosen, *refs))

    def _reveal(self) -> None:
        """For what was chosen in the picture of the PC."""
        if not self.hasFocus() and (chosen := self.selectionModel().selectedIndexes()):
            self.scrollTo(chosen[0])

    def _mirror(self) -> None:
        chosen = {ref.whole for ref in self._selection.refs} if self._selection else set()
        mirrored = QItemSelection()
        for number, row in enumerate(self._rows.rows):
            folded_away = row.face.kind is Kind.FOLDED and not chosen.isdisjoint(row.refs)
            if folded_away or chosen.issuperset(row.refs):
                mirrored.select(self._rows.index(number), self._rows.index(number))
        self.selectionModel().select(mirrored, QItemSelectionModel.SelectionFlag.ClearAndSelect)
