"""Revisions, drift and chat turns, with a way back to any revision."""

from datetime import datetime

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QWidget

from app.lighting.report import Report
from app.service.requests import Apply
from app.storage.journal import KEPT_ROWS, Entry
from app.ui.actions import Actions
from app.ui.widgets.basic import STRETCH, button, column, label, named, row
from app.ui.widgets.plain_text import tooltip
from app.ui.widgets.scene_menu import palette_icon

PAGE = 100


class HistoryPage(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._limit = PAGE
        self._entries: list[Entry] = []
        self._seen: object = None
        self.table = named(QTreeWidget(), "History")
        self.table.setHeaderLabels(["When", "What", "By", "Detail"])
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for index, width in enumerate((120, 130, 140)):
            self.table.setColumnWidth(index, width)
        self.go_back = button("Go back to this", self._go_back, "primary")
        self._older = button("Show older", self._show_older)
        self.table.currentItemChanged.connect(lambda: self.go_back.setEnabled(self._chosen is not None))
        self.table.itemActivated.connect(self._go_back)
        rule = label(f"The latest {KEPT_ROWS:,} of each kind are kept.", "muted")
        layout = column(self.table, row(rule, STRETCH, self._older, self.go_back))
        layout.setContentsMargins(8, 6, 8, 8)
        self.setLayout(layout)

    def show_report(self, report: Report) -> None:
        journal = self._actions.service.journal
        with journal.best_effort():
            if (seen := (journal.newest(), self._limit)) != self._seen:
                self._seen, self._entries = seen, journal.history(self._limit)
                self._fill()

    def _fill(self) -> None:
        self.table.clear()
        for entry in self._entries:
            item = QTreeWidgetItem(
                [f"{datetime.fromtimestamp(entry.at):%d %b %H:%M}", entry.heading, entry.author, entry.text]
            )
            item.setIcon(1, palette_icon(entry.palette))
            item.setToolTip(3, tooltip(entry.text))
            self.table.addTopLevelItem(item)
        self.go_back.setEnabled(False)
        self._older.setVisible(len(self._entries) >= self._limit)

    @property
    def _chosen(self) -> int | None:
        index = self.table.currentIndex().row()
        return self._entries[index].revision if 0 <= index < len(self._entries) else None

    def _go_back(self) -> None:
        if self._chosen is not None:
            self._actions.send(Apply(revision=self._chosen))

    def _show_older(self) -> None:
        self._limit *= 3
        self._actions.service.changed()
