"""Taking the palette from a picture or from the wallpaper."""

import os
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from app.lighting.change import Change
from app.lighting.scene import Feed
from app.service.requests import Apply, ChangeSettings
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.look.thumbnail import WIDTH
from app.ui.widgets.basic import button, checkbox, column
from app.ui.widgets.plain_text import tooltip

PICTURES = "Pictures (*.jpg *.jpeg *.png *.webp *.avif *.jxl *.svg *.heic);;All files (*)"


class Pictures(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._follow = checkbox("Follow wallpaper", self._set_following)
        self._mend = button("Not working · Fix…", self._choose_wallpaper, "link")
        self._mend.setAccessibleName("Not working: choose the wallpaper")
        self.setMinimumWidth(WIDTH)
        self.setLayout(column(self._follow, self._mend, spacing=0))

    def draw(self, now: Snapshot) -> None:
        allowed, wallpaper = now.settings.wallpaper.follow, now.wallpaper
        following = allowed and now.report.shown.follows is Feed.WALLPAPER
        self._follow.setChecked(following)
        self._mend.setVisible(bool(wallpaper.problem) and (following or now.report.revision is None))
        self._mend.setAccessibleDescription(wallpaper.problem)
        self.setToolTip(wallpaper.detail and tooltip(wallpaper.detail))

    def use_picture(self, path: str) -> None:
        request = Apply(Change(zones=self._actions.selection.names), image=os.fsencode(path))
        self._actions.run(self._actions.service.ask(request), "picture")

    def choose_picture(self) -> None:
        self._pick_file("Take the palette from a picture", self.use_picture)

    def _choose_wallpaper(self) -> None:
        self._pick_file("Follow this picture", lambda path: self._actions.set("wallpaper", path=path))

    def _pick_file(self, title: str, chosen: Callable[[str], None]) -> None:
        dialog = QFileDialog(self, title, filter=PICTURES)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(chosen)
        dialog.open()

    def _set_following(self, follow: bool) -> None:
        service, report = self._actions.service, self._actions.now.report

        async def begin() -> None:
            await service.ask(ChangeSettings("wallpaper", {"follow": True}))
            await service.ask(Apply(wallpaper=True))

        if follow:
            self._actions.run(begin(), "picture")
        else:
            self._actions.change(Change.to_stop_following(report.shown, report.scene))
