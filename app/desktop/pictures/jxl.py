"""The size of a JPEG XL file, which its Pillow plugin tells only after decoding every pixel."""

from io import SEEK_CUR
from typing import BinaryIO

from app.desktop.pictures.picture import DAMAGED, Unreadable

RATIOS = ((1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))


def size_of(file: BinaryIO) -> tuple[int, int]:
    """Reads the SizeHeader of ISO/IEC 18181-1."""
    bits = int.from_bytes(_codestream_head(file)[2:], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    def length() -> int:
        return 8 * (take(5) + 1) if in_eighths else take((9, 13, 18, 30)[take(2)]) + 1

    in_eighths = take(1)
    height = length()
    if ratio := take(3):
        across, down = RATIOS[ratio - 1]
        return height * across // down, height
    return length(), height


def _codestream_head(file: BinaryIO) -> bytes:
    if (head := file.read(12)).startswith(b"\xff\x0a"):
        return head
    while len(box := file.read(8)) == 8:
        size, kind = int.from_bytes(box[:4]), box[4:]
        body = int.from_bytes(file.read(8)) - 16 if size == 1 else size - 8
        if kind == b"jxlc":
            return file.read(12)
        if kind == b"jxlp":
            return file.read(16)[4:]
        if not 0 <= body < 1 << 32:
            break
        file.seek(body, SEEK_CUR)
    raise Unreadable(DAMAGED)
