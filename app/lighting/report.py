"""The report: target beside readback, per zone. It is the only result that leaves the service."""

from collections import Counter
from collections.abc import Collection
from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from app.colour.led import Calibration
from app.lighting.identity import Question
from app.lighting.named_scenes import Active
from app.lighting.overlays import Overlays
from app.lighting.pieces import Piece, points_in
from app.lighting.places import Matrix, Point
from app.lighting.refs import Ref
from app.lighting.rig import NO_FACTS, ZoneFacts
from app.lighting.scene import Scene
from app.lighting.sizes import Sizes


class State(StrEnum):
    """Worst first."""

    DRIFTED = "drifted"
    MISSING = "missing"
    UNKNOWN = "unknown"
    APPLYING = "applying"
    DEFERRED = "deferred"
    EMPTY = "empty"
    NEEDS_SETUP = "needs_setup"  # the rig, when a zone is empty
    AWAY = "away"
    IN_SYNC = "in_sync"
    UNMANAGED = "unmanaged"

    @property
    def counts_against(self) -> bool:
        return self not in (State.IN_SYNC, State.AWAY, State.UNMANAGED)

    @property
    def absent(self) -> bool:
        return self in (State.MISSING, State.AWAY)

    @property
    def word(self) -> str:
        return self.replace("_", " ").replace("setup", "set-up").capitalize()

    @property
    def glyph(self) -> str:
        return GLYPHS[self]


GLYPHS = dict(zip(State, "▲✖?◌◷○○◇✔–", strict=True))


class Why(StrEnum):
    """What lies behind a zone that is drifted or unknown although OpenRGB describes it."""

    RIVAL = "rival"  # another program changed it
    REFUSED = "refused"  # our own write did not hold
    CONFLICT = "conflict"  # the device cannot show what the owner chose
    SLEPT = "slept"  # the hardware may have forgotten what the server remembers
    UNCONFIRMABLE = "unconfirmable"  # readback is constant or rounded, or the driver is known to lose colours


class Layout(Struct, frozen=True):
    """What is known about a zone that does not change with its colours."""

    ref: Ref
    device: str  # OpenRGB's names
    zone: str
    device_label: str  # the owner's names, where there are any
    label: str
    title: str  # stands alone, without its device beside it
    kind: str
    facts: ZoneFacts = NO_FACTS
    calibration: Calibration = Calibration()
    size: int = 0
    sizes: Sizes = Sizes()
    matrix: Matrix = ()
    effects: tuple[str, ...] = ()
    ignored: bool = False
    warning: str = ""
    pieces: tuple[Piece, ...] = ()
    keys: tuple[str, ...] = ()  # each LED's name, on a keyboard

    @property
    def id(self) -> str:
        return self.ref.id

    @property
    def points(self) -> tuple[Point, ...]:
        """Where each LED of its frame is."""
        return points_in(self.pieces, self.matrix)

    @property
    def confirmed(self) -> bool:
        """Whether the owner has seen what this zone lights."""
        return "name" in self.facts.confirmed

    @property
    def unchecked(self) -> bool:
        return not (self.confirmed or self.ignored)


class ZoneReport(Struct, frozen=True):
    layout: Layout
    state: State
    reason: str = ""
    target: bytes = b""
    reported: bytes = b""
    target_effect: str = ""
    reported_effect: str = ""
    effect_takes_colours: bool = False  # so `reported` is what the reported effect shows
    wears_flash: bool = False
    theirs: bool = False
    why: Why | None = None
    still: bytes = b""  # while it moves, the picture that it moves about

    @property
    def id(self) -> str:
        return self.layout.ref.id

    @property
    def ref(self) -> Ref:
        return self.layout.ref

    @property
    def has_readback(self) -> bool:
        return not self.state.absent and (self.state is not State.UNKNOWN or self.why is not None)

    @property
    def may_be_lit(self) -> bool:
        if self.state.absent or self.state is State.APPLYING:
            return False
        doubtful = self.state in (State.EMPTY, State.UNKNOWN)
        runs_an_effect = bool(self.reported) and self.reported_effect.casefold() not in ("", "off")
        return doubtful or runs_an_effect or (any(self.reported) and not self.reported_effect)

    def held_still(self) -> "ZoneReport":
        if not self.still:
            return self
        return replace(
            self, target=self.still, reported=self.still if self.reported == self.target else self.reported
        )


class Report(Struct, frozen=True):
    scene: Scene = Scene()  # the owner's, whatever lies over it
    active: Active | None = None  # the named scene that is shown
    revision: int | None = None  # None until something is declared
    zones: tuple[ZoneReport, ...] = ()
    server: str = ""
    protocol: int | None = None  # None without a connection
    problem: str = ""  # why there is no connection
    remedy: str = ""  # for that
    waiting: bool = False  # OpenRGB may still be finding devices
    last_read: float | None = None  # when the connection was lost
    paused: bool = False
    demo: bool = False
    overlays: Overlays = Overlays()
    questions: tuple[Question, ...] = ()
    notes: tuple[str, ...] = ()  # problems with Holdlight's own files
    unreadable: int = 0  # devices that OpenRGB lists but that cannot be decoded
    by_name: bool = False  # narrowed to zones that were asked for

    @property
    def shown(self) -> Scene:
        """The scene as any rule and night hours make it."""
        return self.overlays.over(self.scene)

    def only(self, ids: Collection[str]) -> "Report":
        return replace(self, zones=tuple(zone for zone in self.zones if zone.id in ids), by_name=True)

    def in_state(self, *states: State) -> list[ZoneReport]:
        return [zone for zone in self.zones if zone.state in states]

    @property
    def empty_headers(self) -> list[ZoneReport]:
        """Those that could be given LEDs, whether or not anything is declared for them yet."""
        return [
            zone
            for zone in self.zones
            if zone.has_readback
            and zone.layout.sizes.resizable
            and not (zone.layout.size or zone.layout.facts.leds or zone.layout.ignored or zone.theirs)
        ]

    @property
    def restorable(self) -> list[ZoneReport]:
        """The drifted zones that another write might mend."""
        return [zone for zone in self.zones if zone.why in (Why.RIVAL, Why.REFUSED)]

    @property
    def alarming(self) -> list[ZoneReport]:
        """The zones that are wrong enough to alert the owner."""
        if self.revision is None:
            return []
        return self.restorable + ([] if self.waiting else self.in_state(State.MISSING))

    @property
    def still_lit(self) -> list[ZoneReport]:
        """With the lights off, the zones that are not dark, or not known to be."""
        if self.shown.power:
            return []
        return [
            zone for zone in self.zones if zone.may_be_lit and not (any(zone.target) or zone.target_effect)
        ]

    def held_still(self) -> "Report":
        """With each zone that moves as it should shown as its still picture, so that two can be compared."""
        return replace(self, zones=tuple(zone.held_still() for zone in self.zones))

    @property
    def no_connection(self) -> str:
        return f"Cannot reach OpenRGB at {self.server}: {self.problem}."

    @property
    def state(self) -> State:
        states = {zone.state for zone in self.zones}
        if self.protocol is None or not states:
            return State.UNKNOWN
        if not self.by_name and states != {State.AWAY}:
            states.discard(State.AWAY)
        if self.unreadable and not self.by_name:
            states.add(State.UNKNOWN)
        worst = next(state for state in State if state in states)
        return State.NEEDS_SETUP if worst is State.EMPTY else worst

    @property
    def no_devices(self) -> bool:
        return bool(self.protocol) and not self.by_name and all(zone.state.absent for zone in self.zones)

    @property
    def exit_status(self) -> int:
        if self.protocol is None:
            return 3
        return 0 if self.state is State.IN_SYNC else 1

    @property
    def summary(self) -> str:
        if self.protocol is None:
            return "No connection to OpenRGB" if self.problem else "Connecting to OpenRGB…"
        counts = Counter(zone.state for zone in self.zones)
        total = len(self.zones) - counts[State.UNMANAGED] - (0 if self.by_name else counts[State.AWAY])
        state = self.state
        if self.no_devices:
            return "Waiting for OpenRGB: it reports no devices"
        if self.waiting and state is State.MISSING:
            return "Waiting for OpenRGB to find every device"
        if state is State.UNMANAGED:
            return "Nothing declared yet" if self.revision is None else "No zone here is managed"
        confirmed = f"{counts[State.IN_SYNC]} of {counted(total, 'zone')} confirmed"
        if state is State.IN_SYNC:
            return confirmed
        if state is State.NEEDS_SETUP:
            return f"{confirmed}, {counted(counts[State.EMPTY], 'header')} not set up"
        if self.unreadable and not counts[state]:
            return f"{confirmed}, {counted(self.unreadable, 'device')} unreadable"
        these = f"{counts[state]} of {counted(total, 'zone')}"
        reasons = {(zone.why, zone.reason) for zone in self.in_state(state)}
        if state is State.UNKNOWN and len(reasons) == 1 and (only := reasons.pop())[0]:
            return f"{these} {only[1]}"
        return f"{these} {state}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
