"""One listed device: its readback, its traits and its target."""

from collections.abc import Container, Sequence
from functools import cache

import msgspec
from msgspec.structs import replace

from app.bundled import resource
from app.engine import policy
from app.engine.backlog import IDLE, Backlog, Flag
from app.engine.context import Context
from app.hardware.link import Link
from app.hardware.reconciler import Reconciler
from app.lighting.device import Device
from app.lighting.echo import Echo
from app.lighting.plan import SetColours, SetMode, Write
from app.lighting.quirks import Quirk, quirks_of
from app.lighting.reel import Reel
from app.lighting.render import render
from app.lighting.styles import Motion
from app.lighting.target import Target
from app.lighting.traits import traits_of


@cache
def quirks_for(name: str, description: str = "") -> tuple[Quirk, ...]:
    return quirks_of(_all_quirks(), name, description)


@cache
def _all_quirks() -> list[Quirk]:
    return msgspec.toml.decode(resource("quirks.toml").read_bytes(), type=dict[str, list[Quirk]])["quirks"]


class Channel:
    def __init__(self, key: str, link: Link, device: Device, context: Context) -> None:
        self.key, self.link, self._context = key, link, context
        self.reconciler = Reconciler(link, device, context.patience)
        self.quirks = quirks_for(device.name, device.description)
        self._traits = cache(
            lambda marked, echo: traits_of(
                device, self.quirks, marked=marked, echo=echo, protocol=link.protocol
            )
        )
        driver = self._traits("", Echo.EXACT)
        self.takes_quick_frames = link.pushes and not driver.drops_quick_frames
        self._write_seconds = driver.write_seconds or policy.SLOWEST_WRITE_SECONDS
        self._rendered: tuple[tuple[object, ...], Target] | None = None
        self.reel: Reel | None = None  # while it moves, as of the last call to `target`
        context.records.note_readback(key, device)

    @property
    def device(self) -> Device:
        return self.reconciler.device

    @property
    def echo(self) -> Echo:
        """Only OpenRGB itself speaks protocol 6."""
        return Echo.EXACT if self.link.pushes else self._context.records.echo(self.key)

    @property
    def believed(self) -> Device:
        """The readback, or what was last sent where readback is a constant."""
        device = self.reconciler.device
        return self._context.records.as_last_sent(self.key, device) if self.echo is Echo.CONSTANT else device

    @property
    def backlog(self) -> Backlog:
        return IDLE if self.takes_quick_frames else self._context.records.backlog(self.key)

    def note_writes(self, writes: Sequence[Write], repeated: Container[Write] = ()) -> None:
        """Call before they are sent. It does no harm if those that are `repeated` get lost."""
        if self.takes_quick_frames:
            return
        backlog, now = self.backlog, self._context.clock.monotonic()

        def after(flag: Flag, kind: type[Write]) -> Flag:
            new = [write not in repeated for write in writes if isinstance(write, kind)]
            return flag.after_write(now, self._write_seconds, any(new)) if new else flag

        mode, colours = after(backlog.mode, SetMode), after(backlog.colours, SetColours)
        self._context.records.save_backlog(self.key, Backlog(mode, colours, self._write_seconds))

    def note_rival(self) -> None:
        """Another program's write keeps the device as busy as one of ours."""
        if not self.takes_quick_frames:
            backlog = replace(self.backlog, seconds=self._write_seconds)
            self._context.records.note_backlog(self.key, backlog.busy_from(self._context.clock.monotonic()))

    def write_off_the_unwanted(self) -> None:
        """A lost write stops mattering once the target has no place for it."""
        backlog = self.backlog
        if backlog.lost:
            target = self.target()
            mode = backlog.mode if target.mode else Flag(backlog.mode.busy_until)
            colours = backlog.colours if target.frames else Flag(backlog.colours.busy_until)
            self._context.records.save_backlog(self.key, replace(backlog, mode=mode, colours=colours))

    @property
    def may_move(self) -> bool:
        look = self._context.look
        return look.moves and look.scene.motion is not Motion.NONE

    async def read(self) -> Device:
        self._context.records.note_readback(self.key, await self.reconciler.read())
        return self.device

    def target(self, device: Device | None = None) -> Target:
        device = device or self.reconciler.device
        context, echo = self._context, self.echo
        inputs = (device.modes, device.active_mode, device.zones, context.stage, context.look, echo)
        if not self._rendered or self._rendered[0] != inputs:
            self._rendered = inputs, self._render(device, echo)
        return self.reel.target_for(device) if self.reel else self._rendered[1]

    def _render(self, device: Device, echo: Echo) -> Target:
        context = self._context
        traits = self._traits(context.facts(self.key).writes, echo)
        if (
            echo is not Echo.EXACT
            and set(device.colours) == {255}
            and not context.records.has_frame(self.key)
        ):
            traits = replace(traits, zone_writes=True)  # or zones that are left alone might be turned white
        still = render(device, key=self.key, stage=context.stage, traits=traits, look=context.look)
        if not still.movements:
            self.reel = None
        elif not self.reel or self.reel.still != still:
            self.reel = Reel(still, context.step, follows=self.reel)
        return still
