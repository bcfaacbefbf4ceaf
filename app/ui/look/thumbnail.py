"""The picture that the palette came from, or else its blend. It is the button that chooses another."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QAbstractButton

from app.ui.widgets.scene_menu import gradient
from app.ui.widgets.theme import theme

WIDTH = 146


class Thumbnail(QAbstractButton):
    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[bytes, tuple[str, ...]] = (b"", ())
        self._picture = QPixmap()
        self.setFixedSize(WIDTH, 80)
        self.setAccessibleName("Choose a picture")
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
        outline.addRoundedRect(area, 10, 10)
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
            caption = QRectF(area.left(), area.bottom() - 22, area.width(), 22)
            painter.fillRect(caption, QColor(0, 0, 0, 150))
            painter.setPen(Qt.GlobalColor.white)
            painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, "Choose a picture…")
            painter.setClipping(False)
            painter.strokePath(outline, QPen(QColor(theme().accent if self.hasFocus() else theme().card), 2))
