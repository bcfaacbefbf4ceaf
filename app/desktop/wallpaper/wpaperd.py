"""wpaperd points a link at each monitor's picture, and never removes one."""

import asyncio
from pathlib import Path

import platformdirs

from app.desktop.wallpaper.monitors import on_screen
from app.desktop.wallpaper.processes import CLOCK_SLACK_SECONDS, Process, booted
from app.desktop.wallpaper.source import Lookup, Shown, Source


def folder() -> Path:
    return platformdirs.user_state_path() / "wpaperd/wallpapers"


def links() -> list[Path]:
    return sorted(filter(Path.is_symlink, folder().glob("*")))


def source(daemon: Process | None) -> Source:
    async def read(lookup: Lookup) -> Shown:
        lookup.files.add(folder())
        return await on_screen(lookup, await asyncio.to_thread(_pictures, daemon))

    return Source("wpaperd", read)


def _pictures(daemon: Process | None) -> dict[str, Path]:
    """It makes the links of the monitors that are on anew at each start."""
    made = {link: link.lstat().st_mtime for link in links()}
    since = daemon.started - CLOCK_SLACK_SECONDS if daemon else booted()
    current = [link for link in made if made[link] > since] or list(made)
    return {link.name: link.parent / link.readlink() for link in current}


WPAPERD = source(None)
