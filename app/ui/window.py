"""The window. It holds no state of its own: every page draws the latest snapshot."""

from collections.abc import Callable
from typing import Protocol, cast

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QHideEvent,
    QKeySequence,
    QResizeEvent,
    QShortcut,
    QShowEvent,
)
from PySide6.QtWidgets import QMessageBox, QSizePolicy, QStackedWidget, QSystemTrayIcon, QTabWidget, QWidget

from app.lighting.change import Change
from app.lighting.report import Report, State
from app.service.requests import Watching
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.chat.panel import ChatPanel
from app.ui.look.card import LookCard
from app.ui.look.subject import pinned_zones
from app.ui.pacing import Pace
from app.ui.pages.banner import Banner
from app.ui.pages.guided_setup import GuidedSetup
from app.ui.pages.health_page import HealthPage
from app.ui.pages.history_page import HistoryPage
from app.ui.pages.notices import Notices
from app.ui.pages.rules_page import RulesPage
from app.ui.pages.settings_page import SettingsPage
from app.ui.pages.side_column import SideColumn
from app.ui.pages.zone_list import ZoneList
from app.ui.pages.zone_page import ZonePage
from app.ui.pc.card import PcCard
from app.ui.widgets.basic import button, card, column, holder, named, row
from app.ui.widgets.fitting import Fitting
from app.ui.widgets.leds import forget_drawings
from app.ui.widgets.prompt import Prompt

USUAL, SMALLEST, DECORATION = QSize(1240, 840), QSize(930, 440), QSize(16, 40)
LOW = 680  # below this height, parts of the window take turns
SIDE_SHARE, LEAST_SIDE_WIDTH, LEAST_PAGE_HEIGHT = 0.31, 312, 150
SETUP_TASK = "set-up"


class Page(Protocol):
    def draw(self, now: Snapshot) -> None: ...


class Window(QWidget):
    def __init__(self, actions: Actions, quit: Callable[[], None]) -> None:
        self._pace = Pace()  # first, as Qt sends events while it makes the widget
        super().__init__()
        self._actions, self._quit = actions, quit
        self._told_how_to_return = False
        self.setWindowTitle("Holdlight (demo)" if actions.now.demo else "Holdlight")
        self.setAcceptDrops(True)
        self.banner, self.notices, self.look = Banner(actions), Notices(actions), LookCard(actions)
        self.zones, self.zone_page, self.prompt = ZoneList(actions.selection), ZonePage(actions), Prompt()
        self.zone_stack = QStackedWidget()
        for page in (self.zones, self.zone_page, self.prompt):
            self.zone_stack.addWidget(page)
        self.tabs = named(QTabWidget(), "Pages")
        named(self.tabs.tabBar(), "Pages")
        self.tabs.addTab(self.zone_stack, "Zones")
        self.tabs.addTab(RulesPage(actions), "Rules")
        self.tabs.addTab(HistoryPage(actions), "History")
        self.tabs.addTab(HealthPage(actions), "Health")
        self.tabs.addTab(SettingsPage(actions), "Settings")
        self.check_zones = button("Check zones by eye…", self._set_up_unchecked, "link")
        self.tabs.setCornerWidget(holder(row(self.check_zones), margin=4))
        self.pc, self.chat = PcCard(actions), ChatPanel(actions)
        self._always_shown: list[Page] = [self.banner, self.notices, self.look, self.pc]
        self._lay_out()

        self._next_frame = QTimer(self, singleShot=True)
        self._next_frame.timeout.connect(self._draw)
        self.tabs.currentChanged.connect(self._draw)
        self.zones.opened.connect(self.open_zone)
        self.zones.released.connect(lambda: actions.change(Change(follow=True)))
        self.look.chosen.opened.connect(self.open_zone)
        actions.selection.changed.connect(self._show_chosen)
        self.zone_page.closed.connect(self._back_to_list)
        self.zone_page.set_up.connect(self.set_up)
        self.notices.set_up.connect(self.set_up)
        self.prompt.cancelled.connect(self._back_to_list)
        QShortcut(QKeySequence.StandardKey.Cancel, self, self._step_back)
        QShortcut(QKeySequence("Ctrl+Z"), self, self.look.undo.click)
        QShortcut(QKeySequence("Ctrl+Shift+Z"), self, self.look.redo.click)
        QShortcut(QKeySequence("Ctrl+Y"), self, self.look.redo.click)
        QShortcut(QKeySequence.StandardKey.Close, self, self.close)
        QShortcut(QKeySequence("Ctrl+Q"), self, quit)
        self.tabs.setFocus()
        actions.stale.connect(self._draw_soon)

    def _lay_out(self) -> None:
        self._upper = Fitting(holder(column(self.notices, self.look, spacing=10)))
        pages = card(column(self.tabs), margin=6)
        pages.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        pages.setMinimumHeight(LEAST_PAGE_HEIGHT)
        main = column(self._upper, pages, spacing=10)
        main.setStretch(1, 1)
        self._side = SideColumn(self.pc, self.chat)
        layout = column(self.banner, row(main, self._side, spacing=10), spacing=8)
        layout.setStretch(1, 1)
        layout.setContentsMargins(10, 8, 10, 10)
        self.setLayout(layout)
        self.setMinimumSize(SMALLEST)
        self.resize(USUAL.boundedTo(self.screen().availableSize() - DECORATION))

    @property
    def _is_low(self) -> bool:
        return self.height() < LOW

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._side.setFixedWidth(max(LEAST_SIDE_WIDTH, round(self.width() * SIDE_SHARE)))
        self._side.take_turns(self._is_low)
        self._draw_soon()

    def present(self, *, on_zones: bool = False) -> None:
        if on_zones:
            self.tabs.setCurrentWidget(self.zone_stack)
            if self.zone_stack.currentWidget() is not self.prompt:  # a set-up under way is not thrown away
                self._show_list()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def open_zone(self, id: str) -> None:
        if self._actions.now.report.only([id]).in_state(State.EMPTY):
            self.set_up([id])
            return
        self.zone_page.id = id
        self.tabs.setCurrentWidget(self.zone_stack)
        self.zone_stack.setCurrentWidget(self.zone_page)
        self.zone_page.back.setFocus()
        self._draw()

    def set_up(self, ids: list[str]) -> None:
        async def guide() -> None:
            self.tabs.setCurrentWidget(self.zone_stack)
            self.zone_stack.setCurrentWidget(self.prompt)
            self._draw()
            try:
                await GuidedSetup(self._actions, self.prompt).run(ids)
            finally:
                self._show_list()

        if self.zone_stack.currentWidget() is not self.prompt:
            self._actions.run(guide(), SETUP_TASK)

    def _unchecked(self, report: Report) -> list[str]:
        there = (
            zone for zone in report.zones if zone.has_readback and (zone.layout.sizes.most or zone.reported)
        )
        return [zone.id for zone in there if zone.layout.unchecked and not zone.theirs]

    def _set_up_unchecked(self) -> None:
        self.set_up(self._unchecked(self._actions.now.report))

    def _step_back(self) -> None:
        if self.zone_stack.currentWidget() is self.zones:
            self._actions.selection.choose(())
        self._back_to_list()

    def _back_to_list(self) -> None:
        self._actions.tasks.cancel(SETUP_TASK)
        self._show_list()

    def _show_list(self) -> None:
        if self.zone_stack.currentWidget() is not self.zones:
            self.zone_stack.setCurrentWidget(self.zones)
            self.zones.view.setFocus()
            self._draw_soon()

    def _draw_soon(self) -> None:
        """Draws at once, but no faster than its pace, and not at all while hidden."""
        if self.isVisible() and not self._next_frame.isActive():
            self._next_frame.start(round(self._pace.rest * 1000))

    def _show_chosen(self) -> None:
        """At once, as a control must not show one thing while it acts on another."""
        if self._is_low and self._actions.selection.refs:
            self.tabs.setCurrentWidget(self.zone_stack)  # the only tab that leaves room for the controls
        if self.isVisible():
            self._draw()

    def _draw(self) -> None:
        self._pace.drawn()
        with self._pace.spending():
            self._draw_pages(self._actions.now)

    def _draw_pages(self, now: Snapshot) -> None:
        known, selection = {zone.ref for zone in now.report.zones}, self._actions.selection
        selection.choose(ref for ref in selection.refs if ref.whole in known)
        page: QWidget | None = self.tabs.currentWidget()
        page = self.zone_stack.currentWidget() if page is self.zone_stack else page
        for part in self._always_shown:
            part.draw(now)
        self.notices.setVisible(self.notices.any and page is not self.prompt)
        self.look.setVisible(page is self.zones or not self._is_low)
        self._upper.setVisible(not (self.look.isHidden() and self.notices.isHidden()))
        self.check_zones.setVisible(page is self.zones and bool(self._unchecked(now.report)))
        if page is self.zones:
            self.zones.show_report(now.report, now.drifted_since, pinned_zones(now))
        elif page is not self.prompt:
            cast(Page, page).draw(now)

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return super().event(event)
        with self._pace.spending():  # Qt paints all that has changed in this one event
            return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        self._actions.tell(Watching(True))
        self._draw()

    def hideEvent(self, event: QHideEvent) -> None:
        self._actions.tell(Watching(False))
        QTimer.singleShot(0, self, self._shed_memory)

    def _shed_memory(self) -> None:
        if not self.isVisible():  # a minimised window still counts as visible
            self.destroy()  # only the system's window and its pixels, which the next show makes anew
            forget_drawings()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._draw_soon()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._actions.selection.choose(())
        self._back_to_list()
        if QSystemTrayIcon.isSystemTrayAvailable() or self._told_how_to_return:
            return
        event.ignore()
        self._told_how_to_return = True
        text = "This desktop has no tray. Holdlight keeps running: start it again to get this window back."
        box = QMessageBox(QMessageBox.Icon.Information, "Holdlight", text, parent=self)
        box.addButton("Keep running", QMessageBox.ButtonRole.AcceptRole).clicked.connect(self.hide)
        box.addButton("Quit", QMessageBox.ButtonRole.DestructiveRole).clicked.connect(self._quit)
        box.open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the file manager delete the picture
        event.accept()
        self.look.pictures.use_picture(
            next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile())
        )
