"""What one run must tell the next about each device, so that a single command knows what the app would."""

import zlib

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from app.colour.led import split_leds
from app.lighting.device import Device
from app.lighting.echo import Echo
from app.lighting.target import Target
from app.storage.journal import Journal

SLEEP_SECONDS = 1.0  # the two clocks that measure sleep are not read at the same instant


class Record(Struct, frozen=True, omit_defaults=True):
    echo: Echo = Echo.UNPROVEN
    constant: bytes = b""  # the colours that a constant readback is made of
    sent: int = 0  # the fingerprint of the last target, where readback cannot confirm it
    asleep: float | None = None  # seconds that the computer had slept by the last write


NO_RECORD = Record()


class Records:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._records = journal.recall("devices", dict[str, Record], {})
        self._unsaved = False

    def slept_since_write(self, asleep: float) -> list[str]:
        return [key for key, record in self._records.items() if _differs(record.asleep, asleep)]

    def echo(self, key: str) -> Echo:
        return self._of(key).echo

    def was_sent(self, key: str, target: Target) -> bool:
        return target.traits.echo.inexact and self._of(key).sent == _fingerprint(target)

    def note_echo(self, key: str, echo: Echo, device: Device) -> None:
        self._put(key, echo=echo, constant=_colours_in(device) if echo is Echo.CONSTANT else b"")

    def note_readback(self, key: str, device: Device) -> None:
        """A readback that was taken for constant may only have been slow."""
        record = self._of(key)
        if record.echo is Echo.CONSTANT and _colours_in(device) != record.constant:
            self.note_echo(key, Echo.UNPROVEN, device)

    def note_write(self, key: str, target: Target, asleep: float) -> None:
        if target.traits.echo.inexact:
            self._put(key, sent=_fingerprint(target))
        if (before := self._of(key).asleep) is None or _differs(before, asleep):
            self._put(key, asleep=asleep)

    def save(self) -> None:
        if self._unsaved:
            with self._journal.best_effort():
                self._journal.remember("devices", self._records)
                self._unsaved = False

    def _of(self, key: str) -> Record:
        return self._records.get(key, NO_RECORD)

    def _put(self, key: str, **changes: object) -> None:
        if (record := replace(self._of(key), **changes)) != self._of(key):
            self._records[key], self._unsaved = record, True


def _differs(before: float | None, now: float) -> bool:
    return before is not None and abs(now - before) > SLEEP_SECONDS


def _colours_in(device: Device) -> bytes:
    return b"".join(sorted(set(split_leds(device.colours))))


def _fingerprint(target: Target) -> int:
    return zlib.crc32(msgspec.msgpack.encode((target.mode, target.zones)))
