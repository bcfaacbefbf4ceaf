"""WebP through Qt, which decodes it in about half of Pillow's time."""

from typing import BinaryIO

from PIL import Image
from PySide6.QtCore import QBuffer, QByteArray
from PySide6.QtGui import QImageReader

from app.desktop.pictures.picture import DAMAGED, SAMPLE_SIDE, Unreadable, check_size, fitted
from app.desktop.pictures.qt import to_pillow

QImageReader.setAllocationLimit(0)  # check_size stands in for Qt's lower limit


def read_webp(file: BinaryIO) -> Image.Image:
    buffer = QBuffer()
    buffer.setData(file.read().ljust(64, b"\0"))  # Qt takes a plain colour's few bytes for a cut-off file
    reader = QImageReader(buffer, QByteArray(b"webp"))
    width, height = reader.size().width(), reader.size().height()
    check_size(width, height)
    image = reader.read()
    if image.isNull():
        raise Unreadable(DAMAGED)
    return to_pillow(image.scaled(*fitted(width, height, min(SAMPLE_SIDE, max(width, height)))))
