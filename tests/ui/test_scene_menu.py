"""Saving, replacing and recovering scenes from the menu."""

from PySide6.QtWidgets import QApplication, QInputDialog, QMessageBox

from app.service.requests import Apply
from app.ui.widgets.scene_menu import SceneMenu
from tests.support.product import BLUE, RED, all_show, apply, serving, simulated, sticks
from tests.support.system import until
from tests.support.window import click, window_on


def shown(kind):
    return next((w for w in QApplication.topLevelWidgets() if isinstance(w, kind) and w.isVisible()), None)


def choose(menu, *path):
    menu.aboutToShow.emit()
    for text in path:
        action = next(action for action in menu.actions() if action.text() == text)
        menu = action.menu()
    action.trigger()


def save_as(menu, name):
    choose(menu, "Save this scene…")
    dialog = shown(QInputDialog)
    dialog.setTextValue(name)
    dialog.accept()


async def test_replacing_a_scene_is_asked_about_and_can_be_undone():
    ram = sticks(1)
    async with simulated(ram) as simulator, serving(simulator) as service, window_on(service) as window:
        menu = window.look.findChild(SceneMenu)

        async def gaming_shows(colour):
            await service.ask(Apply(scene="gaming"))
            return all_show(ram, colour)

        await apply(service, "blue")
        save_as(menu, "Gaming")
        await until(lambda: service.snapshot.scenes.saved == ("Gaming",))

        for answer, colour in (("Cancel", BLUE), ("Replace", RED)):
            await apply(service, "red")
            save_as(menu, "gaming")
            assert "already called Gaming" in shown(QMessageBox).text()
            await click(shown(QMessageBox), answer)
            await until(lambda: not shown(QMessageBox))
            await service.settled()
            assert await gaming_shows(colour)

        choose(menu, "Recover", "Gaming")
        await until(lambda: gaming_shows(BLUE))
