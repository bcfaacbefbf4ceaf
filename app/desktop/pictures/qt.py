"""The formats that Qt reads: SVG, and WebP, where it is quicker than Pillow. Neither needs a display."""

from typing import BinaryIO

from PIL import Image
from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter

from app.desktop.pictures.picture import DAMAGED, NOT_AN_IMAGE, SAMPLE_SIDE, Unreadable, check_size, fitted


def read_webp(file: BinaryIO) -> Image.Image:
    buffer = QBuffer()
    buffer.setData(file.read())
    reader = QImageReader(buffer, b"webp")
    QImageReader.setAllocationLimit(0)
    size = reader.size()
    check_size(size.width(), size.height())
    image = reader.read()
    if image.isNull():
        raise Unreadable(DAMAGED)
    small = QSize(*fitted(size.width(), size.height(), min(SAMPLE_SIDE, max(size.width(), size.height()))))
    return _to_pillow(image.scaled(small))


def draw_svg(file: BinaryIO) -> Image.Image:
    from PySide6.QtSvg import QSvgRenderer

    renderer = QSvgRenderer(QByteArray(file.read()))
    size = renderer.defaultSize()
    if not renderer.isValid() or size.isEmpty():
        raise Unreadable(NOT_AN_IMAGE)
    image = QImage(
        *fitted(size.width(), size.height(), SAMPLE_SIDE), QImage.Format.Format_ARGB32_Premultiplied
    )
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter)
    return _to_pillow(image)


def _to_pillow(image: QImage) -> Image.Image:
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    result = Image.frombytes("RGBA", (image.width(), image.height()), bytes(image.constBits()))
    result.info["icc_profile"] = bytes(image.colorSpace().iccProfile().data())
    return result
