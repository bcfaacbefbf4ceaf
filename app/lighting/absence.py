"""The owner is away, and wants the lights dark meanwhile."""

from collections.abc import Collection
from enum import IntEnum, StrEnum, auto


class Absence(IntEnum):
    NONE = 0
    BRIEF = 1
    LASTING = 2  # long enough to be worth a write to flash memory


class Reason(StrEnum):
    """Why the owner counts as away. Where several hold, the first is the one to tell."""

    SLEEP = auto()
    LOCK = auto()
    SCREEN = auto()
    IDLE = auto()

    def describe(self) -> str:
        return _WORDS[self]


_WORDS = {
    Reason.SLEEP: "Off for sleep",
    Reason.LOCK: "Off while locked",
    Reason.SCREEN: "Off with the screen",
    Reason.IDLE: "Off while idle",
}


def foremost(reasons: Collection[Reason]) -> Reason | None:
    return next((reason for reason in Reason if reason in reasons), None)
