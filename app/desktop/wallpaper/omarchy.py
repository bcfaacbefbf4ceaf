"""Omarchy points a symbolic link at the wallpaper."""

import asyncio
import os
from pathlib import Path

import platformdirs

from app.desktop.wallpaper.source import Lookup, Shown, Source, local_path


async def link(lookup: Lookup) -> Path | None:
    folders = (platformdirs.user_state_path(), platformdirs.user_config_path())
    links = [folder / "omarchy/current/background" for folder in folders]
    lookup.files.update(links)
    return await asyncio.to_thread(lambda: next(filter(Path.is_symlink, links), None))


async def _read(lookup: Lookup) -> Shown:
    found = await link(lookup)
    return local_path(await asyncio.to_thread(os.path.realpath, found) if found else "")


OMARCHY = Source("Omarchy", _read)
