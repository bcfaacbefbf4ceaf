"""Plasma 6 answers over D-Bus. Plasma 5, or a shell that has not started yet, leaves only its files."""

import json
import logging
import re
from typing import Any, NamedTuple

import platformdirs

from app.desktop import ini, kde_config
from app.desktop.bus import BusError, Remote, connect, owner_changed
from app.desktop.colours import hex_colour, parse_colour
from app.desktop.wallpaper import plasma_package
from app.desktop.wallpaper.source import CHOOSE, Lookup, NothingSet, Shown, Source
from app.errors import HoldlightError

log = logging.getLogger(__name__)

SHELL = Remote("org.kde.plasmashell", "/PlasmaShell", "org.kde.PlasmaShell")
ACTIVITIES = Remote(
    "org.kde.ActivityManager", "/ActivityManager/Activities", "org.kde.ActivityManager.Activities"
)
APPLETS = "plasma-org.kde.plasma.desktop-appletsrc"
DEFAULT_COLOUR = "29,153,243"


class Desktop(NamedTuple):
    settings: dict[str, Any]
    size: str
    """As WIDTHxHEIGHT, or empty."""


async def _read(lookup: Lookup) -> Shown:
    lookup.signals += [
        SHELL.signal("wallpaperChanged"),
        ACTIVITIES.signal("CurrentActivityChanged"),
        owner_changed(SHELL.name),
    ]
    # The signal misses drag and drop and plasma-apply-wallpaperimage, which do rewrite the file.
    lookup.files.add(platformdirs.user_config_path() / APPLETS)
    try:
        desktops = [await _ask_shell(lookup)]
    except BusError as error:
        log.debug("Reading Plasma's files. %s", error)
        desktops = await _saved(lookup)
    shown = {await _shown(lookup, desktop) for desktop in desktops}
    if len(shown) > 1:
        raise HoldlightError(
            f"Plasma has several desktops for this screen, and does not say which one it shows. {CHOOSE}"
        )
    return shown.pop()


async def _shown(lookup: Lookup, desktop: Desktop) -> Shown:
    settings = desktop.settings
    plugin = settings.get("wallpaperplugin", "org.kde.image")
    if plugin == "org.kde.color":
        colour = settings.get("color", DEFAULT_COLOUR)
        return parse_colour(colour) if isinstance(colour, str) else hex_colour(colour[0].to_bytes(4)[1:])
    if plugin == "org.kde.slideshow":
        lookup.poll()
    if not settings.get("image") and plugin != "org.kde.image":
        raise HoldlightError(f"Plasma does not say which picture {plugin} shows. {CHOOSE}")
    return await plasma_package.picture(lookup, settings.get("image", ""), desktop.size)


async def _ask_shell(lookup: Lookup) -> Desktop:
    async with connect() as bus:

        async def evaluate(expression: str) -> str:
            return str(await bus.call(SHELL, "evaluateScript", "s", f"print({expression})")).strip()

        screen = lookup.monitor or "0"
        if not screen.isdecimal():
            screen = await evaluate(f"screenForConnector({json.dumps(screen)})")
        settings = await bus.call(SHELL, "wallpaper", "u", int(screen)) if screen.isdecimal() else {}
        if not settings:
            raise _no_monitor(lookup)
        try:
            size = await evaluate(f'screenGeometry({screen}).width + "x" + screenGeometry({screen}).height')
        except BusError as error:  # A locked-down Plasma runs no scripts.
            log.debug("The size of the screen is unknown. %s", error)
            size = ""
    return Desktop({key.lower(): value for key, value in settings.items()}, size)


async def _saved(lookup: Lookup) -> list[Desktop]:
    """Every desktop that may be on the screen. The file also has those of other screens and activities."""
    groups = await kde_config.read(lookup, APPLETS)
    connectors = (await kde_config.read(lookup, "plasmashellrc")).get("ScreenConnectors", {})
    numbers = {name.casefold(): number for number, name in connectors.items()}
    screen = numbers.get(lookup.monitor.casefold(), lookup.monitor or "0")
    activities = await _possible_activities(lookup)
    desktops = [
        _desktop(groups, name)
        for name, group in groups.items()
        if re.fullmatch(r"Containments]\[\d+", name)
        and group.get("formfactor", "0") == "0"  # Panels are containments too.
        and group.get("lastscreen") == screen
        and (not activities or not group.get("activityid") or group["activityid"].lower() in activities)
    ]
    if not desktops:
        raise (
            _no_monitor(lookup) if lookup.monitor else NothingSet(f"Plasma has saved no wallpaper. {CHOOSE}")
        )
    return desktops


async def _possible_activities(lookup: Lookup) -> set[str]:
    """The current one where that is recorded, or else all that exist."""
    settings = await kde_config.read(lookup, "kactivitymanagerdrc")
    state_file = platformdirs.user_state_path() / "kactivitymanagerdstaterc"
    for groups in (ini.sections(await lookup.text(state_file), str(state_file)), settings):
        if current := groups.get("main", {}).get("currentactivity"):
            return {current.lower()}
    return set(settings.get("activities", {}))


def _desktop(groups: kde_config.Groups, name: str) -> Desktop:
    plugin = groups[name].get("wallpaperplugin", "org.kde.image")
    settings = groups.get(f"{name}][Wallpaper][{plugin}][General", {})
    if plugin == "org.kde.slideshow":
        settings.pop("image", None)  # The file is not rewritten as slides change.
    # It keeps a layout of widgets for each size that the screen has had.
    sizes = [key.partition("-")[2] for key in groups[name] if key.startswith("itemgeometries-")]
    size = groups[name].get("lastresolution") or (sizes[0] if len(sizes) == 1 else "")
    return Desktop(settings | {"wallpaperplugin": plugin}, size)


def _no_monitor(lookup: Lookup) -> HoldlightError:
    return HoldlightError(f"Plasma has no monitor {lookup.monitor or '0'!r}.")


PLASMA = Source("Plasma", _read)
