"""The colour codes inside a HEIC's video stream, for a file that was saved without a colour box."""

from io import BytesIO

SEQUENCE_PARAMETERS = 33


class Bits:
    def __init__(self, data: bytes) -> None:
        self._value = int.from_bytes(data)
        self._left = 8 * len(data)

    def take(self, count: int) -> int:
        if count > self._left:
            raise EOFError("the HEVC parameters end early")
        self._left -= count
        return (self._value >> self._left) % (1 << count)

    def number(self) -> int:
        """An Exp-Golomb code."""
        zeros = 0
        while not self.take(1):
            zeros += 1
        return (1 << zeros) - 1 + self.take(zeros)

    def skip_numbers(self, count: int) -> None:
        for _ in range(count):
            self.number()


def colour_codes(configuration: bytes) -> tuple[int, int] | None:
    """The primaries and transfer curve, from the body of an hvcC box."""
    arrays = BytesIO(configuration[23:])
    while head := arrays.read(3):
        for _ in range(int.from_bytes(head[1:])):
            unit = arrays.read(int.from_bytes(arrays.read(2)))
            if head[0] & 0x3F == SEQUENCE_PARAMETERS:
                bits = Bits(unit[2:].replace(b"\0\0\3", b"\0\0"))
                return _from_usability(bits) if _skip_to_usability(bits) else None
    return None


def _skip_to_usability(bits: Bits) -> bool:
    """Follows 7.3.2.2 of ITU-T H.265. False if there is none, or at what only moving video uses."""
    bits.take(4)  # the video parameters' id
    if bits.take(3):  # further layers
        return False
    bits.take(1 + 96)  # nesting; profile, tier and level
    bits.number()  # id
    if bits.number() == 3:  # 4:4:4
        bits.take(1)
    bits.skip_numbers(2)  # size
    if bits.take(1):  # cropping
        bits.skip_numbers(4)
    bits.skip_numbers(3)  # bit depths and picture order
    bits.take(1)
    bits.skip_numbers(3 + 6)  # buffering; block sizes
    if bits.take(1) and bits.take(1):  # scaling lists
        return False
    bits.take(2)
    if bits.take(1):  # PCM
        bits.take(8)
        bits.skip_numbers(2)
        bits.take(1)
    if bits.number() or bits.take(1):  # reference pictures
        return False
    bits.take(2)
    return bool(bits.take(1))


def _from_usability(bits: Bits) -> tuple[int, int] | None:
    if bits.take(1) and bits.take(8) == 255:  # an aspect ratio that is spelt out
        bits.take(32)
    if bits.take(1):  # overscan
        bits.take(1)
    if not bits.take(1):
        return None
    bits.take(4)  # video format and range
    return (bits.take(8), bits.take(8)) if bits.take(1) else None
