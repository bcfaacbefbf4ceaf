"""Every zone's declared colours beside what OpenRGB reports. Only the rows in view are drawn."""

from collections.abc import Collection
from datetime import datetime

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.lighting.refs import Ref
from app.lighting.report import Report, State, counted
from app.ui.pages.zone_painter import columns, draw_text
from app.ui.pages.zone_rows import Family, Kind, RowMaker, ZoneRows
from app.ui.pages.zone_view import ZoneView
from app.ui.selection import Selection
from app.ui.widgets.basic import button, column
from app.ui.widgets.theme import theme

HEADER = 26
SCROLL_BAR = 10


class ZoneList(QWidget):
    opened = Signal(str)
    released = Signal()  # every pinned zone

    def __init__(self, selection: Selection | None = None) -> None:
        """Without a selection it only shows."""
        super().__init__()
        self.model = ZoneRows()
        self.view = ZoneView(self.model, selection)
        self.view.activated_row.connect(self._activate)
        self._maker = RowMaker(Report(), {}, ())
        self._unfolded: set[Family] = set()
        self._heading, self._drifting = "OpenRGB reports", False
        self._release = button("", self.released.emit, "link")
        self._release.setToolTip("Every zone follows the whole PC's colours again")
        self._release.setParent(self)  # in the header, which is painted and has no layout
        self._release.move(7, 4)
        self._release.hide()
        layout = column(self.view)
        layout.setContentsMargins(0, HEADER, 0, 2)
        self.setLayout(layout)

    def show_report(self, report: Report, since: dict[str, float], pinned: Collection[Ref] = ()) -> None:
        clock = {id: f"since {datetime.fromtimestamp(at):%H:%M}" for id, at in since.items()}
        self._maker, was_empty = RowMaker(report, clock, pinned), not self.model.rows
        self._show_rows()
        if (release := f"Release {counted(len(pinned), 'pinned zone')}") != self._release.text():
            self._release.setText(release)
            self._release.adjustSize()
            self._release.setVisible(bool(pinned))
        drifted = [n for n, row in enumerate(self.model.rows) if row.face.state is State.DRIFTED]
        if drifted and not self._drifting:  # a highlight that is out of view tells nobody
            self.view.scrollTo(self.model.index(drifted[0]))
        self._drifting = bool(drifted)
        stale = report.last_read and f"OpenRGB reported at {datetime.fromtimestamp(report.last_read):%H:%M}"
        heading = stale or "OpenRGB reports"
        if heading != self._heading or was_empty != (not self.model.rows):
            self._heading = heading
            self.update()

    def fit_rows(self) -> None:
        self.setFixedHeight(HEADER + 4 + sum(map(self.view.sizeHintForRow, range(len(self.model.rows)))))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.model.rows and event.rect().top() >= HEADER:
            return
        with QPainter(self) as painter:
            if self.model.rows:
                places = columns(self.rect().adjusted(0, 0, -SCROLL_BAR, 0))
                draw_text(painter, places.declared.adjusted(2, 0, 0, 0), "Declared", theme().muted)
                draw_text(painter, places.reported.adjusted(2, 0, 100, 0), self._heading, theme().muted)
            else:
                painter.setPen(QColor(theme().muted))
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter, "Zones appear here as OpenRGB finds them."
                )

    def _show_rows(self) -> None:
        self.view.repaint_leds(self.model.show(list(self._maker.rows(self._unfolded))))

    def _activate(self, number: int) -> None:
        row = self.model.rows[number]
        if row.zone:
            self.opened.emit(row.zone.id)
        elif isinstance(row.face.key, Family) and row.face.kind is not Kind.HEADING:
            self._unfolded ^= {row.face.key}
            self._show_rows()
            self.view.setCurrentIndex(self.model.index(number))
