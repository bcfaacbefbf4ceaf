"""The way from Qt's decoders to Pillow."""

from PIL import Image
from PySide6.QtGui import QImage


def to_pillow(image: QImage) -> Image.Image:
    mode, layout = ("RGBA", "RGBA") if image.hasAlphaChannel() else ("RGB", "RGBX")
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    result = Image.frombytes(mode, (image.width(), image.height()), bytes(image.constBits()), "raw", layout)
    result.info["icc_profile"] = bytes(image.colorSpace().iccProfile().data())
    return result
