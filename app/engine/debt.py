"""What one device is owed. It is kept by the device's key, so it outlives a rescan or a reconnect."""

from collections import deque
from dataclasses import dataclass, field

from app.engine.policy import FLASH_BURST, Allowance, Cause
from app.lighting.plan import Resend


@dataclass
class Debt:
    waiting: set[Cause] = field(default_factory=set)
    running: set[Cause] = field(default_factory=set)
    resend: Resend = Resend.NOTHING  # still to send, even where readback matches
    allowance: Allowance = Allowance.SMALL  # of a pass that gave way to a newer one
    repeats: list[float] = field(default_factory=list)  # when each is due
    slept: bool = False  # since the last write
    mode_sent: bool = False
    written: bool = False
    uncounted: bool = False  # a flash write was not made, as it could not be counted
    last_write: float = -float("inf")
    flash_passes: deque[float] = field(default_factory=lambda: deque(maxlen=FLASH_BURST))

    def interrupt(self) -> None:
        """What was under way is owed again."""
        self.waiting |= self.running
        self.running = set()
