"""A keyboard as OpenRGB reports it, on which keys are chosen by click, drag or arrows and Space."""

from collections.abc import Collection, Iterable

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QWidget

from app.lighting.report import Layout, ZoneReport
from app.ui.pc.lights import light_of
from app.ui.widgets.theme import DARK  # keys sit in a dark well in both themes

PADDING = 8
LARGEST_KEY = 30
KEYS_IN_A_ROW = 16  # where OpenRGB gives no matrix
STEPS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
LEGENDS = {
    "escape": "Esc",
    "backspace": "⌫",
    "tab": "Tab",
    "enter": "↵",
    "space": "␣",
    "shift": "⇧",
    "control": "Ctrl",
    "alt": "Alt",
    "windows": "❖",
    "menu": "≡",
    "caps lock": "Caps",
    "num lock": "Num",
    "insert": "Ins",
    "delete": "Del",
    "home": "Hm",
    "end": "End",
    "page up": "PgU",
    "page down": "PgD",
    "print screen": "Prt",
    "scroll lock": "Scr",
    "up arrow": "↑",
    "down arrow": "↓",
    "left arrow": "←",
    "right arrow": "→",
}

Cell = tuple[int, int]  # column and row


class KeyGrid(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chosen: frozenset[str] = frozenset()
        self._layout: Layout | None = None
        self._keys: dict[Cell, tuple[int, str]] = {}  # each key's LED and name
        self._columns = self._rows = 1
        self._colours = b""
        self._own: frozenset[str] = frozenset()
        self._cursor: Cell = (0, 0)
        self._stroke: tuple[QPointF, bool] | None = None  # where the pointer was, and whether it adds keys
        self._by_keyboard = False
        self._caps: tuple[object, QPixmap] | None = None  # with what it was drawn from
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Keys: arrows go from key to key, and Space chooses")

    def show_zone(self, zone: ZoneReport, own: Collection[str]) -> None:
        """`own` are the keys that have a colour of their own."""
        if zone.layout != self._layout:
            self._lay_out(zone.layout)
        if (shown := (light_of(zone).colours, frozenset(own))) != (self._colours, self._own):
            self._colours, self._own = shown
            self.update()

    def choose(self, keys: Iterable[str]) -> None:
        if (chosen := frozenset(keys)) != self.chosen:
            self.chosen = chosen
            self.update()
            self.changed.emit()

    def centre_of(self, name: str) -> QPointF:
        return next(self._box(cell).center() for cell, (_, key) in self._keys.items() if key == name)

    def _lay_out(self, layout: Layout) -> None:
        if not self._layout or self._layout.ref != layout.ref:
            self.choose(())
        self._layout, names = layout, layout.keys
        cells = {(x, y): led for y, line in enumerate(layout.matrix) for x, led in enumerate(line)}
        cells = cells or {(led % KEYS_IN_A_ROW, led // KEYS_IN_A_ROW): led for led in range(len(names))}
        self._keys = {
            cell: (led, names[led])
            for cell, led in cells.items()
            if led is not None and led < len(names) and names[led]
        }
        self._columns, self._rows = (max(cell[axis] for cell in cells) + 1 for axis in (0, 1))
        self._cursor = next(iter(self._keys), (0, 0))
        self._fit()

    @property
    def _pitch(self) -> float:
        return max(1, min(LARGEST_KEY, (self.width() - 2 * PADDING) / self._columns))

    def _box(self, cell: Cell) -> QRectF:
        pitch = self._pitch
        return QRectF(PADDING + cell[0] * pitch, PADDING + cell[1] * pitch, pitch, pitch)

    def _key_at(self, point: QPointF) -> str:
        cell = int((point.x() - PADDING) // self._pitch), int((point.y() - PADDING) // self._pitch)
        return self._keys[cell][1] if cell in self._keys else ""

    def _fit(self) -> None:
        self.setFixedHeight(round(self._rows * self._pitch) + 2 * PADDING)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._by_keyboard = event.reason() != Qt.FocusReason.MouseFocusReason
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._stroke = event.position(), self._key_at(event.position()) not in self.chosen
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroke is None:
            return
        (last, adds), now = self._stroke, event.position()
        steps = int((now - last).manhattanLength() * 2 / self._pitch) + 1  # a quick drag skips no key
        crossed = {self._key_at(last + (now - last) * (step / steps)) for step in range(steps + 1)} - {""}
        self._stroke = now, adds
        self.choose(self.chosen | crossed if adds else self.chosen - crossed)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._stroke = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._keys and event.key() in STEPS:
            self._step(*STEPS[Qt.Key(event.key())])
        elif self._keys and event.key() == Qt.Key.Key_Space:
            self.choose(self.chosen ^ {self._keys[self._cursor][1]})
        else:
            super().keyPressEvent(event)

    def _step(self, right: int, down: int) -> None:
        self._by_keyboard = True
        x, y = self._cursor
        ahead = (cell for cell in self._keys if (cell[0] - x) * right + (cell[1] - y) * down > 0)
        self._cursor = min(ahead, key=lambda cell: (abs(cell[1] - y), abs(cell[0] - x)), default=self._cursor)
        self.setAccessibleDescription(self._keys[self._cursor][1])
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Only plain squares of light are drawn for each frame of a motion."""
        inputs = self.size(), self.devicePixelRatioF(), self._keys, self._own, self.chosen
        if not self._caps or self._caps[0] != inputs:
            self._caps = inputs, self._draw_caps()
        with QPainter(self) as painter:
            for cell, (led, _) in self._keys.items():
                light = self._colours[led * 3 : led * 3 + 3]
                painter.fillRect(self._box(cell), QColor(f"#{light.hex()}" if any(light) else DARK.line))
            painter.drawPixmap(0, 0, self._caps[1])
            if self.hasFocus() and self._by_keyboard:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(DARK.accent), 2))
                painter.drawRoundedRect(self._box(self._cursor), 6, 6)

    def _draw_caps(self) -> QPixmap:
        caps = QPixmap(self.size() * self.devicePixelRatioF())
        caps.setDevicePixelRatio(self.devicePixelRatioF())
        caps.fill(Qt.GlobalColor.transparent)
        plate = QPainterPath()
        plate.addRoundedRect(QRectF(0, 0, self._columns * self._pitch + 2 * PADDING, self.height()), 9, 9)
        for cell in self._keys:
            plate.addRoundedRect(self._box(cell).adjusted(2, 2, -2, -2), 5, 5)
        font = self.font()
        font.setPixelSize(max(1, round(self._pitch * 0.32)))
        with QPainter(caps) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font)
            painter.fillPath(plate, QColor(DARK.well))
            for cell, (_, name) in self._keys.items():
                self._draw_cap(painter, self._box(cell), name)
        return caps

    def _draw_cap(self, painter: QPainter, box: QRectF, name: str) -> None:
        top = box.adjusted(3.5, 3.5, -3.5, -3.5)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(0, 0, 0, 125))  # so that white letters show on any light
        painter.drawRoundedRect(top, 3.5, 3.5)
        painter.setPen(QPen(Qt.GlobalColor.white, 2))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, _legend(name))
        if name in self._own:
            painter.fillRect(QRectF(top.center().x() - 4, top.bottom() - 3.5, 8, 1.5), Qt.GlobalColor.white)
        if name in self.chosen:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box.adjusted(1.2, 1.2, -1.2, -1.2), 6, 6)


def _legend(name: str) -> str:
    bare = name.removeprefix("number pad ").removeprefix("left ").removeprefix("right ").partition(" (")[0]
    return LEGENDS.get(name) or LEGENDS.get(bare) or (bare.upper() if len(bare) <= 3 else "")
