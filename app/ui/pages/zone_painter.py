"""Draws one row of the list of zones."""

from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QHelpEvent, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from app.lighting.report import State, ZoneReport
from app.ui.pages.zone_rows import Index, Kind, Row, ZoneRows
from app.ui.widgets.elided import shortened
from app.ui.widgets.icons import Icon, draw_icon
from app.ui.widgets.leds import differing, draw_leds, led_cells
from app.ui.widgets.plain_text import tooltip
from app.ui.widgets.theme import theme

LINE, MATRIX, NOTE = 30, 64, 18
MARGIN, INDENT, GAP, OPENER = 12, 18, 14, 22


class Columns(NamedTuple):
    name: QRectF
    declared: QRectF
    reported: QRectF
    state: QRectF
    opener: QRectF

    @property
    def leds(self) -> QRect:
        return self.declared.united(self.reported).toAlignedRect().adjusted(-1, 0, 1, 0)


def columns(area: QRect, tall: bool = False) -> Columns:
    name, state, height = min(280, round(area.width() * 0.29)), 98, (MATRIX if tall else LINE) - 10
    leds = (area.width() - MARGIN - name - state - OPENER - 3 * GAP) // 2
    left, top = area.left() + MARGIN, area.top()
    return Columns(
        name=QRectF(left, top, name, LINE),
        declared=QRectF(left + name + GAP, top + 5, leds, height),
        reported=QRectF(left + name + leds + 2 * GAP, top + 5, leds, height),
        state=QRectF(left + name + 2 * leds + 3 * GAP, top, state, LINE),
        opener=QRectF(area.right() - OPENER - 2, top, OPENER, LINE),
    )


class ZonePainter(QStyledItemDelegate):
    def __init__(self, model: ZoneRows, view: QAbstractItemView, can_open: bool) -> None:
        super().__init__(view)
        self._model, self._can_open = model, can_open
        self.dirty = QRect()  # what is being repainted
        self.shows_focus = False

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        face = self._model.rows[index.row()].face
        return QSize(0, (MATRIX if face.tall else LINE) + (NOTE if face.note else 0))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, area = self._model.rows[index.row()], option.rect
        places = columns(area, row.face.tall)
        painter.save()
        self._background(painter, option, row)
        only_leds = places.leds.left() <= self.dirty.left() and self.dirty.right() <= places.leds.right()
        if not row.drawn:
            _name(painter, QRectF(area).adjusted(MARGIN, 0, -MARGIN, 0), row)
        else:
            if not only_leds:
                self._words(painter, places, row)
            _note(painter, area, places, row)
            _leds(painter, places, row)
        painter.restore()

    def _background(self, painter: QPainter, option: QStyleOptionViewItem, row: Row) -> None:
        state, colours, face = option.state, theme(), row.face
        chosen, hovered = state & QStyle.StateFlag.State_Selected, state & QStyle.StateFlag.State_MouseOver
        focused = self.shows_focus and state & QStyle.StateFlag.State_HasFocus
        if not (chosen or hovered or focused or face.alarming):
            return
        tint = QColor(colours.of_state(face.state) if face.alarming else colours.text)
        tint.setAlpha((30 if face.alarming else 0) + (12 if hovered else 0))
        area = QRectF(option.rect).adjusted(4, 1, -2, -1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours.accent) if focused else QColor(Qt.GlobalColor.transparent))
        painter.setBrush(QColor(colours.chosen) if chosen else tint)
        painter.drawRoundedRect(area, 8, 8)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if face.alarming:
            bar = QRectF(area.left(), area.top() + 6, 3, area.height() - 12)
            painter.fillRect(bar, colours.of_state(face.state))

    def _words(self, painter: QPainter, places: Columns, row: Row) -> None:
        colours, state, name = theme(), row.face.state, places.name
        if (zone := row.zone) and (zone.reported or zone.layout.sizes.resizable):
            size = str(zone.layout.size)
            width = painter.fontMetrics().horizontalAdvance(size) + 1
            draw_text(painter, name.adjusted(name.width() - width, 0, 0, 0), size, colours.muted)
            name = name.adjusted(0, 0, -width - 8, 0)
        _name(painter, name, row)
        draw_text(painter, places.state, f"{state.glyph} {state.word}", colours.of_state(state))
        if zone and self._can_open:
            draw_icon(painter, Icon.FOLDED, places.opener.center(), colours.faint)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        if not index.isValid():
            return False
        row = self._model.rows[index.row()]
        lines = list(dict.fromkeys(zone.layout.device for zone in row.zones))
        if zone := row.zone:
            lines = _led_under(event, columns(option.rect, row.face.tall), zone) or _about(zone)
        if row.face.pinned:
            lines.append("Pinned: it keeps its own choice when the palette changes.")
        QToolTip.showText(event.globalPos(), tooltip("\n".join(filter(None, lines))), view)
        return True


def _name(painter: QPainter, area: QRectF, row: Row) -> None:
    face, colours = row.face, theme()
    if face.kind in (Kind.FOLDED, Kind.UNFOLDED):
        icon = Icon.FOLDED if face.kind is Kind.FOLDED else Icon.UNFOLDED
        draw_icon(painter, icon, QPointF(area.left() + 6, area.center().y()), colours.text)
    if face.nested or face.kind in (Kind.FOLDED, Kind.UNFOLDED):
        area = area.adjusted(INDENT, 0, 0, 0)
    _set_weight(painter, bold=not face.nested)
    room = int(area.width()) - (INDENT if face.pinned else 0)
    text = shortened(face.text, painter.fontMetrics(), room, model=row.zones[0].layout.device)
    unmanaged = row.drawn and face.state is State.UNMANAGED
    draw_text(painter, area, text, colours.muted if unmanaged else colours.text, bold=not face.nested)
    if face.pinned:
        after = area.left() + painter.fontMetrics().horizontalAdvance(text) + 12
        draw_icon(painter, Icon.PIN, QPointF(after, area.center().y()), colours.accent)


def _note(painter: QPainter, area: QRect, places: Columns, row: Row) -> None:
    if note := row.face.note:
        below = QRectF(area.left(), places.declared.bottom() + 1, area.width() - 8, NOTE)
        _set_weight(painter, bold=False)
        fitting = below.right() - painter.fontMetrics().horizontalAdvance(note) - 2
        starts = (places.reported.left() + 2, places.declared.left() + 2)
        below.setLeft(next((start for start in starts if start <= fitting), places.name.left()))
        draw_text(painter, below, note, theme().warning if row.face.state.counts_against else theme().muted)


def _leds(painter: QPainter, places: Columns, row: Row) -> None:
    colours, state = theme(), row.face.state
    if all(zone.state is state for zone in row.drawn):
        if state.absent:
            draw_text(painter, places.reported, row.face.reason, colours.of_state(state))
        elif state is State.UNMANAGED:
            room = places.declared if any(zone.reported for zone in row.drawn) else QRectF(places.leds)
            draw_text(painter, room, row.face.reason, colours.muted)
        elif state is State.EMPTY:
            draw_text(painter, places.declared, "Set up…", colours.accent, bold=True)
            draw_text(painter, places.reported, f"no {row.drawn[0].layout.sizes.unit} set up", colours.muted)
    width = (places.declared.width() + 3) / len(row.drawn)
    for number, zone in enumerate(row.drawn):
        layout = zone.layout if row.face.tall or not zone.layout.matrix else replace(zone.layout, matrix=())
        marked = differing(zone.target, zone.reported) if zone.state is State.DRIFTED else set()
        for column, frame, effect, marks in (
            (places.declared, zone.target, zone.target_effect, set[int]()),
            (places.reported, zone.reported, zone.reported_effect, marked),
        ):
            place = QRectF(column.left() + number * width, column.top(), width - 3, column.height())
            if effect and zone.reported:
                draw_text(painter, place, f"≈ {effect}", colours.text)
            else:
                # Where only readback is in doubt, what is declared stays plain to see.
                doubtful = zone.state is State.UNKNOWN and (column is places.reported or not zone.why)
                draw_leds(painter, place, layout=layout, frame=frame, marked=marks, dimmed=doubtful)


def _about(zone: ZoneReport) -> list[str]:
    layout = zone.layout
    unchecked = "Nobody has checked what this zone lights." if layout.unchecked else ""
    return [
        f"{layout.device_label}: {layout.zone}",
        zone.reason,
        layout.warning,
        layout.facts.note,
        unchecked,
    ]


def _led_under(event: QHelpEvent, places: Columns, zone: ZoneReport) -> list[str]:
    matrix = zone.layout.matrix
    for place in (places.declared, places.reported):
        for led, cell in led_cells(place, matrix, len(zone.reported) // 3).items():
            if cell.left() <= event.x() < cell.right() and (not matrix or cell.contains(event.pos())):
                sent, read = (frame[led * 3 : led * 3 + 3].hex() for frame in (zone.target, zone.reported))
                return [f"LED {led + 1}", sent and f"Declared bytes: {sent}", f"Reported bytes: {read}"]
    return []


def _set_weight(painter: QPainter, bold: bool) -> None:
    font = painter.font()
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    painter.setFont(font)


def draw_text(painter: QPainter, area: QRectF, text: str, colour: str, bold: bool = False) -> None:
    _set_weight(painter, bold)
    painter.setPen(QColor(colour))
    fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, fitted)
