"""Omarchy points a symbolic link at the wallpaper."""

import asyncio
import os
from pathlib import Path

import platformdirs

from app.desktop.wallpaper.source import Lookup, Shown, Source, local_path


def links() -> list[Path]:
    """Where the link is, and where it used to be."""
    folders = (platformdirs.user_state_path(), platformdirs.user_config_path())
    return [folder / "omarchy/current/background" for folder in folders]


async def _read(lookup: Lookup) -> Shown:
    lookup.files.update(links())
    return local_path(await asyncio.to_thread(_target))


def _target() -> str:
    newest = max(filter(Path.is_symlink, links()), key=lambda link: link.lstat().st_mtime, default=None)
    return os.path.realpath(newest) if newest else ""


OMARCHY = Source("Omarchy", _read)
