"""Every zone's declared colours beside what OpenRGB reports. Only the rows in view are drawn."""

from datetime import datetime
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QHelpEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QWidget,
)

from app.lighting.report import Report, State, ZoneReport
from app.ui.pages.zone_rows import Index, Row, ZoneRows, rows_of
from app.ui.widgets.basic import column, named
from app.ui.widgets.leds import differing, draw_leds, led_cells
from app.ui.widgets.plain_text import tooltip
from app.ui.widgets.theme import theme

LINE = 28
MATRIX = 62
NOTE = 18
SCROLL_BAR = 10
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Columns(NamedTuple):
    name: QRectF
    declared: QRectF
    reported: QRectF
    state: QRectF


def columns(area: QRect, height: float) -> Columns:
    name, state, gap = min(200.0, area.width() * 0.24), 118.0, 12.0
    leds = (area.width() - 16 - name - state - 3 * gap) / 2
    left, top = area.left() + 16, area.top()
    return Columns(
        QRectF(left, top, name, LINE),
        QRectF(left + name + gap, top + 4, leds, height - 8),
        QRectF(left + name + leds + 2 * gap, top + 4, leds, height - 8),
        QRectF(left + name + 2 * leds + 3 * gap, top, state, LINE),
    )


class ZoneList(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.model = ZoneRows()
        self.view = named(_View(), "Zones")
        self.view.setProperty("role", "plain")
        self.view.setModel(self.model)
        self.view.setItemDelegate(_Painter(self.model, self.view))
        self.view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setResizeMode(QListView.ResizeMode.Adjust)
        self.view.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        bar = self.view.verticalScrollBar()  # always there, so that the columns never shift
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda least, most: bar.setEnabled(most > least))
        self.view.clicked.connect(self._choose)
        self._heading, self._drifting = "OpenRGB reports", False
        layout = column(self.view)
        layout.setContentsMargins(0, LINE, 0, 6)
        self.setLayout(layout)

    def show_report(self, report: Report, since: dict[str, float]) -> None:
        clock = {id: f"since {datetime.fromtimestamp(at):%H:%M}" for id, at in since.items()}
        self.model.show(list(rows_of(report, clock)))
        drifted = [n for n, row in enumerate(self.model.rows) if row.zone and row.zone.state is State.DRIFTED]
        if drifted and not self._drifting:  # a highlight that is out of view tells nobody
            self.view.scrollTo(self.model.index(drifted[0]))
        self._drifting = bool(drifted)
        stale = report.last_read and f"OpenRGB reported at {datetime.fromtimestamp(report.last_read):%H:%M}"
        if (heading := stale or "OpenRGB reports") != self._heading:
            self._heading = heading
            self.update()

    def fit_rows(self) -> None:
        self.setFixedHeight(LINE + 8 + sum(map(self.view.sizeHintForRow, range(len(self.model.rows)))))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.model.rows:
                places = columns(self.rect().adjusted(0, 2, -SCROLL_BAR, 0), LINE)
                _text(painter, places.declared, "Declared", theme().muted)
                _text(painter, places.reported.adjusted(0, 0, 100, 0), self._heading, theme().muted)
            else:
                painter.setPen(QColor(theme().muted))
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter, "Zones appear here as OpenRGB finds them."
                )

    def _choose(self, index: QModelIndex) -> None:
        if zone := self.model.rows[index.row()].zone:
            self.chosen.emit(zone.id)


class _View(QListView):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
            and self.currentIndex().isValid()
        ):
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class _Painter(QStyledItemDelegate):
    def __init__(self, model: ZoneRows, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        row = self._model.rows[index.row()]
        return QSize(0, int(_leds_height(row)) + (NOTE if row.note else 0))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, colours = self._model.rows[index.row()], theme()
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if (zone := row.zone) is None:
            _text(painter, QRectF(option.rect).adjusted(8, 4, -8, 0), row.text, colours.text, bold=True)
        else:
            self._background(painter, option, zone, row.alarming)
            self._zone(painter, option.rect, row, zone)
        painter.restore()

    def _background(
        self, painter: QPainter, option: QStyleOptionViewItem, zone: ZoneReport, alarmed: bool
    ) -> None:
        area = QRectF(option.rect).adjusted(4, 1, -2, -1)
        tint = QColor(theme().of_state(zone.state) if alarmed else theme().text)
        hovered = option.state & QStyle.StateFlag.State_MouseOver
        tint.setAlpha((34 if alarmed else 0) + (14 if hovered else 0))
        focused = option.state & QStyle.StateFlag.State_HasFocus
        painter.setPen(QColor(theme().accent) if focused else QColor(Qt.GlobalColor.transparent))
        painter.setBrush(tint)
        painter.drawRoundedRect(area, 7, 7)
        if alarmed:
            painter.fillRect(
                QRectF(area.left(), area.top() + 5, 3, area.height() - 10), theme().of_state(zone.state)
            )

    def _zone(self, painter: QPainter, area: QRect, row: Row, zone: ZoneReport) -> None:
        colours, layout, places = theme(), zone.layout, columns(area, _leds_height(row))
        unmanaged = zone.state is State.UNMANAGED
        name = f"{row.text} ?" if layout.unchecked else row.text
        _text(painter, places.name.adjusted(0, 0, -32, 0), name, colours.muted if unmanaged else colours.text)
        if zone.reported or layout.sizes.resizable:
            painter.setPen(QColor(colours.muted))
            painter.drawText(
                places.name, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, str(layout.size)
            )
        _text(painter, places.state, f"{zone.state.glyph} {zone.state.word}", colours.of_state(zone.state))
        if row.note:
            below = QRectF(area).adjusted(16, _leds_height(row) - 4, -8, -4)
            below.setLeft(places.reported.left() if len(row.note) < 44 else places.declared.left())
            _text(
                painter,
                below,
                row.note,
                colours.muted if zone.state is State.IN_SYNC and zone.reason else colours.warning,
            )
        if zone.state.absent:
            _text(painter, places.reported, zone.reason, colours.of_state(zone.state))
        elif unmanaged:
            _text(painter, places.declared, zone.reason, colours.muted)
        elif zone.state is State.EMPTY:
            _text(painter, places.declared, "Set up…", colours.accent, bold=True)
            _text(painter, places.reported, f"no {layout.sizes.unit} set up", colours.muted)
        marked = differing(zone.target, zone.reported) if zone.state is State.DRIFTED else set()
        for place, frame, effect, marks in (
            (places.declared, zone.target, zone.target_effect, set[int]()),
            (places.reported, zone.reported, zone.reported_effect, marked),
        ):
            # Where only readback is in doubt, what is declared stays plain to see.
            doubtful = zone.state is State.UNKNOWN and (place is places.reported or not zone.why)
            painter.setOpacity(0.3 if doubtful else 1)
            if effect and zone.reported:
                _text(painter, place, f"≈ {effect}", colours.text)
            else:
                draw_leds(painter, place, layout=layout, frame=frame, marked=marks)

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        row = self._model.rows[index.row()] if index.isValid() else None
        if not row or not (zone := row.zone):
            return False
        layout = zone.layout
        lines = [f"{layout.device}: {layout.zone}", zone.reason, layout.warning, layout.facts.note]
        if layout.unchecked:
            lines.append("? Nobody has checked what this zone lights.")
        places = columns(option.rect, _leds_height(row))
        for place in (places.declared, places.reported):
            for led, cell in led_cells(place, layout, len(zone.reported) // 3).items():
                if cell.left() <= event.x() < cell.right() and (
                    not layout.matrix or cell.contains(event.pos())
                ):
                    sent, read = (
                        frame[led * 3 : led * 3 + 3].hex() for frame in (zone.target, zone.reported)
                    )
                    lines = [f"LED {led + 1}", sent and f"Declared bytes: {sent}", f"Reported bytes: {read}"]
        QToolTip.showText(event.globalPos(), tooltip("\n".join(filter(None, lines))), view)
        return True


def _leds_height(row: Row) -> float:
    return MATRIX if row.shape.tall else LINE


def _text(painter: QPainter, area: QRectF, text: str, colour: str, bold: bool = False) -> None:
    font = painter.font()
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(
        area, LEFT, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    )
