"""What one run must tell the next about each device, so that a single command knows what the app would."""

import zlib

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from app.colour.led import split_leds
from app.engine.backlog import IDLE, Backlog
from app.engine.clock import Clock
from app.lighting.device import Device
from app.lighting.echo import Echo
from app.lighting.target import Target
from app.storage.journal import Journal

BOOT_SECONDS = 60  # the grain in which one start of the computer is told from another
SLEEP_SECONDS = 1.0  # the two clocks that measure sleep are not read at the same instant


class Record(Struct, frozen=True, omit_defaults=True):
    echo: Echo = Echo.UNPROVEN
    constant: bytes = b""  # the colours that a constant readback is made of
    frame: bytes = b""  # the last that was sent to a device with such a readback
    sent: int = 0  # the fingerprint of the last target, where readback may not tell
    asleep: float | None = None  # seconds that the computer had slept by the last write
    backlog: Backlog = IDLE


NO_RECORD = Record()


class Records:
    def __init__(self, journal: Journal, clock: Clock) -> None:
        self._journal, self._clock = journal, clock
        uptime = clock.monotonic() + clock.seconds_asleep()
        self._boot = round((clock.now().timestamp() - uptime) / BOOT_SECONDS)
        self._records = {
            key: replace(record, backlog=record.backlog.inherited(clock.monotonic()))
            for key, record in journal.recall("devices", dict[str, Record], {}).items()
        }
        self._unsaved = False

    def slept_since_write(self) -> list[str]:
        asleep = self._clock.seconds_asleep()
        return [key for key, record in self._records.items() if _differs(record.asleep, asleep)]

    def echo(self, key: str) -> Echo:
        return self._of(key).echo

    def was_sent(self, key: str, target: Target) -> bool:
        """Since the computer started. It is kept only for devices whose readback may not tell."""
        return _needs_record(target) and self._of(key).sent == self._fingerprint(target)

    def as_last_sent(self, key: str, device: Device) -> Device:
        """In place of a constant readback, which must not end up on the zones that are left alone."""
        frame = self._of(key).frame
        return replace(
            device, colours=frame if len(frame) == len(device.colours) else bytes(len(device.colours))
        )

    def has_frame(self, key: str) -> bool:
        return bool(self._of(key).frame)

    def note_frame(self, key: str, frame: bytes) -> None:
        self._put(key, frame=frame)

    def note_echo(self, key: str, echo: Echo, device: Device) -> None:
        self._put(key, echo=echo, constant=_colours_in(device) if echo is Echo.CONSTANT else b"")

    def note_readback(self, key: str, device: Device) -> None:
        """A readback that was taken for constant may only have been slow."""
        record = self._of(key)
        if record.echo is Echo.CONSTANT and _colours_in(device) != record.constant:
            self.note_echo(key, Echo.UNPROVEN, device)

    def note_write(self, key: str, target: Target) -> None:
        record, asleep = self._of(key), self._clock.seconds_asleep()
        sent = self._fingerprint(target) if _needs_record(target) else 0
        if sent != record.sent or record.asleep is None or _differs(record.asleep, asleep):
            self._put(key, sent=sent, asleep=asleep)

    def backlog(self, key: str) -> Backlog:
        return self._of(key).backlog

    def note_backlog(self, key: str, backlog: Backlog) -> None:
        self._records[key] = replace(self._of(key), backlog=backlog)

    def save_backlog(self, key: str, backlog: Backlog) -> None:
        """At once, as the process may be killed. A run of frames is saved only as it begins and ends."""
        known = self.backlog(key)
        self.note_backlog(key, backlog)
        if backlog != known and not (backlog.lost and backlog.lost is known.lost):
            self._unsaved = True
            self.save()

    def save(self) -> None:
        if self._unsaved:
            with self._journal.best_effort():
                self._journal.remember("devices", self._records)
                self._unsaved = False

    def _fingerprint(self, target: Target) -> int:
        return zlib.crc32(msgspec.msgpack.encode((self._boot, target.mode, target.zones)))

    def _of(self, key: str) -> Record:
        return self._records.get(key, NO_RECORD)

    def _put(self, key: str, **changes: object) -> None:
        if (record := replace(self._of(key), **changes)) != self._of(key):
            self._records[key], self._unsaved = record, True


def _differs(before: float | None, now: float) -> bool:
    return before is not None and abs(now - before) > SLEEP_SECONDS


def _colours_in(device: Device) -> bytes:
    return b"".join(sorted(set(split_leds(device.colours))))


def _needs_record(target: Target) -> bool:
    return target.wears_flash or target.traits.echo is not Echo.EXACT
