"""What can be watched for, and what a watcher says of it."""

from collections.abc import Callable

from msgspec import Struct


class Idle(Struct, frozen=True):
    """No input for this long, and nothing that holds the screen awake."""

    seconds: float


class ScreenOff(Struct, frozen=True):
    """Every screen is powered down."""


Sign = Idle | ScreenOff


class Seen(Struct, frozen=True):
    mechanism: str
    away: bool


class Unseen(Struct, frozen=True):
    why: str


Tell = Callable[[Seen | Unseen], None]
