"""The files in which setters note the wallpaper. They outlive their setters, so few are believed."""

import asyncio
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import platformdirs

from app.desktop.environment import desktop_names
from app.desktop.wallpaper import caelestia, dank, feh, nitrogen, noctalia, omarchy, pywal, wpaperd
from app.desktop.wallpaper.processes import Process, booted
from app.desktop.wallpaper.source import Lookup, Source, agreed, on_wayland


class Record(NamedTuple):
    source: Source
    files: Callable[[], list[Path]]


SHELLS = {
    "dms": Record(dank.DANK, lambda: [dank.record()]),
    "caelestia": Record(caelestia.CAELESTIA, lambda: [caelestia.record()]),
    "noctalia": Record(noctalia.NOCTALIA, lambda: [noctalia.record()]),
    "omarchy": Record(omarchy.OMARCHY, omarchy.links),
}
WPAPERD = Record(wpaperd.WPAPERD, lambda: wpaperd.links() or [wpaperd.folder()])
PYWAL = Record(pywal.PYWAL, lambda: [pywal.record()])
# These two put the wallpaper back at login without writing their record again.
X11_SETTERS = [
    Record(feh.FEH, lambda: [feh.record()]),
    Record(nitrogen.NITROGEN, lambda: [nitrogen.record()]),
]
COVER_THE_ROOT_WINDOW = {"lxqt", "lxde", "deepin", "dde", "enlightenment", "unity", "ukui", "tde", "trinity"}
LOGIN_FILES = (".xinitrc", ".xprofile", ".xsession", ".xsessionrc", ".i3/config", ".fluxbox/startup")
LOGIN_SETTINGS = ("i3/config", "bspwm/bspwmrc", "openbox/autostart", "herbstluftwm/autostart")
SETS_WALLPAPER = re.compile(r"\b(feh|nitrogen|xwallpaper|hsetroot|wal)(?:bg)?\b")


async def believed(lookup: Lookup, quickshells: list[Process]) -> Source | None:
    """The last setter used since the computer started, or else those that run at each login."""
    wayland = on_wayland()
    x11_setters = [] if wayland or COVER_THE_ROOT_WINDOW & set(desktop_names()) else X11_SETTERS
    # A Quickshell that does not name its shell may be any of them. One that names another is none.
    nameless_shell = not all(map(_names_its_shell, quickshells))
    shells = list(SHELLS.values()) if nameless_shell or not quickshells else []
    candidates = [PYWAL, *([*shells, WPAPERD] if wayland else x11_setters)]
    lookup.files.update(file for record in candidates for file in record.files())
    written = await asyncio.to_thread(lambda: {record: _written(record) for record in candidates})
    newest = max(written.values())
    if newest > booted():
        likely = [record for record in candidates if written[record] == newest]
    elif wayland:
        likely = [record for record in shells if written[record] and nameless_shell]
    else:
        likely = await _restored_at_login(lookup, [record for record in x11_setters if written[record]])
    sources = [record.source for record in likely]
    return await agreed(lookup, sources, "Set the wallpaper again.") or next(iter(sources), None)


def _names_its_shell(quickshell: Process) -> bool:
    return any(word.startswith(("-c", "-p", "--config", "--path")) for word in quickshell.arguments)


def _written(record: Record) -> float:
    files = (file for file in record.files() if file.is_symlink() or file.exists())
    return max((file.lstat().st_mtime for file in files), default=0)


async def _restored_at_login(lookup: Lookup, records: list[Record]) -> list[Record]:
    installed = [record for record in records if shutil.which(record.source.name)]
    if not installed:
        return []
    files = [Path.home() / name for name in LOGIN_FILES]
    files += [platformdirs.user_config_path() / name for name in LOGIN_SETTINGS]
    lines = [line for file in files for line in (await lookup.text(file)).splitlines()]
    commands = (line for line in lines if not re.match(r"\s*(#|bindsym|for_window|bspc rule)", line))
    named = {name for line in commands for name in SETS_WALLPAPER.findall(line)}
    return [record for record in installed if record.source.name in named or not named]
