"""The parts of the owner's desktop that speak up by themselves. Tests put their own in their place."""

from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from app.desktop.battery import on_battery
from app.desktop.idle.signs import Sign, Tell
from app.desktop.idle.watch import watch_away
from app.desktop.notifications import Notifier
from app.desktop.power import PowerEvent, watch_power

if TYPE_CHECKING:
    from app.desktop.wallpaper import Wallpaper

OnPowerEvent = Callable[[PowerEvent], Awaitable[None]]
OnPowerStatus = Callable[[str, bool, str], None]
OnAccent = Callable[[str, str], None]  # the colour, or else why there is none
OnWallpaper = Callable[["Wallpaper"], None]


async def follow_wallpaper(on_change: OnWallpaper, named: Path | None, monitor: str) -> None:
    from app.desktop import wallpaper  # every command loads this module, and few need a desktop

    await wallpaper.follow_wallpaper(on_change, named, monitor)


async def current_wallpaper(named: Path | None, monitor: str) -> "Wallpaper":
    from app.desktop import wallpaper

    return await wallpaper.current_wallpaper(named, monitor)


async def follow_accent(on_change: OnAccent) -> None:
    from app.desktop import accent

    await accent.follow_accent(on_change)


@dataclass(frozen=True)
class Session:
    notifier: Notifier | None = None
    at_login: bool = False  # the desktop started Holdlight
    on_battery: Callable[[], bool] = on_battery
    watch_power: Callable[[OnPowerEvent, OnPowerStatus], Awaitable[None]] = watch_power
    watch_away: Callable[[Sign, Tell], Coroutine[None, None, None]] = watch_away
    current_wallpaper: Callable[[Path | None, str], Awaitable["Wallpaper"]] = current_wallpaper
    follow_accent: Callable[[OnAccent], Coroutine[None, None, None]] = follow_accent
    follow_wallpaper: Callable[[OnWallpaper, Path | None, str], Coroutine[None, None, None]] = (
        follow_wallpaper
    )
