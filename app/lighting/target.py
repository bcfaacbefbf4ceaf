"""What goes into rendering, and the target that comes out."""

from functools import cached_property

from msgspec import Struct

from app.lighting.device import Mode
from app.lighting.scene import Found, Scene


class Pattern(Struct, frozen=True):
    """A test pattern: raw bytes on every LED from `start` on, at a borrowed size if one is given."""

    duty: bytes
    start: int = 0
    size: int | None = None


class Look(Struct, frozen=True):
    """The scene with everything that lies over it. Zones are named by id."""

    scene: Scene = Scene()
    theirs: frozenset[str] = frozenset()  # left to another program
    preview: Scene | None = None  # while a slider is held
    night: tuple[int, int] | None = None  # the most brightness and the least warmth
    dark: bool = False  # asleep or locked
    patterns: dict[str, Pattern] = {}
    put_back: dict[str, Found] = {}  # as they were before a pattern


class ZoneTarget(Struct, frozen=True):
    size: int
    colours: bytes | None = None  # None where only the size is declared
    own_mode: Mode | None = None
    problem: str = ""  # why the device cannot show what was declared
    remark: str = ""  # what the owner should know of a zone that is in sync


class Target(Struct, frozen=True, dict=True):
    mode: Mode | None
    zones: dict[int, ZoneTarget]  # by index; the others are left alone

    @cached_property
    def wears_flash(self) -> bool:
        modes = [self.mode, *(zone.own_mode for zone in self.zones.values())]
        return any(mode.wears_flash for mode in modes if mode)
