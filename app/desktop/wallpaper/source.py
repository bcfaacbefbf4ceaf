"""The interface of a wallpaper source, and what sources share."""

import os
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

from app.desktop.watching import Watch
from app.errors import HoldlightError

T = TypeVar("T")

Shown = Path | str
"""A picture, or a plain colour as #rrggbb."""

POLL_SECONDS = 5.0
EVERY_MONITOR = "*"


@dataclass
class Lookup(Watch):
    """One look at the wallpaper of one monitor."""

    monitor: str = ""

    def poll(self) -> None:
        self.again_in(POLL_SECONDS)

    def choose(self, by_monitor: Mapping[str, T]) -> T:
        """The entry of the monitor asked for, by name or by number from 0. Sources list the primary first."""
        if not by_monitor:
            raise HoldlightError("No wallpaper is set.")
        numbered = {str(number): value for number, value in enumerate(by_monitor.values())}
        choices = numbered | {name.casefold(): value for name, value in by_monitor.items()}
        for key in (self.monitor.casefold() or "0", EVERY_MONITOR):
            if key in choices:
                return choices[key]
        raise HoldlightError(f"There is no monitor {self.monitor!r}. Choose from: {', '.join(by_monitor)}.")


@dataclass(frozen=True)
class Source:
    name: str
    read: Callable[[Lookup], Awaitable[Shown]]
    """Raises HoldlightError to say why it cannot tell."""


def local_path(location: str) -> Path:
    """The file that a setting names, as a URI or as a bare path."""
    if not location:
        raise HoldlightError("No wallpaper is set.")
    if location.startswith("file://"):
        location = unquote(
            location.removeprefix("file://").removeprefix("localhost"), errors="surrogateescape"
        )
    elif "://" in location:
        raise HoldlightError(f"The wallpaper {location} is not a file on this computer.")
    return Path(os.path.expanduser(location))  # noqa: PTH111 (pathlib raises for an unknown ~name)
