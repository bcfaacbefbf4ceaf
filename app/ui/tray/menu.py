"""The tray icon and its menu."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from app.lighting.report import State
from app.service.requests import KeepTheirs, NotNow, Pause, Restore, Snooze
from app.ui.actions import Actions
from app.ui.tray.icon import draw_icon, icon_inputs
from app.ui.tray.submenus import BrightnessMenu, MotionMenu
from app.ui.widgets.plain_text import literal
from app.ui.widgets.scene_menu import SceneMenu


class Tray(QObject):
    alert_clicked = Signal()  # the notification, or the icon while it has the warning badge

    def __init__(self, actions: Actions, open_window: Callable[[], None], quit: Callable[[], None]) -> None:
        super().__init__()
        self._actions = actions
        self._open_window = open_window
        self._drawn: object = None
        menu = self.menu = QMenu()
        menu.addAction("Open", open_window)  # first, as some trays open the menu on any click
        self._state = menu.addAction("")
        self._state.setEnabled(False)
        menu.addSeparator()
        self._restore = menu.addAction("Restore", lambda: actions.send(Restore(resend=not self._drifted)))
        self._keep = menu.addAction("Keep theirs", lambda: actions.send(KeepTheirs()))
        self._not_now = menu.addAction("", lambda: actions.send(NotNow()))
        self._power = menu.addAction("", actions.switch_power)
        self._scenes = SceneMenu(actions, menu)
        menu.addMenu(self._scenes)
        self._brightness, self._motion = BrightnessMenu(actions, menu), MotionMenu(actions, menu)
        menu.addMenu(self._brightness)
        menu.addMenu(self._motion)
        menu.addSeparator()
        self._pause = menu.addAction("", lambda: actions.send(Pause(not actions.now.report.paused)))
        self._snooze = menu.addAction("", lambda: actions.send(Snooze(0 if actions.now.snoozed else 60)))
        menu.addSeparator()
        menu.addAction("Quit", quit)
        self.icon = QSystemTrayIcon()
        self.appear()
        actions.stale.connect(self._update)

    def appear(self) -> None:
        """A panel that starts after the app only sees an icon that is made anew."""
        self.icon.hide()
        self.icon, self._drawn = QSystemTrayIcon(), None
        self.icon.setContextMenu(self.menu)
        self.icon.activated.connect(self._activated)
        self.icon.messageClicked.connect(self.alert_clicked)
        self._update()
        self.icon.show()

    @property
    def _drifted(self) -> bool:
        return bool(self._actions.now.report.restorable)

    def _activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Context:
            return
        if self._actions.now.report.alarming:
            self.alert_clicked.emit()
        else:
            self._open_window()

    def _update(self) -> None:
        report = self._actions.now.report
        if report.state is State.APPLYING and self._drawn:
            return  # over in a moment, and the icon should not flicker
        if (inputs := icon_inputs(report)) != self._drawn:
            self._drawn = inputs
            self.icon.setIcon(draw_icon(*inputs))
        words = ("Demo" if report.demo else "", report.summary, "Paused" if report.paused else "")
        state = " · ".join(filter(None, words))
        tip = " · ".join(filter(None, (f"Holdlight: {state}", str(report.active or "").replace("<", "‹"))))
        if self.icon.toolTip() != tip:  # some trays read it as markup
            self.icon.setToolTip(tip)
        self._scenes.setTitle(literal(f"Scene: {report.active}") if report.active else "Scenes")
        rule = report.overlays.rule
        self._not_now.setVisible(bool(rule and report.scene.power))
        self._not_now.setText(literal(f"Not now: {rule.name}") if rule else "")
        self._state.setText(f"{report.state.glyph} {state}")
        self._restore.setEnabled(bool(report.revision and report.protocol))
        self._keep.setVisible(self._drifted)
        self._power.setText("Lights off" if report.shown.power else "Lights on")
        self._brightness.show_scene(report.shown)
        self._motion.show_scene(report.shown)
        self._pause.setText("Resume" if report.paused else "Pause")
        self._snooze.setText(
            "End the snooze" if self._actions.now.snoozed else "Snooze notifications for an hour"
        )
