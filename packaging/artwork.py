"""Draws the Windows icon and the installer's side picture from the SVG, into build/."""

from PIL import Image, ImageQt
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from app.bundled import resource

ICON_SIDES = (256, 64, 48, 32, 24, 20, 16)


def icon(side: int) -> Image.Image:
    reader = QImageReader(str(resource("icons/holdlight.svg")))
    reader.setScaledSize(QSize(side, side))
    return ImageQt.fromqimage(reader.read()).convert("RGBA")


largest, *others = map(icon, ICON_SIDES)
largest.save("build/holdlight.ico", sizes=[(side, side) for side in ICON_SIDES], append_images=others)

side_picture = Image.new("RGBA", (328, 628), "#1b1d27")  # twice its size on the page, for dense screens
side_picture.alpha_composite(icon(224), (52, 120))
side_picture.convert("RGB").save("build/installer.bmp")
