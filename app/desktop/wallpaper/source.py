"""The interface of a wallpaper source, and what sources share."""

import json
import os
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote

from app.desktop.environment import desktop_names, names_wayland
from app.desktop.programs import output
from app.desktop.watching import UNREADABLE, Watch
from app.errors import HoldlightError

T = TypeVar("T")

Shown = Path | str
"""A picture, or a plain colour as #rrggbb."""

POLL_SECONDS = 5.0
EVERY_MONITOR = "*"
COMPOSITORS = {"hyprland", "sway", "niri", "river", "wayfire", "labwc", "cosmic"}
CHOOSE = "Choose a picture or a folder to follow."


class NothingSet(HoldlightError):
    """This source surely shows nothing, so another may."""

    def __init__(self, message: str = "No wallpaper is set.") -> None:
        super().__init__(message)


@dataclass
class Lookup(Watch):
    """One look at the wallpaper of one monitor."""

    monitor: str = ""

    def poll(self) -> None:
        self.again_in(POLL_SECONDS)

    async def json(self, path: Path) -> dict[str, Any]:
        """As `text`, for a JSON object."""
        try:
            return dict(json.loads((await self.text(path)).strip() or "{}"))
        except (ValueError, TypeError) as error:
            raise HoldlightError(f"{path} is damaged: {error}.") from error

    def choose(self, by_monitor: Mapping[str, T]) -> T:
        """The entry of the monitor asked for, by name or by number from 0. Sources list the primary first."""
        if not by_monitor:
            raise NothingSet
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


async def agreed(lookup: Lookup, sources: list[Source], fix: str) -> Source | None:
    """What they all show, or the first failure. None if they show nothing; raises if they differ."""
    showing: dict[Shown, tuple[str, Shown]] = {}
    for source in sources:
        try:
            shown = await source.read(lookup)
        except NothingSet:
            continue
        except (HoldlightError, *UNREADABLE) as error:
            return Source(source.name, partial(_already_read, error))
        showing[os.path.realpath(shown) if isinstance(shown, Path) else shown] = source.name, shown
    if len(showing) > 1:
        claims = " and ".join(f"{name} has {shown}" for name, shown in showing.values())
        raise HoldlightError(f"Holdlight cannot tell which wallpaper is on screen: {claims}. {fix}")
    return next((Source(name, partial(_already_read, shown)) for name, shown in showing.values()), None)


async def _already_read(reading: Shown | Exception, _: Lookup) -> Shown:
    if isinstance(reading, Exception):
        raise reading
    return reading


async def ask(daemon: str, *command: str) -> str:
    try:
        return await output(*command)
    except HoldlightError as error:
        raise HoldlightError(
            f"{daemon} cannot be asked what it shows ({str(error).rstrip('.')}). {CHOOSE}"
        ) from error


def on_wayland() -> bool:
    return names_wayland() or not COMPOSITORS.isdisjoint(desktop_names())


def local_path(location: str) -> Path:
    """The file that a setting names, as a URI or as a bare path."""
    if not location:
        raise NothingSet
    if location.startswith("file://"):
        location = unquote(
            location.removeprefix("file://").removeprefix("localhost"), errors="surrogateescape"
        )
    elif "://" in location:
        raise HoldlightError(f"The wallpaper {location} is not a file on this computer.")
    return Path(os.path.expanduser(location))  # noqa: PTH111 (pathlib raises for an unknown ~name)
