"""The card that holds the picture of the owner's PC, live from readback."""

from PySide6.QtWidgets import QComboBox, QStackedWidget, QWidget

from app.lighting.report import Layout, Report
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.pc.arrange_dialog import ArrangeDialog
from app.ui.pc.chooser import Chooser
from app.ui.pc.demo import Faults, physical
from app.ui.pc.figures import Figure, figures_of
from app.ui.pc.lights import lights_of
from app.ui.pc.picture import Picture
from app.ui.widgets.basic import STRETCH, button, card, column, label, named, row

REPORTED = "As OpenRGB reports it"
TALLEST = 400


class PcCard(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._layouts: list[Layout] = []
        self._figures: list[Figure] = []
        self.dialog: ArrangeDialog | None = None
        self.picture, self.physical = Chooser(actions.selection), named(Picture(), "The simulated case")
        self._pictures = QStackedWidget()
        self._pictures.addWidget(self.picture)
        self._pictures.addWidget(self.physical)
        self._caption = label(REPORTED, "muted")
        self.view = named(QComboBox(), "What the picture shows")
        self.view.addItems([REPORTED, "What the LEDs show"])
        self.view.currentIndexChanged.connect(self._switch)
        self._arrange, self._faults = button("Arrange…", self.arrange), Faults(actions)
        top = row(self._caption, self.view, STRETCH, self._arrange, spacing=4)
        inside = column(top, self._pictures, self._faults, spacing=6)
        inside.setStretch(1, 1)
        self.setLayout(column(card(inside, margin=8)))
        is_demo = actions.now.demo is not None
        self._caption.setVisible(not is_demo)
        self.view.setVisible(is_demo)
        self._faults.setVisible(is_demo)
        self.setMaximumHeight(TALLEST)

    def draw(self, now: Snapshot) -> None:
        if now.demo:
            self._faults.show_demo(now.demo)
        if now.demo and self._pictures.currentWidget() is self.physical:
            self.physical.show_lights(*physical(now.demo))
        else:
            self._show_readback(now.report)
        if self.dialog:
            self.dialog.draw(now)

    def arrange(self) -> None:
        self.dialog = ArrangeDialog(self._actions, self)
        self.dialog.finished.connect(self._arranged)
        self.dialog.picture.current_ref = next(iter(self._actions.selection.refs), None)
        self.dialog.draw(self._actions.now)
        self.dialog.open()
        self.dialog.picture.setFocus()

    def _arranged(self) -> None:
        if self.dialog:
            self.dialog.deleteLater()
            self.dialog = None

    def _switch(self, index: int) -> None:
        self._pictures.setCurrentIndex(index)
        self.draw(self._actions.now)

    def _show_readback(self, report: Report) -> None:
        if (layouts := [zone.layout for zone in report.zones]) != self._layouts:
            self._layouts = layouts
            self._figures = [figure for layout in layouts for figure in figures_of(layout)]
        self.picture.show_lights(self._figures, lights_of(report))
        self._arrange.setEnabled(bool(self._figures))
        self._caption.setText(REPORTED if report.protocol else "Unknown: no readback")
