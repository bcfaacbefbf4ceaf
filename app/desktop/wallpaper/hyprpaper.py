"""hyprpaper lists `MONITOR = path` or `MONITOR: path`. Some releases cannot, which leaves its settings."""

import os
import re
from itertools import pairwise
from pathlib import Path

import platformdirs

from app.desktop.programs import output
from app.desktop.wallpaper.monitors import among, connected, on_screen
from app.desktop.wallpaper.processes import Process
from app.desktop.wallpaper.source import CHOOSE, EVERY_MONITOR, Lookup, NothingSet, Shown, Source, local_path
from app.errors import HoldlightError


def source(daemon: Process) -> Source:
    async def read(lookup: Lookup) -> Shown:
        try:
            answer = (await output("hyprctl", "hyprpaper", "listactive")).strip()
        except HoldlightError as error:
            return await _configured(lookup, daemon, str(error))
        if answer == "no wallpapers active":
            raise NothingSet
        if not (lines := re.findall(r"(?m)^(.*?)(?: =|:) ([/~].*)$", answer)):
            return await _configured(lookup, daemon, f"hyprctl said {answer[:80]!r}")
        named_first = sorted(lines, key=lambda line: not line[0])
        by_monitor = {monitor or EVERY_MONITOR: path for monitor, path in named_first}
        # Older releases also list the monitors that only their settings name.
        monitors = await connected(lookup) if len(by_monitor) > 1 else []
        return local_path(among(lookup, by_monitor, monitors) if monitors else lookup.choose(by_monitor))

    return Source("hyprpaper", read)


async def _configured(lookup: Lookup, daemon: Process, why: str) -> Path:
    """The picture that it started with, if it cannot have been given another since."""
    named = (value for option, value in pairwise(daemon.arguments) if option in ("-c", "--config"))
    file = daemon.folder / next(named, platformdirs.user_config_path() / "hypr/hyprpaper.conf")
    text = _plain(await lookup.text(file))
    pictures = _pictures(text)
    takes_orders = not re.search(r"(?m)^\s*ipc\s*=\s*(off|false|no|0)", text)
    if pictures and not takes_orders and not re.search(r"(?m)^\s*source\s*=", text):
        picture = file.parent / local_path(await on_screen(lookup, pictures))
        if daemon.saw_the_last_write(file.stat().st_mtime) and not picture.is_dir():
            return picture
    raise HoldlightError(
        f"hyprpaper does not say which picture it shows ({why.rstrip('.')}), and {file.name} does not settle "
        "it. A hyprpaper that answers `hyprctl hyprpaper listactive` can be followed, and so can one that "
        f"starts with `ipc = false`. {CHOOSE}"
    )


def _plain(text: str) -> str:
    """Without comments, and with variables filled in."""
    text = re.sub(r"(?m)(?<!#)#(?!#).*$", "", text).replace("##", "#")
    variables = dict(re.findall(r"(?m)^\s*(\$\w+)\s*=\s*(.*?)\s*$", text))
    return os.path.expandvars(re.sub(r"\$\w+", lambda name: variables.get(name[0], name[0]), text))


def _pictures(text: str) -> dict[str, str]:
    """From `wallpaper = MONITOR,MODE:path` lines, and from the `wallpaper {}` blocks of version 0.8."""
    pairs = re.findall(r"(?m)^\s*wallpaper\s*=(.*?),\s*(?:contain:|tile:)?(.*)$", text)
    for block in re.findall(r"(?ms)^\s*wallpaper\s*\{(.*?)\}", text):
        keys = dict(re.findall(r"(?m)^\s*(\w+)\s*=(.*)$", block))
        pairs.append((keys.get("monitor", ""), keys.get("path", "")))
    return {monitor.strip() or EVERY_MONITOR: path.strip() for monitor, path in pairs}
