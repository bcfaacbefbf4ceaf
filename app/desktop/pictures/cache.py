"""Pictures seen before, one small file each.

They are found by content, since GNOME and Windows copy every wallpaper to the same name.
"""

import asyncio
import hashlib
import logging
import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from uuid import uuid4

import msgspec

from app import __version__
from app.desktop.pictures.picture import Picture, opened, readable_name

MOST_ENTRIES = 500  # about 10 kB each
MOST_HASHED = 64 << 20  # a larger file is known by its place and times, so that refusing it stays quick
SUFFIX = ".picture"
READING = 3  # raise it when the same file would give another palette, so that older entries go unused

log = logging.getLogger(__name__)


async def remembered(path: Path, folder: Path, read: Callable[[], Awaitable[Picture]]) -> Picture:
    entry, stamp = await asyncio.to_thread(_entry_for, path, folder)
    picture = await asyncio.to_thread(_recall, entry) or await read()
    try:
        # If the file changed meanwhile, the picture may not be the one that was hashed.
        if await asyncio.to_thread(_stamp, path) == stamp:
            await asyncio.to_thread(_store, entry, picture)
    except OSError as error:
        log.warning("The palette of %s is not cached: %s", readable_name(path), error)
    return picture


def _entry_for(path: Path, folder: Path) -> tuple[Path, tuple[int, ...]]:
    """With the file's stamp from before it was hashed."""
    with opened(path) as file:
        stamp = _stamp(path)
        digest = hashlib.sha256(f"{__version__} {READING}".encode())
        if os.fstat(file.fileno()).st_size > MOST_HASHED:
            digest.update(repr(stamp).encode())
        else:
            while block := file.read(1 << 16):
                digest.update(block)
    return folder / (digest.hexdigest() + SUFFIX), stamp


def _recall(entry: Path) -> Picture | None:
    try:
        return msgspec.msgpack.decode(entry.read_bytes(), type=Picture)
    except (OSError, ValueError):  # not seen before, or a damaged entry, which is written afresh
        return None


def _stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _store(entry: Path, picture: Picture) -> None:
    """Writes the entry, even one that is there, so that the least recently used go first."""
    entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = entry.with_stem(uuid4().hex)
    draft.write_bytes(msgspec.msgpack.encode(picture))
    draft.replace(entry)
    entries = list(entry.parent.glob(f"*{SUFFIX}"))
    if len(entries) > MOST_ENTRIES:
        for old in sorted(entries, key=lambda each: each.stat().st_mtime_ns)[:-MOST_ENTRIES]:
            old.unlink(missing_ok=True)
