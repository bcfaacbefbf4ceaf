"""What each zone gives off, in the screen's colours."""

from functools import lru_cache

from msgspec import Struct

from app.colour.led import Calibration, as_seen
from app.lighting.refs import Ref
from app.lighting.report import Report, State, ZoneReport


class Light(Struct, frozen=True):
    colours: bytes = b""  # red, green and blue for each LED; empty where they are not known
    effect: str = ""
    flag: State | None = None  # a state that the owner should notice


def lights_of(report: Report) -> dict[Ref, Light]:
    """With no connection all is dark, which one caption says better than a badge on each."""
    return {zone.ref: light_of(zone) for zone in report.zones} if report.protocol else {}


def light_of(zone: ZoneReport) -> Light:
    flagged = zone.state in (State.DRIFTED, State.UNKNOWN) or zone.state.absent
    flag = zone.state if flagged else None
    if not zone.has_readback:
        return Light(flag=flag)
    # Readback holds no colours for an effect that chooses its own, only those from before it.
    known = not zone.reported_effect or zone.effect_takes_colours
    colours = on_screen(zone.reported, zone.layout.calibration) if known else b""
    return Light(colours, zone.reported_effect, flag)


def on_screen(frame: bytes, calibration: Calibration) -> bytes:
    """`as_seen` for a whole frame, by table, so that ten thousand LEDs cost next to nothing."""
    seen = bytearray(len(frame))
    for channel, table in enumerate(_tables(calibration)):
        seen[channel::3] = frame[calibration.order.index("RGB"[channel]) :: 3].translate(table)
    return bytes(seen)


@lru_cache(maxsize=64)
def _tables(calibration: Calibration) -> tuple[bytes, ...]:
    greys = b"".join(bytes.fromhex(as_seen(bytes([duty] * 3), calibration)[1:]) for duty in range(256))
    return tuple(greys[channel::3] for channel in range(3))
