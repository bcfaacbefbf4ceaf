"""HDR and wide-gamut files from real encoders, and names that are not UTF-8, through the real command."""

import hashlib
import os
import struct
import subprocess
import sys

import msgspec
import pillow_heif
import pytest
from coloraide.everything import ColorAll as Color
from PIL import Image, PngImagePlugin

from app import __version__
from app.desktop.pictures import Picture, picture_of, read_picture
from app.errors import BadInput
from tests.support.product import holdlight
from tests.support.system import need

pillow_heif.register_heif_opener()

COLOURS = ("#ff0000", "#0080ff")
SPACES = {  # H.273's primaries and transfer, and libjxl's name for them
    "rec2100-pq": (9, 16, "RGB_D65_202_Rel_PeQ"),
    "rec2100-hlg": (9, 18, "RGB_D65_202_Rel_HLG"),
    "display-p3": (12, 13, "RGB_D65_DCI_Rel_SRG"),
}
linux = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a name is always valid text")


def stored_as(space, colours=COLOURS):
    first, second = (tuple(round(255 * max(0, c)) for c in Color(x).convert(space).coords()) for x in colours)
    image = Image.new("RGB", (192, 128), second)
    image.paste(first, (0, 0, 128, 128))
    return image


def save_png(image, path, **chunks):
    info = PngImagePlugin.PngInfo()
    for kind, body in chunks.items():
        info.add(kind.encode(), body)
    image.save(path, "PNG", pnginfo=info)


def encode(tool, *words):
    subprocess.run([need(tool), *map(str, words)], check=True, capture_output=True)


async def assert_palettes(*files, expected=COLOURS):
    result = await holdlight("palette", "--json", *files)
    assert (result.status, len(result.json)) == (0, len(files)), result
    for name, palette in result.json.items():
        errors = [Color(a).delta_e(b, method="ok") for a, b in zip(palette, expected, strict=True)]
        assert max(errors) < 0.02, (name, palette)


@pytest.mark.parametrize("space", SPACES)
async def test_every_format_gives_the_colours_that_a_viewer_shows(home, monkeypatch, space):
    monkeypatch.chdir(home)
    primaries, transfer, name = SPACES[space]
    image = stored_as(space)
    image.save("raw.png")
    image.save("raw.ppm")
    codes = ("--cicp", f"{primaries}/{transfer}/9", "--depth", 10, "--speed", 10)
    encode("avifenc", *codes, "raw.png", "out.avif")
    encode("avifenc", *codes, "--grid", "2x2", "raw.png", "out-grid.avif")
    encode("cjxl", "raw.ppm", "out.jxl", "-x", f"color_space={name}")
    encode("djxl", "out.jxl", "out-profile.png")
    encode("avifenc", "--speed", 10, "out-profile.png", "out-profile.avif")
    image.save(
        "out-stream.heic",
        color_primaries=primaries,
        transfer_characteristics=transfer,
        save_nclx_profile=False,
    )
    image.save("out.heic", color_primaries=primaries, transfer_characteristics=transfer)
    save_png(image, "out.png", cICP=bytes((primaries, transfer, 0, 1)))
    await assert_palettes(*home.glob("out*"))


async def test_a_highlight_keeps_its_hue(home):
    bright = [
        Color("srgb-linear", [5 * c for c in Color(x).convert("srgb-linear").coords()]) for x in COLOURS
    ]
    save_png(stored_as("rec2100-pq", bright), home / "bright", cICP=bytes((9, 16, 0, 1)))
    await assert_palettes(home / "bright")


async def test_png_chromaticity_and_gamma(home):
    bt2020 = struct.pack(">8I", 31270, 32900, 70800, 29200, 17000, 79700, 13100, 4600)
    save_png(stored_as("rec2020-linear"), home / "wide", cHRM=bt2020, gAMA=(100_000).to_bytes(4))
    save_png(stored_as("srgb"), home / "damaged", cHRM=bytes(32), gAMA=bytes(4))
    await assert_palettes(home / "wide", home / "damaged")


async def test_a_palette_cached_before_hdr_was_read_is_not_used(home):
    file = home / "hdr"
    save_png(stored_as("rec2100-pq"), file, cICP=bytes((9, 16, 0, 1)))
    old = hashlib.sha256(__version__.encode() + file.read_bytes()).hexdigest()
    (home / f"{old}.picture").write_bytes(msgspec.msgpack.encode(Picture(("#ffa271",), (100,), b"")))
    assert await picture_of(file, home) == read_picture(file)


@linux
async def test_a_name_need_not_be_utf_8(home):
    folder = home / os.fsdecode(b"caf\xe9")
    folder.mkdir()
    for kind in ("PNG", "WEBP", "AVIF", "HEIF"):
        stored_as("srgb").save(folder / os.fsdecode(b"\xff" + kind.encode()), kind)
    (folder / "linking.svg").write_text(
        '<svg viewBox="0 0 192 128"><image width="192" height="128" href="%FFPNG"/></svg>'
    )
    files = sorted(folder.iterdir())
    await assert_palettes(*files)
    assert list((await holdlight("palette", "--json", files[-1])).json) == [str(files[-1])]
    assert r"caf\xe9/\xffWEBP" in (await holdlight("palette", files[-1])).out
    for _ in ("decoded", "cached"):
        assert await picture_of(files[-1], home / "cache") == read_picture(files[-1])
    files[-1].write_text("no picture")
    with pytest.raises(BadInput, match=r"caf\\xe9.*not an image"):
        await picture_of(files[-1], home / "cache")
