"""The interface of a wallpaper source, and what sources share."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

from app.errors import HoldlightError

T = TypeVar("T")

Shown = Path | str
"""A picture, or a plain colour as #rrggbb."""

POLL_SECONDS = 5.0
EVERY_MONITOR = "*"


@dataclass
class Lookup:
    """One look at the desktop. A source notes here, before it reads, what should prompt the next."""

    monitor: str = ""
    files: set[Path] = field(default_factory=set)
    signals: list[dict[str, str]] = field(default_factory=list)
    seconds: float | None = None

    def again_in(self, seconds: float) -> None:
        self.seconds = seconds if self.seconds is None else min(seconds, self.seconds)

    def poll(self) -> None:
        self.again_in(POLL_SECONDS)

    async def text(self, path: Path) -> str:
        """The file's text, empty while it does not exist. The file is watched from now on."""
        self.files.add(path)
        try:
            return await asyncio.to_thread(path.read_text, "utf-8-sig", "surrogateescape")
        except FileNotFoundError:
            return ""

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


def hex_colour(channels: Iterable[float | str], full: float = 255) -> str:
    red, green, blue, *_ = (min(255, max(0, round(float(each) * 255 / full))) for each in channels)
    return f"#{red:02x}{green:02x}{blue:02x}"


def parse_colour(text: str) -> str:
    """Hex digits, with one, two or four to a channel, as #rrggbb."""
    digits = text.removeprefix("#")
    width = len(digits) // 3
    if not width:
        raise ValueError(f"{text!r} is not a colour")
    return hex_colour((int(digits[n * width : (n + 1) * width], 16) for n in range(3)), 16**width - 1)
