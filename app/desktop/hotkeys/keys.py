"""What hotkeys can do, and what came of asking for them."""

from collections.abc import Callable, Mapping
from enum import StrEnum, auto

from msgspec import Struct


class Shortcut(StrEnum):
    NEXT_SCENE = auto()
    TOGGLE = auto()
    BRIGHTER = auto()
    DIMMER = auto()


TITLES = {
    Shortcut.NEXT_SCENE: "Next scene",
    Shortcut.TOGGLE: "Lights on or off",
    Shortcut.BRIGHTER: "Brighter",
    Shortcut.DIMMER: "Dimmer",
}
# Each goes with Ctrl and the logo key. Ctrl+Alt is AltGr on Windows, letters move with the keyboard's
# layout, desktops have the arrows, and Windows keeps F12 for debuggers.
FUNCTION_KEYS = {Shortcut.NEXT_SCENE: 9, Shortcut.TOGGLE: 10, Shortcut.BRIGHTER: 8, Shortcut.DIMMER: 7}


class Binding(Struct, frozen=True):
    keys: Mapping[Shortcut, str] = {}  # as the desktop names them
    problem: str = ""
    fix: str = ""

    @property
    def text(self) -> str:
        bound = "; ".join(f"{TITLES[each]}: {self.keys[each]}" for each in Shortcut if each in self.keys)
        return ". ".join(filter(None, (bound, self.problem)))


OnPress = Callable[[Shortcut], None]
OnBinding = Callable[[Binding], None]
