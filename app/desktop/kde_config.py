"""KDE's settings: the owner's file, over the global theme's defaults, over the system's files."""

import os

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
