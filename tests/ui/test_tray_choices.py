"""Brightness and motion from the tray."""

from app.ui.tray.menu import Tray
from tests.support.product import apply, light, serving, simulated, sticks
from tests.support.system import until
from tests.support.window import window_on


def item(menu, start):
    return next(action for action in menu.actions() if action.text().startswith(start))


async def test_brightness_and_motion_are_chosen_and_ticked():
    (stick,) = sticks(1)
    async with simulated([stick]) as simulator, serving(simulator) as service, window_on(service) as window:
        tray = Tray(window._actions, window.present, lambda: None)
        await apply(service, "red")
        brightness, motion = (item(tray.menu, title).menu() for title in ("Brightness", "Motion"))
        item(brightness, "50%").trigger()
        await until(lambda: 0 < light(stick)[0] < 255 and not item(brightness, "100%").isChecked())
        item(brightness, "50%").trigger()
        await until(item(brightness, "50%").isChecked)
        still = light(stick)
        item(motion, "Breathe").trigger()
        await until(lambda: light(stick) != still and motion.title() == "Motion: Breathe")
