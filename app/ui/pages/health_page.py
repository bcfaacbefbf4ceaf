"""Doctor's findings: whether each automation is live, when it last fired, and what came of it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from app.service.replies import Check, Health, Topic
from app.service.requests import Doctor
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.pages.refresher import Refresher
from app.ui.widgets.basic import column, holder, label, named, scrolling
from app.ui.widgets.elided import shortened

ROLES = {Health.OK: "good", Health.OFF: "muted", Health.WARNING: "warning", Health.PROBLEM: "bad"}
MOST_LINES = 60
LONGEST_NAME = 190  # pixels


class HealthPage(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._service = actions.service
        self._checks: list[Check] = []
        self._area = named(scrolling(), "Health")
        self._area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._refresher = Refresher(actions, "health", self._examine)
        self.setLayout(column(self._refresher.problem, self._area))

    def draw(self, now: Snapshot) -> None:
        self._refresher.soon()

    async def _examine(self) -> None:
        checks = sorted((await self._service.ask(Doctor())).checks, key=_place)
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
            grid.addWidget(label(check.level.glyph, ROLES[check.level]), line, 0, top)
            grid.addWidget(
                label(shortened(check.name, self.fontMetrics(), LONGEST_NAME), "heading"), line, 1, top
            )
            grid.addLayout(finding, line, 2)
        if len(checks) > MOST_LINES:
            grid.addWidget(label("holdlight doctor lists the rest.", "muted"), MOST_LINES, 2)
        grid.setColumnStretch(2, 1)
        grid.setRowStretch(grid.rowCount(), 1)
        position = self._area.verticalScrollBar().value()
        self._area.setWidget(holder(grid, 12))
        self._area.verticalScrollBar().setValue(position)


def _place(check: Check) -> int:
    """Automations come first, and the devices that are well come last."""
    if check.topic is Topic.AUTOMATIONS:
        return 0
    return 2 if check.topic is Topic.DEVICES and check.level is Health.OK else 1
