"""SVG through Qt, with no display and no application object."""

import gzip
import zlib
from base64 import b64encode
from pathlib import Path
from typing import BinaryIO
from urllib.parse import unquote
from xml.etree import ElementTree

from PIL import Image
from PySide6.QtCore import QByteArray, QLoggingCategory, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from app.desktop.pictures.picture import DAMAGED, NOT_AN_IMAGE, SAMPLE_SIDE, Unreadable, fitted, readable_name

MOST_XML = 64 << 20
XLINK = "http://www.w3.org/1999/xlink"
LETTERING = {"text", "textArea", "tspan", "font"}

ElementTree.register_namespace("xlink", XLINK)  # Qt knows links by this prefix
QLoggingCategory.setFilterRules("qt.svg*=false")  # a line on stderr for each feature that Qt skips


def draw_svg(file: BinaryIO) -> Image.Image:
    root = _parse(file)
    _prepare(root, Path(file.name).resolve().parent)
    try:
        renderer = QSvgRenderer(QByteArray(ElementTree.tostring(root)))
    except RecursionError:
        raise Unreadable("its elements are nested too deeply") from None
    size = renderer.defaultSize()
    if not renderer.isValid() or size.isEmpty():
        raise Unreadable("it is an SVG with nothing that can be drawn")
    width, height = fitted(size.width(), size.height(), SAMPLE_SIDE)
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter)
    pixels = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", (width, height), bytes(pixels.constBits()))


def _parse(file: BinaryIO) -> ElementTree.Element:
    packed = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    xml = b""
    try:
        xml = (gzip.GzipFile(fileobj=file) if packed else file).read(MOST_XML + 1)
        if len(xml) > MOST_XML:
            raise Unreadable(f"it is past the limit of {MOST_XML >> 20} MiB for an SVG")
        root = ElementTree.fromstring(xml)
    except (ElementTree.ParseError, ValueError, LookupError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise Unreadable(DAMAGED if not xml or b"<svg" in xml else NOT_AN_IMAGE) from error
    if root.tag.rpartition("}")[2] != "svg":
        raise Unreadable(NOT_AN_IMAGE)
    return root


def _prepare(root: ElementTree.Element, folder: Path) -> None:
    for element in list(root.iter()):
        element.tag = element.tag.removeprefix("{http://www.w3.org/2000/svg}")
        if element.tag in LETTERING:
            # Qt aborts the process if it needs a font and has no application.
            element.clear()
            element.tag = "g"
        elif element.tag == "image":
            link = element.attrib.pop("href", "") or element.get(f"{{{XLINK}}}href", "")
            if not link.startswith("data:"):
                # Qt would look in the current folder.
                link = _link_to(folder / unquote(link.removeprefix("file://"), errors="surrogateescape"))
            element.set(f"{{{XLINK}}}href", link)


def _link_to(path: Path) -> str:
    if not path.is_file():
        return ""
    if readable_name(path) == str(path):
        return str(path)
    # XML cannot hold a name that is not valid text, so the picture itself goes in.
    if path.stat().st_size > MOST_XML:
        raise Unreadable(f"a picture that it links to is past the limit of {MOST_XML >> 20} MiB")
    return "data:image;base64," + b64encode(path.read_bytes()).decode()
