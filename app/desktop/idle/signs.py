"""What can be watched for, and what a watcher says of it."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Idle:
    """No input for this long, and nothing that holds the screen awake."""

    seconds: float


@dataclass(frozen=True)
class ScreenOff:
    """Every screen is powered down."""


Sign = Idle | ScreenOff


@dataclass(frozen=True)
class Seen:
    mechanism: str
    away: bool


@dataclass(frozen=True)
class Unseen:
    why: str


Tell = Callable[[Seen | Unseen], None]
