"""Where the tray icon shows the notification, as on Windows, a click on it leads to the buttons."""

import pytest
from PySide6.QtWidgets import QSystemTrayIcon

from app.ui.application import Shell
from tests.support.product import RED, all_show, apply, rival_writes, serving, simulated, sticks, zone_of
from tests.support.system import until
from tests.support.window import click, window_on

CLICKS = {
    "notification": lambda icon: icon.messageClicked.emit(),
    "icon": lambda icon: icon.activated.emit(QSystemTrayIcon.ActivationReason.Trigger),
}


@pytest.mark.parametrize("clicked", CLICKS)
async def test_a_click_opens_the_window_on_the_drift(clicked):
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator) as service, window_on(service) as window:
        shell = Shell(service, quit=lambda: None)
        shell.window = window
        await apply(service, "red")
        window.open_zone(zone_of(service.report, "DRAM").id)
        window.tabs.setCurrentIndex(window.tabs.count() - 1)
        window.hide()
        rival_writes(simulator, stick)
        await until(lambda: service.notices.visible)

        CLICKS[clicked](shell.tray.icon)
        assert window.zones.isVisible()
        await click(window.banner, "Restore")
        await until(lambda: all_show([stick], RED))
