"""The state of the rig in one line, and what can be done about it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from app.lighting.report import State, Why
from app.service.requests import KeepTheirs, NotNow, Pause, Restore, TakeBack
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.headline import headlines
from app.ui.widgets.basic import button, column, label, row, set_role
from app.ui.widgets.elided import ElidedLabel
from app.ui.widgets.theme import theme

BADGE = 40


class Banner(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._glyph = label(role="title")
        self._glyph.setFixedSize(BADGE, BADGE)
        self._glyph.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.headline, self.detail = ElidedLabel("title"), ElidedLabel("muted")
        self.restore = button("Restore", lambda: actions.send(Restore()), "primary")
        self.keep = button("Keep theirs", lambda: actions.send(KeepTheirs()))
        self.take_back = button("Take back", lambda: actions.send(TakeBack()))
        self.not_now = button("Not now", lambda: actions.send(NotNow()))
        self.pause = button("Pause", lambda: actions.send(Pause(not actions.now.report.paused)))
        words = column(self.headline, self.detail, spacing=0)
        words.setContentsMargins(4, 0, 0, 0)
        layout = row(self._glyph, words, self.restore, self.keep, self.take_back, self.not_now, self.pause)
        layout.setStretch(1, 1)
        layout.setContentsMargins(4, 0, 0, 0)
        self.setLayout(layout)

    def draw(self, now: Snapshot) -> None:
        report = now.report
        first, *others = headlines(report)
        self._glyph.setText(first.glyph)
        self._tint(theme().of_state(first.state))
        self.headline.setText(first.text)
        details = [other.text for other in others]
        if report.summary != first.text:
            details.append(report.summary)
        details.append("Demo, on a simulated PC" if report.demo else f"OpenRGB at {report.server}")
        if report.protocol is not None and report.protocol < 6:
            details.append("checked twice a second")
        self.detail.setText(" · ".join(details))
        slept = any(zone.why is Why.SLEPT for zone in report.zones)
        can_restore = bool(report.restorable or report.in_state(State.DEFERRED)) or slept
        self.restore.setVisible(can_restore)
        self.keep.setVisible(bool(report.restorable))
        self.take_back.setVisible(any(zone.theirs for zone in report.zones))
        set_role(self.take_back, "" if can_restore or report.paused else "primary")
        self.not_now.setVisible(bool(report.overlays.rule and report.scene.power))
        self.pause.setVisible(report.revision is not None)
        self.pause.setText("Resume" if report.paused else "Pause")
        set_role(self.pause, "primary" if report.paused and not can_restore else "")

    def _tint(self, colour: str) -> None:
        wash = QColor(colour)
        wash.setAlpha(38)
        style = f"color: {colour}; background: {wash.name(QColor.NameFormat.HexArgb)}; border-radius: 20px"
        if style != self._glyph.styleSheet():
            self._glyph.setStyleSheet(style)
