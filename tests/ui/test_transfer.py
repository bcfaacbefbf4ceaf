"""Export… and Import… on the settings page."""

from PySide6.QtWidgets import QFileDialog, QMessageBox, QTabWidget

from app.lighting.change import Change
from app.service.requests import Apply
from app.ui.pages.settings_page import SettingsPage
from tests.support.system import until
from tests.support.window import click, demo, window_on, words


async def shown(window, kind):
    return await until(lambda: next((each for each in window.findChildren(kind) if each.isVisible()), None))


async def choose(window, action, path):
    await click(window, action)
    dialog = await shown(window, QFileDialog)
    dialog.focusWidget().setText(str(path))
    dialog.accept()


async def test_import_asks_first_and_brings_back_what_was_exported(home):
    async with demo() as service, window_on(service) as window:
        window.findChild(QTabWidget).setCurrentWidget(window.findChild(SettingsPage))
        await service.ask(Apply(Change(colours=("#ff0000",))))
        await choose(window, "Export…", home / "mine")
        await until(lambda: "Exported" in words(window))
        await service.ask(Apply(Change(colours=("#0000ff",))))
        for answer, palette in (("Cancel", ("#0000ff",)), ("Import", ("#ff0000",))):
            await choose(window, "Import…", home / "mine.json")
            question = await shown(window, QMessageBox)
            await click(question, answer)
            if answer == "Import":
                await until(lambda: "To go back" in words(window))
            assert service.snapshot.report.scene.palette == palette
