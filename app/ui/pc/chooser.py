"""Choosing zones in the picture, by click, drag or keyboard."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPainterPath

from app.lighting.refs import Ref
from app.ui.pc.figures import Figure, figure_at
from app.ui.pc.marks import draw_ring
from app.ui.pc.picture import Picture
from app.ui.selection import Selection
from app.ui.widgets.theme import DARK

STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}
ADDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
LEAST_DRAG = 2


class Chooser(Picture):
    def __init__(self, selection: Selection) -> None:
        super().__init__()
        self._selection = selection
        self._pressed: QPointF | None = None
        self._band: QRectF | None = None
        self._kept: list[Ref] = []  # of what was chosen before the drag
        self._cursor = 0
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Picture of your PC: arrows go from light to light, and Space chooses")
        selection.changed.connect(self.update)

    def _is_chosen(self, figure: Figure) -> bool:
        return figure.ref in self._selection.refs or figure.ref.whole in self._selection.refs

    def _chosen(self) -> list[Ref]:
        """Piece by piece, with what was chosen elsewhere and is not in the picture."""
        drawn = {figure.ref.whole for figure in self.figures}
        elsewhere = [ref for ref in self._selection.refs if ref.whole not in drawn]
        return elsewhere + [figure.ref for figure in self.figures if self._is_chosen(figure)]

    def _choose(self, refs: Iterable[Ref]) -> None:
        """All of a zone's parts are the zone."""
        chosen = list(refs)
        partial = {figure.ref.whole for figure in self.figures if figure.ref not in chosen}
        self._selection.choose(ref if ref.whole in partial else ref.whole for ref in chosen)

    def _toggle(self, figure: Figure, among: list[Ref]) -> None:
        if self._is_chosen(figure):
            self._choose(ref for ref in among if ref not in (figure.ref, figure.ref.whole))
        else:
            self._choose([*among, figure.ref])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed = self.point_at(event.position())
            self._kept = self._chosen() if event.modifiers() & ADDS else []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        point = self.point_at(event.position())
        if self._band is not None or (point - self._pressed).manhattanLength() > LEAST_DRAG:
            # With some width and height, as a straight drag would touch nothing.
            band = self._band = QRectF(self._pressed, point).normalized().adjusted(0, 0, 0.1, 0.1)
            self._choose(
                [*self._kept, *(each.ref for each in self.figures if each.outline().intersects(band))]
            )
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and self._band is None:
            figure = figure_at(self.figures, self._pressed)
            if figure is None:
                self._choose(self._kept)
            elif self._kept or self._chosen() == [figure.ref]:
                self._toggle(figure, among=self._kept)
            else:
                self._choose([figure.ref])
        self._pressed = self._band = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self.figures and key in STEPS:
            self._cursor = (self._cursor + STEPS[Qt.Key(key)]) % len(self.figures)
            self.setAccessibleDescription(self.describe(self.figures[self._cursor]))
            self.update()
        elif self.figures and key in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self._toggle(self.figures[self._cursor % len(self.figures)], among=self._chosen())
        else:
            super().keyPressEvent(event)

    def draw_over(self, painter: QPainter) -> None:
        for outline in (figure.outline(0.9) for figure in self.figures if self._is_chosen(figure)):
            painter.fillPath(outline, QColor(255, 255, 255, 26))
            draw_ring(painter, outline, DARK.text)
        if self.hasFocus() and self.figures:
            under_cursor = self.figures[self._cursor % len(self.figures)]
            draw_ring(painter, under_cursor.outline(1.9), DARK.accent)
        if self._band is not None:
            band = QPainterPath()
            band.addRect(self._band)
            draw_ring(painter, band, DARK.text, dashed=True)
