"""The state of the rig in one line, and what can be done about it."""

from PySide6.QtWidgets import QWidget

from app.lighting.report import State, Why
from app.service.requests import KeepTheirs, Pause, Restore
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.widgets.basic import STRETCH, button, column, label, row
from app.ui.widgets.theme import theme


class Banner(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._glyph = label(role="title")
        self.summary = label(role="title")
        self._detail = label(role="muted")
        self._demo = label("Demo", "badge")
        self.restore = button("Restore", lambda: actions.send(Restore()), "primary")
        self.keep = button("Keep theirs", lambda: actions.send(KeepTheirs()))
        self.pause = button("Pause", lambda: actions.send(Pause(not actions.now.report.paused)))
        self.summary.setMinimumWidth(40)
        words = column(
            row(self.summary, column(STRETCH, self._demo, STRETCH), STRETCH), self._detail, spacing=0
        )
        layout = row(self._glyph, words, STRETCH, self.restore, self.keep, self.pause)
        layout.setContentsMargins(6, 0, 0, 0)
        self.setLayout(layout)

    def draw(self, now: Snapshot) -> None:
        report = now.report
        self._glyph.setText(report.state.glyph)
        style = f"color: {theme().of_state(report.state)}; padding-right: 4px"
        if style != self._glyph.styleSheet():
            self._glyph.setStyleSheet(style)
        self.summary.setText(report.summary)
        server = "Simulated PC" if report.demo else f"OpenRGB at {report.server}"
        details = ["Paused: no automatic writes" if report.paused else "", report.overlays.describe(), server]
        if report.protocol is not None:
            details.append("live" if report.protocol >= 6 else "checked twice a second")
        self._detail.setText(" · ".join(filter(None, details)))
        self._demo.setVisible(report.demo)
        slept = any(zone.why is Why.SLEPT for zone in report.zones)
        self.restore.setVisible(bool(report.restorable or report.in_state(State.DEFERRED)) or slept)
        self.keep.setVisible(bool(report.restorable))
        self.pause.setVisible(report.revision is not None)
        self.pause.setText("Resume" if report.paused else "Pause")
