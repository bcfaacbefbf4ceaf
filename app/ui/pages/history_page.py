"""Revisions, drift and chat turns, with a way back to any revision."""

from datetime import datetime

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from app.lighting.wording import colour_words
from app.service.replies import Past
from app.service.requests import Apply, History
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.pages.refresher import Refresher
from app.ui.widgets.basic import STRETCH, button, column, label, named, row
from app.ui.widgets.plain_text import tooltip

PAGE = 100
DETAIL = 2
STRIP = QSize(56, 14)


class HistoryPage(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._limit = PAGE
        self._past = Past(history=(), kept=0)
        self._refresher = Refresher(actions, "history", self._fetch)
        self.table = named(QTreeWidget(), "History")
        self.table.setHeaderLabels(["When", "What", "Detail", "By"])
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.setIconSize(STRIP)
        header = self.table.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(DETAIL, QHeaderView.ResizeMode.Stretch)
        self.go_back = button("Go back to this", self._go_back, "primary")
        self.go_back.setEnabled(False)
        self._older = button("Show older", self._show_older)
        self.table.currentItemChanged.connect(lambda: self.go_back.setEnabled(self._chosen is not None))
        self.table.itemActivated.connect(self._go_back)
        self._rule = label(role="muted")
        layout = column(
            self._refresher.problem, self.table, row(self._rule, STRETCH, self._older, self.go_back)
        )
        layout.setContentsMargins(8, 6, 8, 8)
        self.setLayout(layout)

    def draw(self, now: Snapshot) -> None:
        self._refresher.soon()

    async def _fetch(self) -> None:
        past = await self._actions.service.ask(History(self._limit))
        if past != self._past:
            self._past = past
            self._fill()

    def _fill(self) -> None:
        self.table.clear()
        for entry in self._past.history:
            when, text = (
                f"{datetime.fromtimestamp(entry.at):%d %b %H:%M}",
                _in_words(entry.text, entry.palette),
            )
            item = QTreeWidgetItem([when, entry.heading.capitalize(), text, entry.author])
            if entry.palette:
                item.setIcon(DETAIL, _strip(entry.palette))
            item.setToolTip(DETAIL, tooltip(text))
            self.table.addTopLevelItem(item)
        self.go_back.setEnabled(False)
        self._older.setVisible(len(self._past.history) >= self._limit)
        self._rule.setText(f"The latest {self._past.kept:,} of each kind are kept.")

    @property
    def _chosen(self) -> int | None:
        index = self.table.currentIndex().row()
        return self._past.history[index].revision if 0 <= index < len(self._past.history) else None

    def _go_back(self) -> None:
        if self._chosen is not None:
            self._actions.send(Apply(revision=self._chosen))

    def _show_older(self) -> None:
        self._limit *= 3
        self._refresher.soon()


def _in_words(text: str, palette: tuple[str, ...]) -> str:
    return text.replace(" ".join(palette), colour_words(palette)) if palette else text


def _strip(palette: tuple[str, ...]) -> QIcon:
    picture = QPixmap(STRIP * 2)
    picture.fill(Qt.GlobalColor.transparent)
    width = picture.width() // len(palette)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(128, 128, 128, 70))
        for place, colour in enumerate(palette):
            painter.setBrush(QColor(colour))
            painter.drawRoundedRect(place * width + 1, 1, width - 3, picture.height() - 2, 8, 8)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)  # or else Qt would tint it
    return icon
