"""What a file says about its primaries and transfer curve, which Pillow does not act on."""

import logging
import struct
from collections.abc import Iterator
from io import SEEK_CUR, BytesIO
from typing import BinaryIO

from PIL import Image

from app.colour.space import decode
from app.desktop.pictures import hevc
from app.desktop.pictures.encoding import CURVES, SRGB, Encoding, from_codes, is_gamut, power_curve

MOST_METADATA = 16 << 20

log = logging.getLogger(__name__)


def encoding_of(file: BinaryIO, kind: str, image: Image.Image) -> Encoding | None:
    """None leaves it to the ICC profile, or else to sRGB."""
    file.seek(0)
    try:
        if kind == "PNG" and (codes := _png_codes(file)):
            return from_codes(*codes)
        if profile := image.info.get("icc_profile"):
            # A profile cannot describe HDR. It names the curve, and carries a stand-in for old viewers.
            codes = _profile_codes(profile)
            return from_codes(*codes) if codes and codes[1] in CURVES else None
        if kind in ("AVIF", "HEIF") and (codes := _heif_codes(file)):
            return from_codes(*codes)
    except (struct.error, IndexError, KeyError, EOFError) as error:
        log.info("Damaged colour information is taken as sRGB, as viewers take it: %r", error)
    return _png_chromaticity(image) if kind == "PNG" else None


def _png_codes(file: BinaryIO) -> tuple[int, int] | None:
    file.seek(8)
    while True:
        length, kind = struct.unpack(">I4s", file.read(8))
        if kind == b"cICP":
            return struct.unpack("BB", file.read(2))
        if kind == b"IDAT":
            return None
        file.seek(length + 4, SEEK_CUR)


def _png_chromaticity(image: Image.Image) -> Encoding | None:
    """The cHRM and gAMA chunks, which yield to every other signal."""
    if "srgb" in image.info or "icc_profile" in image.info:
        return None
    primaries = image.info.get("chromaticity", SRGB)
    gamma = 1 / (image.info.get("gamma") or 1 / 2.2)
    return Encoding(
        primaries if len(primaries) == len(SRGB) and is_gamut(primaries) else SRGB,
        decode if 1.9 < gamma < 2.3 else power_curve(gamma),  # encoders write these for sRGB and BT.709
    )


def _profile_codes(profile: bytes) -> tuple[int, int] | None:
    (count,) = struct.unpack_from(">I", profile, 128)
    for index in range(count):
        tag, offset = struct.unpack_from(">4sI", profile, 132 + 12 * index)
        if tag == b"cicp":
            return struct.unpack_from("BB", profile, offset + 8)
    return None


def _heif_codes(file: BinaryIO) -> tuple[int, int] | None:
    """For the main picture alone: a gain map or a thumbnail in the same file has codes of its own."""
    body = next((body for kind, body in _boxes(file) if kind == b"meta"), None)
    if body is None:
        return None
    meta = dict(_boxes(BytesIO(body[4:])))
    tables = dict(_boxes(BytesIO(meta[b"iprp"])))
    properties = list(_boxes(BytesIO(tables[b"ipco"])))
    associations = _associations(tables[b"ipma"])
    main = int.from_bytes(meta[b"pitm"][4:])
    for item in (main, *_tiles(meta.get(b"iref", b""), main)[:1]):
        own = [properties[number - 1] for number in associations.get(item, []) if number]
        for kind, body in own:
            if kind == b"colr" and body.startswith(b"nclx"):
                return struct.unpack_from(">HH", body, 4)
        if configuration := dict(own).get(b"hvcC"):
            return hevc.colour_codes(configuration)
    return None


def _boxes(file: BinaryIO) -> Iterator[tuple[bytes, bytes]]:
    """The kind and body of each box of ISO/IEC 14496-12. A large body is pixels, and is skipped."""
    while len(head := file.read(8)) == 8:
        size = int.from_bytes(head[:4])
        length = int.from_bytes(file.read(8)) - 16 if size == 1 else size - 8
        if not 0 <= length < 1 << 32:
            return
        if length > MOST_METADATA:
            file.seek(length, SEEK_CUR)
        else:
            yield head[4:], file.read(length)


def _associations(ipma: bytes) -> dict[int, list[int]]:
    """Each item's properties, numbered from 1."""
    id_bytes = 4 if ipma[0] else 2
    number_bytes, mask = (2, 0x7FFF) if ipma[3] & 1 else (1, 0x7F)
    entries = BytesIO(ipma[8:])
    found = {}
    while item := entries.read(id_bytes):
        count = entries.read(1)[0]
        found[int.from_bytes(item)] = [
            int.from_bytes(entries.read(number_bytes)) & mask for _ in range(count)
        ]
    return found


def _tiles(iref: bytes, item: int) -> list[int]:
    """The items that a grid is made of."""
    width = 4 if iref[:1] == b"\1" else 2
    for kind, body in _boxes(BytesIO(iref[4:])):
        if kind == b"dimg" and int.from_bytes(body[:width]) == item:
            return [int.from_bytes(body[at : at + width]) for at in range(width + 2, len(body), width)]
    return []
