"""What a device may still be busy with, on a server that loses writes meanwhile.

Before 1.0, OpenRGB has one flag for a device's mode and one for its colours. A write raises its flag, and
the device's thread lowers it only when the driver is done. So colours may follow a mode at once, but a write
that arrives during another of its own kind is remembered and never sent. No reply shows the flags.
"""

from msgspec import Struct

from app.lighting.plan import Resend


class Flag(Struct, frozen=True, omit_defaults=True):
    busy_until: float = 0
    resend_at: float | None = None  # a write may have been lost, and the same again from then on cannot be

    def after_write(self, now: float, seconds: float, is_new: bool) -> "Flag":
        """A write that is not new can do no harm by getting lost."""
        sure_from = self.busy_until if is_new else self.resend_at
        return Flag(now + seconds, sure_from if sure_from and now < sure_from else None)


class Backlog(Struct, frozen=True, omit_defaults=True):
    mode: Flag = Flag()
    colours: Flag = Flag()
    seconds: float = 0  # the longest that the device takes

    @property
    def idle_at(self) -> float:
        return max(self.mode.busy_until, self.colours.busy_until)

    @property
    def lost(self) -> Resend:
        """What may not have reached the device, whatever readback says."""
        if self.mode.resend_at:
            return Resend.MODE_AND_COLOURS
        return Resend.COLOURS if self.colours.resend_at else Resend.NOTHING

    def busy_from(self, now: float) -> "Backlog":
        """After writes of which we know only that they are over."""
        until = now + self.seconds
        mode, colours = (Flag(until, flag.resend_at and until) for flag in (self.mode, self.colours))
        return Backlog(mode, colours, self.seconds)

    def inherited(self, now: float) -> "Backlog":
        """As saved by an earlier process, which saves no times while something may be lost."""
        if self.lost:
            return self.busy_from(now)
        from_another_boot = self.idle_at > now + self.seconds
        return IDLE if from_another_boot else self


IDLE = Backlog()
