"""The frames that a moving device was lately sent. Its readback is right if it equals one of them."""

from collections import deque

from msgspec.structs import replace

from app.colour.led import split_leds
from app.lighting.device import Device
from app.lighting.render import with_greys_limited
from app.lighting.target import Target

KEPT_FRAMES = 30
EASING_FRAMES = 20  # from the still picture into its motion
Frames = dict[int, bytes]  # by zone


class Reel:
    def __init__(self, still: Target, step: int, follows: "Reel | None") -> None:
        """It goes on from where the one that it follows was, or else starts on the still picture."""
        self.still = still
        self._eased: int = follows._eased if follows else 0
        self.cue(step)

    def cue(self, step: int) -> None:
        """Forgets what was sent, so that only this step's frame is right."""
        self._sent = deque([self._frames_at(step)], maxlen=KEPT_FRAMES)
        self._nearest: tuple[Device, Target] | None = None

    def advance(self, step: int) -> Frames | None:
        """The frames to send now, or None if they are as before."""
        self._eased += 1
        frames = self._frames_at(step)
        if frames == self._sent[-1]:
            return None
        self._sent.append(frames)
        return frames

    def has_reached(self, device: Device) -> bool:
        """Whether this readback has caught up with the last frame."""
        could_be, latest = self.still.traits.echo.could_be, self._sent[-1]
        return all(could_be(device.colours_of(device.zones[index]), latest[index]) for index in latest)

    def explains(self, device: Device) -> bool:
        """Whether each zone that Holdlight lights shows one of these frames."""
        for index in self.still.frames:
            shown = device.colours_of(device.zones[index])
            if not any(frames[index] == shown for frames in reversed(self._sent)):
                return False
        return True

    def target_for(self, device: Device) -> Target:
        """With the frames that this readback should be held against. That is settled once for each read."""
        if not self._nearest or self._nearest[0] is not device:
            zones = dict(self.still.zones)
            for index in self.still.movements:
                frame = self._nearest_frame(index, device.colours_of(device.zones[index]))
                zones[index] = replace(zones[index], colours=frame, still=self.still.frames[index])
            self._nearest = device, replace(self.still, zones=zones)
        return self._nearest[1]

    def _nearest_frame(self, index: int, shown: bytes) -> bytes:
        """Where none fits, the one with most LEDs right, and of those the latest."""
        candidates, echo = [frames[index] for frames in reversed(self._sent)], self.still.traits.echo
        if fitting := next((frame for frame in candidates if echo.could_be(shown, frame)), None):
            return fitting
        leds = split_leds(shown)
        return max(candidates, key=lambda frame: sum(map(bytes.__eq__, split_leds(frame), leds)))

    def _frames_at(self, step: int) -> Frames:
        moving = {index: movement.frame(step) for index, movement in self.still.movements.items()}
        if (share := self._eased / EASING_FRAMES) < 1:
            moving = {index: _between(self.still.frames[index], moving[index], share) for index in moving}
        if limit := self.still.traits.brightest_grey:
            moving = {index: with_greys_limited(frame, limit) for index, frame in moving.items()}
        return self.still.frames | moving


def _between(start: bytes, end: bytes, share: float) -> bytes:
    return bytes([round(one + (other - one) * share) for one, other in zip(start, end, strict=True)])
