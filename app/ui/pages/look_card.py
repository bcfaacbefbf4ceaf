"""The scene's controls: picture, palette, sliders and power."""

import os
from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QAbstractButton, QFileDialog, QPushButton, QWidget

from app.lighting.change import Change
from app.lighting.choice import own_colours
from app.lighting.levels import Level
from app.service.requests import Apply, ChangeSettings, Preview, Undo
from app.service.snapshot import Snapshot
from app.ui.actions import Actions
from app.ui.widgets.basic import STRETCH, button, card, checkbox, column, label, named, row, set_role, slider
from app.ui.widgets.scene_menu import SceneMenu, gradient
from app.ui.widgets.swatches import Swatches
from app.ui.widgets.theme import theme

KEY_PAUSE_MS = 350


class LookCard(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions, self._service = actions, actions.service
        self.thumbnail = named(_Thumbnail(), "Choose a picture")
        self.thumbnail.clicked.connect(self._choose_picture)
        self.swatches = Swatches()
        self.swatches.edited.connect(lambda colours: actions.change(Change(colours=tuple(colours))))
        scenes = QPushButton("Scenes")
        scenes.setProperty("role", "menu")
        scenes.setMenu(SceneMenu(actions, scenes))
        self.undo = button("Undo", lambda: actions.send(Undo()))
        self.power = button("Lights off", actions.switch_power)
        self.follow = checkbox("Follow wallpaper", self._set_following)
        self.source = label(role="muted", wrap=True)
        self.levels = {level: _Slider(level, actions) for level in Level}
        self.name_wallpaper = button("Choose…", self._choose_wallpaper)
        following = row(self.follow, self.source, self.name_wallpaper, spacing=12)
        following.setStretch(1, 1)
        controls = column(
            row(self.swatches, STRETCH, scenes, self.undo, self.power),
            following,
            row(*self.levels.values(), spacing=18),
            spacing=6,
        )
        self.setLayout(column(card(row(self.thumbnail, controls, spacing=16))))

    def draw(self, now: Snapshot) -> None:
        scene, wallpaper, declared = now.report.scene, now.wallpaper, now.report.revision is not None
        palette = wallpaper.picture.palette if wallpaper.picture and not declared else scene.palette
        thumbnails = {each.palette: each.thumbnail for each in (now.last_image, wallpaper.picture) if each}
        self.thumbnail.show_picture(thumbnails.get(palette, b""), palette)
        self.swatches.show_colours(palette)
        self.undo.setEnabled(declared)
        self.power.setText("Lights off" if scene.power else "Lights on")
        set_role(self.power, "" if scene.power else "primary")
        following = now.settings.wallpaper.follow
        self.follow.setChecked(following)
        self.source.setText(wallpaper.detail if following or not wallpaper.problem else "")
        self.name_wallpaper.setVisible(following and bool(wallpaper.problem))
        has_colours = bool(scene.palette) or any(own_colours(choice.shows) for choice in scene.zones.values())
        for level, control in self.levels.items():
            control.show_value(round(scene.levels.of(level)))
            control.setEnabled(has_colours)

    def use_picture(self, path: str) -> None:
        self._actions.run(self._service.ask(Apply(image=os.fsencode(path))), "picture")

    def _choose_picture(self) -> None:
        self._pick_file("Take the palette from a picture", self.use_picture)

    def _choose_wallpaper(self) -> None:
        self._pick_file("Follow this picture", lambda path: self._actions.set("wallpaper", path=path))

    def _pick_file(self, title: str, chosen: Callable[[str], None]) -> None:
        pictures = "Pictures (*.jpg *.jpeg *.png *.webp *.avif *.jxl *.svg *.heic);;All files (*)"
        dialog = QFileDialog(self, title, filter=pictures)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.fileSelected.connect(chosen)
        dialog.open()

    def _set_following(self, follow: bool) -> None:
        async def switch() -> None:
            await self._service.ask(ChangeSettings("wallpaper", {"follow": follow}))
            if follow and self._actions.now.report.revision is not None:
                await self._service.ask(Apply(wallpaper=True))

        self._actions.run(switch())


class _Slider(QWidget):
    """Previews while it moves, and declares on release or when the keys come to rest."""

    def __init__(self, level: Level, actions: Actions) -> None:
        super().__init__()
        self._level, self._actions = level, actions
        self.slider = slider(level.capitalize(), *level.span, role=level.value)
        self._value = label(role="muted")
        self._rest = QTimer(self, singleShot=True, interval=KEY_PAUSE_MS)
        self._rest.timeout.connect(self._declare)
        self.slider.valueChanged.connect(self._moved)
        self.slider.sliderReleased.connect(self._declare)
        self.setLayout(column(row(label(level.capitalize()), STRETCH, self._value), self.slider, spacing=0))

    def show_value(self, value: int) -> None:
        if not (self.slider.isSliderDown() or self._rest.isActive()):
            self.slider.blockSignals(True)
            self.slider.setValue(value)
            self.slider.blockSignals(False)
            self._show_number(value)

    def _show_number(self, value: int) -> None:
        self._value.setText(f"{value:+}" if self._level is Level.WARMTH and value else str(value))

    def _moved(self, value: int) -> None:
        self._show_number(value)
        self._actions.tell(Preview(Change.of_level(self._level, value)))
        if not self.slider.isSliderDown():
            self._rest.start()

    def _declare(self) -> None:
        self._rest.stop()
        value, service = self.slider.value(), self._actions.service

        async def declare() -> None:
            try:
                await service.ask(Apply(Change.of_level(self._level, value)))
            finally:
                if not (self.slider.isSliderDown() or self._rest.isActive()):
                    await service.ask(Preview(None))

        self._actions.run(declare())


class _Thumbnail(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[bytes, tuple[str, ...]] = (b"", ())
        self._picture = QPixmap()
        self.setFixedSize(168, 104)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setToolTip("Choose a picture, or drop one on the window")

    @property
    def has_picture(self) -> bool:
        return not self._picture.isNull()

    def show_picture(self, data: bytes, palette: tuple[str, ...]) -> None:
        if (data, palette) != self._shown:
            self._shown, self._picture = (data, palette), QPixmap()
            self._picture.loadFromData(data)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        area, outline = QRectF(self.rect()).adjusted(1, 1, -1, -1), QPainterPath()
        outline.addRoundedRect(area, 9, 9)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setClipPath(outline)
            painter.fillRect(area, gradient(self._shown[1] or (theme().raised,), area.width()))
            if self.has_picture:
                size = (
                    self._picture.size()
                    .toSizeF()
                    .scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatioByExpanding)
                )
                cover = QRectF(area.topLeft(), size)
                cover.moveCenter(area.center())
                painter.drawPixmap(cover, self._picture, QRectF(self._picture.rect()))
            caption = QRectF(area.left(), area.bottom() - 24, area.width(), 24)
            painter.fillRect(caption, QColor(0, 0, 0, 150))
            painter.setPen(Qt.GlobalColor.white)
            painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, "Choose a picture…")
            painter.setClipping(False)
            painter.strokePath(outline, QPen(QColor(theme().accent if self.hasFocus() else theme().card), 2))
