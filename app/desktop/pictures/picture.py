"""What a picture gives, and what a file must be before anything decodes it."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import msgspec

from app.errors import BadInput

MOST_PIXELS = 250_000_000
MOST_BYTES = 1 << 30
THUMBNAIL_SIDE = 256
SAMPLE_SIDE = 2 * THUMBNAIL_SIDE


class Picture(msgspec.Struct, frozen=True):
    palette: tuple[str, ...]  # one to four of "#rrggbb", the largest first
    shares: tuple[int, ...]  # whole percentages, one for each colour
    thumbnail: bytes  # a JPEG, at most THUMBNAIL_SIDE each way


class Unreadable(Exception):
    """Why a file gives no picture. `opened` adds the file's name."""


NOT_AN_IMAGE = "it is not an image (JPEG, PNG, WebP, AVIF, JPEG XL, SVG, HEIC, GIF, BMP or TIFF)"
DAMAGED = "it is truncated or damaged"
TOO_LARGE = f"it is past the limit of {MOST_PIXELS // 1_000_000} megapixels"


def readable_name(path: Path | str) -> str:
    """The name as valid text, fit for a message or a database. A byte that is not UTF-8 shows as \\xe9."""
    return os.fsencode(path).decode(errors="backslashreplace")


def refusal(path: Path, cause: str) -> BadInput:
    return BadInput(f"Cannot read {readable_name(path)}: {cause}.")


def check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise Unreadable(TOO_LARGE)


def fitted(width: float, height: float, side: int) -> tuple[int, int]:
    """The same shape, with its longer edge `side` long."""
    scale = side / max(width, height)
    return max(1, round(width * scale)), max(1, round(height * scale))


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        # Looked at first, because opening a FIFO would wait for a writer.
        _check_file(path.stat())
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise refusal(path, "there is no such file") from None
    except OSError as error:
        raise refusal(path, (error.strerror or str(error)).lower()) from error
    except Unreadable as error:
        raise refusal(path, str(error)) from error


def _check_file(status: os.stat_result) -> None:
    if stat.S_ISDIR(status.st_mode):
        raise Unreadable("it is a folder, not an image")
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("it is a pipe, socket or device, not a regular file")
    if not status.st_size:
        raise Unreadable("it is empty")
    if status.st_size > MOST_BYTES:
        raise Unreadable(f"it is past the limit of {MOST_BYTES >> 30} GiB")
