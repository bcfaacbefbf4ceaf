"""Doctor's findings: whether each automation is live, when it last fired, and what came of it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from app.lighting.report import Report
from app.service.doctor import examine
from app.service.requests import Check
from app.ui.actions import Actions
from app.ui.widgets.basic import column, holder, label, named, scrolling

ROLES = {"ok": "good", "off": "muted", "warning": "warning", "problem": "bad"}
MOST_LINES = 60


class HealthPage(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._service = actions.service
        self._checks: list[Check] = []
        self._area = named(scrolling(), "Health")
        self._area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(column(self._area))

    def show_report(self, report: Report) -> None:
        checks = sorted(
            examine(self._service),
            key=lambda c: (c.topic != "Automations", c.level == "ok" and c.topic == "Devices"),
        )
        if checks == self._checks:
            return
        self._checks = checks
        grid = QGridLayout()
        grid.setSpacing(9)
        top = Qt.AlignmentFlag.AlignTop
        for line, check in enumerate(checks[:MOST_LINES]):
            finding = column(label(check.detail, wrap=True), spacing=0)
            if check.firing:
                finding.addWidget(label(check.firing, "muted", wrap=True))
            if check.fix:
                finding.addWidget(label(check.fix, ROLES[check.level], wrap=True))
            grid.addWidget(label(check.glyph, ROLES[check.level]), line, 0, top)
            grid.addWidget(label(check.name[:28], "heading"), line, 1, top)
            grid.addLayout(finding, line, 2)
        if len(checks) > MOST_LINES:
            grid.addWidget(label("holdlight doctor lists the rest.", "muted"), MOST_LINES, 2)
        grid.setColumnStretch(2, 1)
        grid.setRowStretch(grid.rowCount(), 1)
        position = self._area.verticalScrollBar().value()
        self._area.setWidget(holder(grid, 12))
        self._area.verticalScrollBar().setValue(position)
