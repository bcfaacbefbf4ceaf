"""The write policy: what each cause means for each kind of device, and when a write may go."""

from collections.abc import Collection, Sequence
from enum import Enum, IntEnum, StrEnum, auto
from functools import cache, reduce
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from app.engine.backlog import Backlog
from app.lighting.plan import Resend


class Cause(StrEnum):
    REQUEST = auto()  # the owner or the agent asks
    RESEND = auto()  # they ask for it all to be sent again
    RESUME = auto()  # anything may have happened during the pause
    TEST = auto()  # a test pattern
    TEST_OVER = auto()
    AUTOMATIC = auto()  # the wallpaper, night hours, an automatic restore, a new day's allowance
    START = auto()  # this process has not met the device yet
    WAKE = auto()
    WAKE_OVER = auto()  # USB devices have had their time to come back
    ARRIVAL = auto()  # a reconnect, or the device was absent
    RELISTED = auto()  # the server's list changed around it
    ABSENCE = auto()  # lock, sleep, or the screen goes off
    IDLE = auto()  # the owner may still be there, so the lights go slowly
    RETURN = auto()
    PREVIEW = auto()
    DOUBT = auto()  # a frame of motion came back nearly right: is it a rival, or a server that rounds?
    REPEAT = auto()  # of a final frame, which a device may have dropped
    REFRESH = auto()  # for a device that forgets


class Allowance(IntEnum):
    """Which of the day's flash writes a write may draw on."""

    SMALL = 0
    FULL = 1
    UNLIMITED = 2


class Order(Struct, frozen=True):
    """How to carry causes out. The default writes only what differs."""

    resend: Resend = Resend.NOTHING
    allowance: Allowance = Allowance.SMALL
    fades: bool = False
    slow_fade: bool = False
    paced: bool = False  # at the rate that the device's bus can bear
    background: bool = False  # one try, and none if another program has written
    mode_first: bool = False  # readback can say Direct while an effect runs on
    mode_change: Allowance | None = None  # by way of another mode, which wears flash

    def merged(self, other: "Order") -> "Order":
        if self.background != other.background:
            return other if self.background else self
        return Order(
            resend=max(self.resend, other.resend),
            allowance=max(self.allowance, other.allowance),
            fades=self.fades and other.fades,
            slow_fade=self.slow_fade and other.slow_fade,
            paced=self.paced and other.paced,
            background=self.background,
        )


class WhilePaused(Enum):
    WRITES = auto()
    OWED = auto()  # until the pause ends, or something else is written
    DROPPED = auto()


class Rule(NamedTuple):
    paused: WhilePaused
    free: Order
    wearing: Order | None  # None is never


COLOURS, EVERYTHING = Resend.COLOURS, Resend.MODE_AND_COLOURS
WRITES, OWED, DROPPED = WhilePaused.WRITES, WhilePaused.OWED, WhilePaused.DROPPED

# Our own darkness and our own patterns always end: they were rationed when they began.
RULES = {
    Cause.REQUEST: Rule(WRITES, free=Order(COLOURS, fades=True), wearing=Order(allowance=Allowance.FULL)),
    Cause.RESEND: Rule(WRITES, free=Order(EVERYTHING), wearing=Order(EVERYTHING, Allowance.FULL)),
    Cause.RESUME: Rule(WRITES, free=Order(EVERYTHING), wearing=Order(allowance=Allowance.FULL)),
    Cause.TEST: Rule(WRITES, free=Order(COLOURS), wearing=Order(allowance=Allowance.FULL)),
    Cause.TEST_OVER: Rule(WRITES, free=Order(COLOURS), wearing=Order(allowance=Allowance.UNLIMITED)),
    Cause.AUTOMATIC: Rule(DROPPED, free=Order(fades=True), wearing=Order()),
    Cause.START: Rule(OWED, free=Order(EVERYTHING), wearing=Order(EVERYTHING, Allowance.FULL)),
    Cause.WAKE: Rule(OWED, free=Order(EVERYTHING), wearing=None),
    Cause.WAKE_OVER: Rule(OWED, free=Order(EVERYTHING), wearing=Order(EVERYTHING, Allowance.FULL)),
    Cause.ARRIVAL: Rule(OWED, free=Order(EVERYTHING), wearing=Order(EVERYTHING)),
    Cause.RELISTED: Rule(OWED, free=Order(EVERYTHING), wearing=Order()),
    Cause.ABSENCE: Rule(DROPPED, free=Order(), wearing=Order()),
    Cause.IDLE: Rule(DROPPED, free=Order(fades=True, slow_fade=True), wearing=Order()),
    Cause.RETURN: Rule(WRITES, free=Order(), wearing=Order(allowance=Allowance.UNLIMITED)),
    Cause.PREVIEW: Rule(DROPPED, free=Order(paced=True), wearing=None),
    Cause.DOUBT: Rule(DROPPED, free=Order(), wearing=None),
    # During a pause only what the owner asked for is written, and its repeats come before the reply.
    Cause.REPEAT: Rule(WRITES, free=Order(COLOURS, background=True), wearing=None),
    Cause.REFRESH: Rule(DROPPED, free=Order(EVERYTHING, background=True), wearing=None),
}
ASKED = frozenset({Cause.REQUEST, Cause.RESEND, Cause.RESUME})
BACKGROUND = frozenset(cause for cause, rule in RULES.items() if rule.free.background)

AUTOMATIC_PER_DAY = 24
ALL_PER_DAY = 200
# USB devices come back seconds after the wake signal. Each wait follows the round before it.
WAKE_ROUNDS = ((0.0, Cause.WAKE), (3.0, Cause.WAKE), (7.0, Cause.WAKE_OVER))
ABSENCE_LASTS_SECONDS = 120
FADE_SECONDS = 0.3
SLOW_FADE_SECONDS = 1.0
MOTION_FRAMES_PER_SECOND = 26  # the least that looks smooth, with a little to spare
SLOWEST_WRITE_SECONDS = 4.0  # for a mode and its colours together, unless a quirk knows the driver
REPEAT_AFTER_SECONDS = (0.3, 0.9)
QUICK_REPEAT_AFTER_SECONDS = (0.01, 0.02)
FLASH_BURST = 2
FLASH_BURST_SECONDS = 1.5


class Standing(Struct, frozen=True):
    """What the policy needs to know of one device."""

    wears_flash: bool
    mode_sent: bool  # by this process, since the last wake, rescan or change by another program
    written: bool  # by this process
    slept: bool  # since its last write
    readback_tells: bool  # False where a match may mean nothing
    needs_mode_change: bool


def admitted(cause: Cause, paused: bool) -> bool:
    """Whether a cause that is stated now is kept at all."""
    return not paused or RULES[cause].paused is not DROPPED


def due(causes: Collection[Cause], paused: bool) -> bool:
    """Whether these causes call for a pass now."""
    return any(RULES[cause].paused is WRITES for cause in causes) if paused else bool(causes)


@cache
def order_for(causes: frozenset[Cause], device: Standing, paused: bool) -> Order | None:
    """The one order that meets all these causes."""
    rules = [RULES[cause] for cause in causes]
    orders = [order for rule in rules if (order := rule.wearing if device.wears_flash else rule.free)]
    if not orders:
        return None
    order = reduce(Order.merged, orders)
    if order.background:
        return order
    resend = order.resend
    if not device.readback_tells and causes != {Cause.RELISTED}:
        resend = max(resend, COLOURS)
    # A mode may be what holds the colours, so a wearing device that is owed anything is owed its mode.
    if device.slept or (resend and (device.wears_flash or not device.mode_sent)):
        resend = EVERYTHING
    return replace(
        order,
        resend=resend,
        fades=order.fades and device.mode_sent and not (paused or device.wears_flash or resend is EVERYTHING),
        mode_first=not (device.mode_sent or device.wears_flash),
        mode_change=_mode_change(causes, device)
        if device.needs_mode_change and resend is EVERYTHING
        else None,
    )


def _mode_change(causes: Collection[Cause], device: Standing) -> Allowance | None:
    if device.slept:
        return Allowance.UNLIMITED
    if Cause.RESEND in causes or Cause.WAKE_OVER in causes:
        return Allowance.FULL
    return None if device.written else Allowance.SMALL


def repeat_after(takes_quick_frames: bool, before_the_reply: bool) -> tuple[float, ...]:
    """Seconds from a final frame to each of its repeats."""
    return QUICK_REPEAT_AFTER_SECONDS if takes_quick_frames and before_the_reply else REPEAT_AFTER_SECONDS


def repeats_due(last_write: float, delays: Sequence[float], backlog: Backlog) -> list[float]:
    """When to repeat a final frame. The last repeat is one that cannot be lost."""
    if backlog.mode.resend_at:
        return [backlog.idle_at]  # the mode goes again, and an earlier repeat could block its colours
    moments = [last_write + delay for delay in delays]
    late = backlog.colours.resend_at
    return [*moments, late] if late and late > moments[-1] else moments


def driver_seconds(takes_quick_frames: bool) -> float:
    """The wait between two writes of one kind that must both reach the device."""
    return repeat_after(takes_quick_frames, before_the_reply=True)[0]


def not_before(
    order: Order, frames_per_second: int, last_write: float, flash_passes: Sequence[float]
) -> float:
    """When an order may start. `flash_passes` are the times of the latest, if this one wears flash too."""
    paced = last_write + 1 / frames_per_second if order.paced else 0
    burst = flash_passes[-FLASH_BURST] + FLASH_BURST_SECONDS if len(flash_passes) >= FLASH_BURST else 0
    return max(paced, burst)


def room(allowance: Allowance, writes_today: int, automatic_today: int) -> float:
    """How many more flash writes a device may have today."""
    if allowance is Allowance.UNLIMITED:
        return float("inf")
    left = ALL_PER_DAY - writes_today
    return min(left, AUTOMATIC_PER_DAY - automatic_today) if allowance is Allowance.SMALL else left
