import gzip
import os
import random
import struct
import subprocess
import sys
import zlib
from io import BytesIO

import pillow_heif
import pillow_jxl  # noqa: F401
import pytest
from coloraide import Color
from PIL import Image, ImageCms, ImageDraw
from PySide6.QtGui import QColorSpace

from app.desktop.pictures import jxl, read_picture
from app.errors import BadInput

pillow_heif.register_heif_opener()

FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "JXL", "HEIF", "GIF", "BMP", "TIFF"]
SVG = """<svg xmlns="http://www.w3.org/2000/svg" xmlns:l="http://www.w3.org/1999/xlink" viewBox="0 0 16 9">
{}</svg>"""
ORANGE_SVG = SVG.format('<rect width="16" height="9" fill="#ff8000"/><text y="5">Café</text>')


@pytest.fixture
def file(tmp_path):
    return tmp_path / "wallpaper é"


def halves(size=(640, 360)):
    image = Image.new("RGB", size, "blue")
    image.paste("red", (0, 0, size[0] * 2 // 3 + 3, size[1]))
    return image


def noise(low, high, size=(320, 180)):
    values = random.Random(1).choices(range(low, high + 1), k=3 * size[0] * size[1])
    return Image.frombytes("RGB", size, bytes(values))


def assert_palette(file, *expected):
    palette = read_picture(file).palette
    assert len(palette) == len(expected), palette
    assert all(Color(a).delta_e(b, method="ok") < 0.03 for a, b in zip(palette, expected, strict=True)), (
        palette
    )


def assert_refused(file, cause):
    with pytest.raises(BadInput, match=cause) as caught:
        read_picture(file)
    assert str(file) in str(caught.value)


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_reads_without_an_extension(file, kind):
    halves().save(file, kind)
    assert_palette(file, "red", "blue")
    assert Image.open(BytesIO(read_picture(file).thumbnail)).width <= 256


@pytest.mark.parametrize("size", [(64, 64), (301, 200), (1000, 700), (1920, 1080)])
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_red_and_blue_gain_no_purple(file, size, kind):
    halves(size).save(file, kind)
    assert_palette(file, "red", "blue")


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
@pytest.mark.parametrize("levels", [(0, 8), (0, 24), (0, 40), (112, 144)])
def test_noise_is_neutral_and_does_not_hide_an_accent(file, kind, levels):
    image = noise(*levels)
    image.save(file, kind)
    assert read_picture(file).palette == ("#ffffff",)
    ImageDraw.Draw(image).rectangle((100, 100, 117, 115), "red")
    image.save(file, kind)
    accent, *others = read_picture(file).palette
    assert not others
    assert Color(accent).convert("oklch")["hue"] == pytest.approx(29, abs=6)


@pytest.mark.parametrize(
    ("mode", "kind"), [("P", "PNG"), ("RGBA", "PNG"), ("CMYK", "JPEG"), ("CMYK", "TIFF"), ("LAB", "TIFF")]
)
def test_colour_modes(file, mode, kind):
    halves().convert(mode).save(file, kind)
    assert_palette(file, "red", "blue")


@pytest.mark.parametrize(
    ("mode", "grey", "kind"),
    [
        ("L", 128, "JPEG"),
        ("LA", (128, 255), "PNG"),
        ("I;16", 32896, "PNG"),
        ("I;16B", 32896, "TIFF"),
        ("I;16", 32896, "JXL"),
        ("F", 0.5, "TIFF"),
    ],
)
def test_grey_modes_are_neutral_and_keep_their_shade(file, mode, grey, kind):
    Image.new(mode, (600, 400), grey).save(file, kind)
    picture = read_picture(file)
    assert picture.palette == ("#ffffff",)
    assert Image.open(BytesIO(picture.thumbnail)).getpixel((5, 5)) == pytest.approx((128,) * 3, abs=3)


@pytest.mark.parametrize("size", [(1, 1), (5000, 1), (1, 5000)])
@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_odd_shapes(file, size, kind):
    Image.new("RGB", size, "red").save(file, kind)
    assert_palette(file, "red")


@pytest.mark.parametrize(("mode", "kind"), [("RGBA", "PNG"), ("P", "PNG"), ("RGBA", "WEBP"), ("RGBA", "JXL")])
def test_what_is_transparent_has_no_vote(file, mode, kind):
    image = Image.new("RGBA", (600, 400), (0, 255, 0, 0))
    image.paste((255, 0, 0, 255), (0, 0, 100, 400))
    image.convert(mode).save(file, kind)
    assert_palette(file, "red")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF"])
def test_an_icc_profile_is_applied(file, kind):
    profile = QColorSpace(QColorSpace.NamedColorSpace.DisplayP3).iccProfile().data()
    stored = tuple(round(255 * value) for value in Color("#00ff80").convert("display-p3").coords())
    Image.new("RGB", (64, 64), stored).save(file, kind, icc_profile=profile)
    assert_palette(file, "#00ff80")


@pytest.mark.parametrize(
    "extra",
    [
        {"icc_profile": b"nonsense"},
        {"icc_profile": ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes()},
        {"exif": b"Exif\0\0nonsense"},
    ],
)
@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_damaged_metadata_does_not_cost_the_picture(file, kind, extra):
    halves().save(file, kind, **extra)
    assert_palette(file, "red", "blue")


def test_the_thumbnail_is_upright(file):
    exif = Image.Exif()
    exif[0x0112] = 6
    halves().save(file, "JPEG", exif=exif)
    thumbnail = Image.open(BytesIO(read_picture(file).thumbnail))
    assert thumbnail.height > thumbnail.width


@pytest.mark.parametrize(
    "content",
    [
        ORANGE_SVG.encode(),
        ORANGE_SVG.encode("utf-8-sig"),
        ORANGE_SVG.encode("utf-16"),
        gzip.compress(ORANGE_SVG.encode()),
    ],
    ids=["plain", "BOM", "UTF-16", "gzip"],
)
def test_svg_as_it_is_saved(file, content):
    file.write_bytes(content)
    assert_palette(file, "#ff8000")


def test_svg_finds_an_image_beside_it(file):
    Image.new("RGB", (16, 9), "lime").save(file.with_name("a photo.png"))
    file.write_text(SVG.format('<image width="16" height="9" l:href="a%20photo.png"/>'))
    assert_palette(file, "lime")


def test_svg_with_text_needs_no_application_and_importing_loads_no_decoder(file):
    file.write_text(ORANGE_SVG, "utf-8")
    script = """
import pathlib, sys
from app.desktop.pictures import read_picture
print({"PIL", "PySide6", "numpy"} & set(sys.modules), *read_picture(pathlib.Path(sys.argv[1])).palette)"""
    done = subprocess.run([sys.executable, "-c", script, file], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("set() #ff8000\n", "")


def test_what_is_not_a_file_is_refused(file):
    assert_refused(file, "no such file")
    assert_refused(file.parent, "folder")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no FIFOs")
def test_a_fifo_is_refused_without_waiting(file):
    os.mkfifo(file)
    assert_refused(file, "pipe")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"hello", "not an image"),
        (b"<html><p>404</html>", "not an image"),
        (b"<background/>", "not an image"),
        (b"\0\0\0\x18ftypmp42" + bytes(99), "not an image"),
        (gzip.compress(b"hello", mtime=0), "not an image"),
        (ORANGE_SVG.encode()[:-9], "truncated"),
    ],
)
def test_what_is_not_an_image_is_refused(file, content, cause):
    file.write_bytes(content)
    assert_refused(file, cause)


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("kept", [0.002, 0.5, 0.95])
def test_a_truncated_file_is_refused(file, kind, kept):
    noise(0, 255).save(file, kind)
    os.truncate(file, max(30, int(file.stat().st_size * kept)))
    assert_refused(file, "truncated")


def png_header(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + zlib.crc32(header).to_bytes(4) + b"\0\0\0\0IDAT"


def test_the_pixel_limit_is_checked_from_the_header(file):
    file.write_bytes(png_header(20_000, 12_501))
    assert_refused(file, "250 megapixels")
    # 20,000 px high in an 18-bit field, and square
    file.write_bytes(b"\xff\x0a" + (2 << 1 | 19_999 << 3 | 1 << 21).to_bytes(10, "little"))
    assert_refused(file, "250 megapixels")


def test_two_hundred_megapixels_are_read(file):
    Image.new("L", (20_000, 10_001), 90).save(file, "JPEG")
    assert read_picture(file).palette == ("#ffffff",)


def test_a_huge_file_is_refused_unread(file):
    file.touch()
    os.truncate(file, 2**30 + 1)
    assert_refused(file, "1 GiB")


@pytest.mark.parametrize("size", [(64, 64), (40, 24), (640, 360), (333, 777), (9000, 9)])
@pytest.mark.parametrize("boxed", [False, True])
def test_jpeg_xl_sizes(size, boxed):
    saved = BytesIO()
    Image.new("RGB", size).save(saved, "JXL", use_container=boxed, effort=1)
    saved.seek(0)
    assert jxl.size_of(saved) == size


def test_heic_without_the_extra_names_it(file, monkeypatch):
    halves().save(file, "HEIF")
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    assert_refused(file, r"extra.*\[heic\]")
