"""Any supported file as a small opaque sRGB image. The content decides the format, never the name."""

import logging
import struct
import warnings
from io import BytesIO
from typing import BinaryIO

from PIL import Image, ImageOps

from app.desktop.pictures import jxl
from app.desktop.pictures.encoding import Encoding, to_srgb
from app.desktop.pictures.picture import (
    DAMAGED,
    NOT_AN_IMAGE,
    SAMPLE_SIDE,
    THUMBNAIL_SIDE,
    Unreadable,
    check_size,
    fitted,
)
from app.desktop.pictures.signals import encoding_of

Image.MAX_IMAGE_PIXELS = None  # check_size stands in for Pillow's lower limit
# Odd EXIF tags are common and do not touch the pixels.
warnings.filterwarnings("ignore", category=UserWarning, module="PIL.TiffImagePlugin")

# Only formats that wallpapers come in: some of Pillow's others run outside programs.
SIGNATURES = {
    "JPEG": (b"\xff\xd8\xff",),
    "PNG": (b"\x89PNG",),
    "GIF": (b"GIF87a", b"GIF89a"),
    "BMP": (b"BM",),
    "TIFF": (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"),
    "JXL": (b"\xff\x0a", b"\0\0\0\x0cJXL "),
}
HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx")

log = logging.getLogger(__name__)


def sample_of(file: BinaryIO) -> Image.Image:
    head = file.read(64)
    file.seek(0)
    kind = _format(head)
    if kind == "SVG":
        from app.desktop.pictures.svg import draw_svg

        return _opaque_srgb(draw_svg(file), encoding=None)
    if kind == "JXL":
        check_size(*jxl.size_of(file))
        file.seek(0)
    _load_plugin(kind)
    try:
        image = _read(file, kind)
        return _opaque_srgb(image, encoding_of(file, kind, image))
    except MemoryError:
        raise Unreadable("there is not enough memory to decode it") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error) as error:
        raise Unreadable(DAMAGED) from error


def _format(head: bytes) -> str:
    for kind, signatures in SIGNATURES.items():
        if head.startswith(signatures):
            return kind
    if head[:4] == b"RIFF" and head[8:12] == b"WEBP":
        return "WEBP"
    if head[4:8] == b"ftyp":
        if b"avif" in head or b"avis" in head:
            return "AVIF"
        if any(brand in head for brand in HEIC_BRANDS):
            return "HEIF"
    # XML, after any byte-order mark and white space, or gzip for .svgz
    if head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"<", b"\x1f\x8b")):
        return "SVG"
    raise Unreadable(NOT_AN_IMAGE)


def _load_plugin(kind: str) -> None:
    if kind == "JXL":
        import pillow_jxl  # noqa: F401
    elif kind == "AVIF":
        from PIL import AvifImagePlugin  # noqa: F401
    elif kind == "WEBP":
        from PIL import WebPImagePlugin  # noqa: F401
    elif kind == "HEIF":
        try:
            from pillow_heif import register_heif_opener
        except ImportError:
            raise Unreadable('HEIC needs an extra: install Holdlight again as ".[heic]"') from None
        register_heif_opener()


def _read(file: BinaryIO, kind: str) -> Image.Image:
    with Image.open(file, formats=[kind]) as image:
        check_size(*image.size)
        image.draft(None, fitted(*image.size, THUMBNAIL_SIDE - 16))  # 1920 px still decodes at an eighth
        image.load()
        # Picking pixels is far quicker than averaging them, and mixes no new colours.
        size = fitted(*image.size, min(SAMPLE_SIDE, max(image.size)))
        return _upright(image.resize(size, Image.Resampling.NEAREST))


def _upright(image: Image.Image) -> Image.Image:
    try:
        return ImageOps.exif_transpose(image)
    except (SyntaxError, ValueError, TypeError, struct.error) as error:
        log.info("Damaged EXIF leaves the thumbnail as it is stored: %s", error)
        return image


def _opaque_srgb(image: Image.Image, encoding: Encoding | None) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda value: value / 257).convert("L")
    elif image.mode == "F":
        image = image.point(lambda value: value * 255).convert("L")
    alpha = None
    if image.has_transparency_data:
        image = image.convert("RGBA")
        alpha = image.getchannel("A")
    if image.mode != "CMYK":
        image = image.convert("RGB")
    if encoding is not None:
        image = to_srgb(image.convert("RGB"), encoding)
    elif profile:
        image = _through_profile(image, profile)
    if alpha is None:
        return image.convert("RGB")
    backdrop = Image.new("RGB", image.size)
    backdrop.paste(image, mask=alpha)
    return backdrop


def _through_profile(image: Image.Image, profile: bytes) -> Image.Image:
    from PIL import ImageCms

    try:
        source = ImageCms.ImageCmsProfile(BytesIO(profile))
        if source.profile.xcolor_space.strip() != image.mode:
            return image  # a grey profile, which gives no hue
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), image.mode, "RGB").apply(image)
    except (OSError, ImageCms.PyCMSError) as error:
        log.info("A damaged colour profile is taken as sRGB, as viewers take it: %s", error)
        return image
