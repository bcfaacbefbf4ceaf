"""A file or a folder that the owner names. A folder means its newest picture."""

import asyncio
from pathlib import Path

from app.desktop.wallpaper.source import Lookup, Shown, Source, local_path
from app.errors import HoldlightError

SUFFIXES = {
    *(".jpg", ".jpeg", ".jfif", ".png", ".webp", ".avif", ".jxl", ".heic", ".heif"),
    *(".svg", ".gif", ".bmp", ".tif", ".tiff"),
}


def source(named: Path) -> Source:
    path = local_path(str(named)).absolute()

    async def read(lookup: Lookup) -> Shown:
        lookup.files.add(path)
        return await asyncio.to_thread(_newest_picture, path)

    return Source("Chosen file or folder", read)


def pictures_in(folder: Path) -> list[Path]:
    visible = (path for path in sorted(folder.iterdir()) if not path.name.startswith("."))
    return [path for path in visible if path.suffix.lower() in SUFFIXES and path.is_file()]


def _newest_picture(path: Path) -> Path:
    if not path.is_dir():
        return path
    if not (pictures := pictures_in(path)):
        raise HoldlightError(f"There are no pictures in {path}.")
    return max(pictures, key=lambda picture: picture.stat().st_mtime_ns)
