"""KDE's settings: the owner's file, over the global theme's defaults, over the system's files."""

import os
from pathlib import Path

import platformdirs

from app.desktop import ini
from app.desktop.watching import Watch

Groups = dict[str, dict[str, str]]


async def read(watch: Watch, name: str) -> Groups:
    own, *system = platformdirs.PlatformDirs(multipath=True).iter_config_paths()
    # Plasma adds kdedefaults to XDG_CONFIG_DIRS, but a service may have started without that.
    folders = dict.fromkeys([own, own / "kdedefaults", *system])
    merged: Groups = {}
    for folder in reversed(folders):
        for group, values in ini.sections(await watch.text(folder / name), str(folder / name)).items():
            _merge(merged.setdefault(group, {}), values)
    return merged


def _merge(group: dict[str, str], values: dict[str, str]) -> None:
    """A key may end in flags: `[$e]` expands variables, and `[$d]` takes back what a lower file said."""
    for key, value in values.items():
        name, _, flags = key.partition("[$")
        if "d" in flags:
            group.pop(name, None)
        else:
            group[name] = os.path.expandvars(value) if "e" in flags else value


async def theme(watch: Watch) -> Groups:
    """kdeglobals, over the colour scheme that it or the global theme names."""
    groups = await read(watch, "kdeglobals")
    general = groups.setdefault("General", {})
    if "colorscheme" not in general:
        defaults = (await look_and_feel(watch, groups)).get("kdeglobals][General", {})
        general["colorscheme"] = defaults.get("colorscheme", "BreezeLight")
    return await _data(watch, f"color-schemes/{general['colorscheme']}.colors") | groups


async def look_and_feel(watch: Watch, kdeglobals: Groups) -> Groups:
    """The global theme's defaults."""
    package = kdeglobals.get("KDE", {}).get("lookandfeelpackage", "org.kde.breeze.desktop")
    return await _data(watch, f"plasma/look-and-feel/{package}/contents/defaults")


def data_file(name: str) -> Path:
    """The owner's, or else the system's."""
    paths = [folder / name for folder in platformdirs.PlatformDirs(multipath=True).iter_data_paths()]
    return next(filter(Path.exists, paths), paths[0])


async def _data(watch: Watch, name: str) -> Groups:
    return ini.sections(await watch.text(data_file(name)), name)
