"""Which monitors are on. Desktops keep an entry for every monitor that they have ever seen."""

import asyncio
import logging
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from app.desktop.environment import desktop_names
from app.desktop.programs import output
from app.desktop.wallpaper.source import EVERY_MONITOR, Lookup, NothingSet, on_wayland
from app.errors import HoldlightError

log = logging.getLogger(__name__)

T = TypeVar("T")

PLUGGING_SECONDS = 60
KERNEL_CONNECTORS = Path("/sys/class/drm")
CONNECTOR = re.compile(r"[A-Za-z]+(-[A-Z])?(-\d+)+")
# For each compositor: a command, and what finds the monitors that are on in its answer.
LISTINGS = {
    "hyprland": ("hyprctl monitors", r"(?m)^Monitor (\S+) \(ID"),
    "sway": ("swaymsg --pretty -t get_outputs", r"(?m)^Output (\S+) (?!.*\((?:disabled|inactive)\))"),
    "niri": ("niri msg outputs", r"(?m)^Output .*\((\S+)\)\n(?!\s*Disabled)"),
    "cosmic": ("cosmic-randr list", r"(?m)^(\S+) \(enabled\)"),
}


async def on_screen(lookup: Lookup, by_monitor: Mapping[str, T]) -> T:
    """As `Lookup.choose`, for entries that outlive their monitors."""
    return among(lookup, by_monitor, await connected(lookup) if _differ(by_monitor) else [])


def among(lookup: Lookup, by_monitor: Mapping[str, T], monitors: list[str]) -> T:
    """The entry of one of these monitors. With none known, only agreement or the owner's choice will do."""
    if not monitors:
        if _differ(by_monitor) and not lookup.monitor:
            raise _cannot_tell(by_monitor)
        return lookup.choose(by_monitor)
    # An entry that goes by a monitor's make and model could be any monitor's.
    described = [name for name in by_monitor if name != EVERY_MONITOR and not CONNECTOR.fullmatch(name)]
    if lookup.monitor in described:
        return by_monitor[lookup.monitor]
    lit = [name for name in monitors if name in by_monitor or EVERY_MONITOR in by_monitor]
    monitor = lookup.choose({name: name for name in lit or monitors})
    if monitor in by_monitor:
        return by_monitor[monitor]
    if described:
        raise _cannot_tell(by_monitor)
    if not lit:
        raise NothingSet(f"No wallpaper is saved for the monitor {monitor}. Set the wallpaper again.")
    return by_monitor[EVERY_MONITOR]


async def connected(lookup: Lookup) -> list[str]:
    """The primary one first, where there is such a thing. Empty if nothing can say."""
    lookup.again_in(PLUGGING_SECONDS)
    if not on_wayland():
        listing = await _answer("xrandr --current --listmonitors")
        monitors = re.findall(r"(?m)^\s*\d+: \+?(\*?)(\S+)", listing)
        return [name for _, name in sorted(monitors, key=lambda monitor: not monitor[0])]
    for command, pattern in (LISTINGS[name] for name in desktop_names() if name in LISTINGS):
        if names := re.findall(pattern, await _answer(command)):
            return names
    return await asyncio.to_thread(_lit_by_the_kernel)


async def _answer(command: str) -> str:
    try:
        return re.sub(r"\x1b\[[\d;]*m", "", await output(*command.split()))
    except HoldlightError as error:
        log.debug("The monitors were not listed. %s", error)
        return ""


def _lit_by_the_kernel() -> list[str]:
    states = sorted(KERNEL_CONNECTORS.glob("card*-*/enabled"))
    return [state.parent.name.partition("-")[2] for state in states if state.read_text().strip() == "enabled"]


def _differ(by_monitor: Mapping[str, object]) -> bool:
    return len(set(by_monitor.values())) > 1


def _cannot_tell(by_monitor: Mapping[str, object]) -> HoldlightError:
    names = ", ".join(name for name in by_monitor if name != EVERY_MONITOR)
    return HoldlightError(
        f"Monitors have different wallpapers, and Holdlight cannot tell which of these is on: {names}. "
        "Name your monitor under Settings, Wallpaper."
    )
