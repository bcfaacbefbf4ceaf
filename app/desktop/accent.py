"""The desktop's accent colour, and when that changes."""

import asyncio
import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path

from app.desktop.colours import hex_colour, parse_colour
from app.desktop.environment import desktop_names
from app.desktop.programs import output
from app.desktop.watching import UNREADABLE, Watch, keep_reading
from app.errors import HoldlightError

log = logging.getLogger(__name__)

APPEARANCE = "org.freedesktop.appearance"
BREEZE_BLUE = "#3daee9"
GNOME_COLOURS = {
    "blue": "#3584e4",
    "teal": "#2190a4",
    "green": "#3a944a",
    "yellow": "#c88800",
    "orange": "#ed5b00",
    "red": "#e62d42",
    "pink": "#d56199",
    "purple": "#9141ac",
    "slate": "#6f8396",
}
MACOS_BLUE = 4  # Also what "multicolour" shows, which stores no number.
MACOS_COLOURS = {
    -1: "#8c8c8c",
    0: "#e0383e",
    1: "#f7821b",
    2: "#ffc726",
    3: "#62ba46",
    MACOS_BLUE: "#007aff",
    5: "#953d96",
    6: "#f74f9e",
}


async def current_accent() -> str:
    """As #rrggbb. HoldlightError says why there is none."""
    return await _read(Watch())


async def follow_accent(on_change: Callable[[str, str], None]) -> None:
    """Until cancelled, calls `on_change(colour, "")` now and at each change, or `on_change("", problem)`."""

    async def read() -> tuple[tuple[str, str], Watch]:
        watch = Watch()
        try:
            return (await _read(watch), ""), watch
        except HoldlightError as error:
            return ("", str(error)), watch

    await keep_reading(read, lambda reading: on_change(*reading))


async def _read(watch: Watch) -> str:
    read = {"win32": _windows, "darwin": _macos}.get(sys.platform, _linux)
    try:
        return await read(watch)
    except UNREADABLE as error:
        raise HoldlightError(f"The accent colour cannot be read: {error}") from error


async def _linux(watch: Watch) -> str:
    names = desktop_names()
    if "kde" in names:  # whose portal tints the colour, and misses plasma-apply-colorscheme
        return await _plasma(watch)
    if colour := await _portal(watch):
        return colour
    if "gnome" in names:
        return await _gnome(watch)
    desktop = os.environ.get("XDG_CURRENT_DESKTOP") or "This desktop"
    raise HoldlightError(f"{desktop} names no accent colour through the settings portal.")


async def _portal(watch: Watch) -> str:
    """Empty where there is no portal, or it knows no accent colour."""
    from app.desktop.bus import BusError, Remote, connect, owner_changed

    portal = Remote(
        "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings"
    )
    watch.signals += [portal.signal("SettingChanged", arg0=APPEARANCE), owner_changed(portal.name)]
    try:
        async with connect() as bus:
            settings = await bus.call(portal, "ReadAll", "as", [APPEARANCE])
    except BusError as error:
        log.debug("The settings portal gave no accent colour. %s", error)
        return ""
    channels = settings.get(APPEARANCE, {}).get("accent-color")
    is_set = channels and all(0 <= channel <= 1 for channel in channels)
    return hex_colour(channels, full=1) if is_set else ""


async def _plasma(watch: Watch) -> str:
    from app.desktop import kde_config

    theme = await kde_config.theme(watch)
    chosen = theme.get("General", {}).get("accentcolor")
    from_scheme = theme.get("Colors:Selection", {}).get("backgroundnormal")
    if chosen == "0,0,0,0":  # Transparent stands for none.
        chosen = None
    return parse_colour(chosen or from_scheme or BREEZE_BLUE)


async def _gnome(watch: Watch) -> str:
    watch.dconf("/org/gnome/desktop/interface/accent-color")
    try:
        name = (await output("gsettings", "get", "org.gnome.desktop.interface", "accent-color")).strip("'\n")
    except HoldlightError as error:
        raise HoldlightError(f"GNOME names no accent colour; it has one from version 47. {error}") from error
    if name not in GNOME_COLOURS:
        raise HoldlightError(f"Holdlight does not know GNOME's accent colour {name!r}.")
    return GNOME_COLOURS[name]


async def _windows(watch: Watch) -> str:
    if not (abgr := watch.registry_value(r"Software\Microsoft\Windows\DWM", "AccentColor")):
        raise HoldlightError("Windows has no accent colour set. Choose one under Personalisation, Colours.")
    return hex_colour(int(abgr).to_bytes(4, "little"))


async def _macos(watch: Watch) -> str:
    import plistlib

    preferences = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
    watch.files.add(preferences)
    number = plistlib.loads(await asyncio.to_thread(preferences.read_bytes)).get(
        "AppleAccentColor", MACOS_BLUE
    )
    if number not in MACOS_COLOURS:
        raise HoldlightError(f"Holdlight does not know macOS's accent colour number {number}.")
    return MACOS_COLOURS[number]
