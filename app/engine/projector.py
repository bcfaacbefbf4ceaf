"""Sends one device the frames of its motion, for as long as nobody else writes to it."""

from msgspec.structs import replace

from app.engine.channel import Channel
from app.engine.debt import Debt
from app.lighting.device import Device
from app.lighting.echo import Echo
from app.lighting.plan import SetColours, Write, frame_writes, plan
from app.lighting.reel import Reel
from app.lighting.target import Target

MOST_UNANSWERED = 12  # frames skipped for one write, which the server may have stranded


class Projector:
    def __init__(self, channel: Channel, debt: Debt) -> None:
        self._channel, self._debt = channel, debt
        self._judged: tuple[Target, bool] | None = None
        self._heard: tuple[Device, Device] | None = None  # a readback, and that with the pushed colours
        self._skipped = 0
        self._doubted: Reel | None = None
        self._last_sent: list[Write] = []

    @property
    def in_step(self) -> bool:
        """Whether it moves, and the last read found it as it should be. Otherwise motion gives way."""
        if not self._channel.may_move or not (target := self._channel.target()).movements:
            return False
        if not self._judged or self._judged[0] is not target:
            self._judged = target, not plan(self._channel.device, target)
        return self._judged[1]

    def doubts_the_server(self) -> bool:
        """Whether a frame came back as from a server that rounds. One write tells, so it is true once."""
        channel = self._channel
        if channel.link.pushes or self.in_step or not channel.reel or channel.reel is self._doubted:
            return False
        target = channel.target()
        if plan(channel.device, replace(target, traits=replace(target.traits, echo=Echo.ROUNDED))):
            return False
        self._doubted = channel.reel
        return True

    def accounts_for_the_push(self) -> bool:
        """The server announces our own frames too, and those need no read."""
        channel = self._channel
        colours = channel.link.recoloured(channel.device)
        was_right = self._judged and self._judged[1]  # or a frame that landed late may have ended the drift
        if not (colours and channel.reel and was_right):
            return False
        if self._last_sent == [SetColours(colours)]:
            return True
        self._heard = channel.device, replace(channel.device, colours=colours)
        return channel.reel.explains(self._heard[1])

    def send(self, step: int) -> None:
        """A device that is still busy with the last frame misses this one, so nothing queues."""
        channel, link, reel = self._channel, self._channel.link, self._channel.reel
        if not reel:
            return
        behind = not (link.pushes or reel.has_reached(channel.device))
        if (behind or link.owes_acknowledgement(channel.device.handle)) and self._skipped < MOST_UNANSWERED:
            self._skipped += 1
            return
        if not behind:  # or the frames go on without it, until that is drift
            self._skipped = 0
        if frames := reel.advance(step):
            # Zones that are left alone get the colours that they were last known to have.
            latest = self._heard[1] if self._heard and self._heard[0] is channel.device else channel.believed
            self._last_sent = frame_writes(latest, frames, reel.still.movements, reel.still.traits)
            channel.note_writes(self._last_sent)
            channel.reconciler.send_passing(self._last_sent)
            self._debt.repeats = []
