"""What goes into rendering, and the target that comes out."""

from functools import cached_property

from msgspec import Struct

from app.errors import HoldlightError
from app.lighting.absence import Absence
from app.lighting.choice import Found
from app.lighting.device import Mode
from app.lighting.movement import Movement
from app.lighting.scene import Scene
from app.lighting.traits import Traits

WHITE = b"\xa0\xa0\xa0"  # for patterns: short of full, to go easy on a header that feeds a long chain


class OneColour(HoldlightError):
    """A pattern needs LEDs that can be set one by one."""


class Pattern(Struct, frozen=True):
    """A test pattern: raw bytes on every LED from `start` on, at a borrowed size if one is given."""

    duty: bytes
    start: int = 0
    size: int | None = None


class Look(Struct, frozen=True):
    """The scene with everything that lies over it. Zones are named by id."""

    scene: Scene = Scene()  # as any rule and night hours make it
    theirs: frozenset[str] = frozenset()  # left to another program
    preview: Scene | None = None  # while a slider is held
    absence: Absence = Absence.NONE
    patterns: dict[str, Pattern] = {}
    put_back: dict[str, Found] = {}  # as they were before a pattern
    moves: bool = False  # whether the scene's motion runs; otherwise it is its still picture


class ZoneTarget(Struct, frozen=True):
    size: int
    colours: bytes | None = None  # None where only the size is declared
    own_mode: Mode | None = None
    problem: str = ""  # why the device cannot show what was declared
    remark: str = ""  # what the owner should know of a zone that is in sync
    still: bytes = b""  # where `colours` is one frame of its motion


class Target(Struct, frozen=True, dict=True):
    mode: Mode | None
    zones: dict[int, ZoneTarget]  # by index; the others are left alone
    traits: Traits
    wears_flash: bool = False
    movements: dict[int, Movement] = {}  # by zone

    @cached_property
    def frames(self) -> dict[int, bytes]:
        """The colours that travel apart from a mode, by zone."""
        return {
            index: zone.colours
            for index, zone in self.zones.items()
            if zone.colours and (mode := zone.own_mode or self.mode) and mode.per_led
        }
