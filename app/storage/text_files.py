"""Reads and writes a whole text file that belongs to the owner."""

import errno
import os
import stat
import sys
from pathlib import Path

from app.errors import BadInput
from app.storage.failures import StorageError, refuse_broken_link

MIB = 1024 * 1024


def read_text(path: Path, most_mib: int = 1) -> str | None:
    """None if there is no such file."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise BadInput(f"{path} is a folder or a device, and not a file.")
        if status.st_size > most_mib * MIB:
            raise BadInput(f"{path} is larger than the limit of {most_mib} MiB.")
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        refuse_broken_link(path)
        return None
    except UnicodeError as problem:
        raise BadInput(f"{path} is not UTF-8 text. Save it again as UTF-8.") from problem
    except OSError as problem:
        raise BadInput(f"Cannot read {path}: {problem.strerror}.") from problem


def write_text(path: Path, text: str) -> None:
    """Whole or not at all. The file keeps its permissions, its owner and the links to it."""
    refuse_broken_link(path)
    path = path.resolve()  # a link into a dotfiles folder stays a link
    scratch = path.with_name(f".{path.name[:50]}.new")
    data = text.replace("\n", os.linesep).encode()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            if _prepare(scratch, path, data):
                _rename(scratch, path, data)
            else:
                _overwrite(path, data)
        finally:
            if scratch.exists():
                scratch.unlink()
    except OSError as problem:
        raise StorageError(f"Cannot save {path}: {problem.strerror}. It is as it was.") from problem


def _prepare(scratch: Path, path: Path, data: bytes) -> bool:
    """Writes the scratch file. Returns whether it can pass for the old one in all but its text."""
    import shutil

    existed = path.exists()
    if existed:
        path.open("r+b").close()  # a rename would get round a file that the owner made read-only
    with scratch.open("wb") as file:
        if existed:
            shutil.copystat(path, scratch)  # before the text, which may be private
        file.write(data)
        file.flush()
        os.fsync(file.fileno())  # or a power cut could leave it empty
    if not existed:
        return True
    old, new = path.stat(), scratch.stat()
    return old.st_nlink == 1 and (old.st_uid, old.st_gid) == (new.st_uid, new.st_gid)


def _rename(scratch: Path, path: Path, data: bytes) -> None:
    try:
        scratch.replace(path)
    except OSError as problem:
        # It is mounted by itself, as in a container; or on Windows something is reading it.
        if problem.errno != (errno.EACCES if sys.platform == "win32" else errno.EBUSY) or not path.exists():
            raise
        _overwrite(path, data)


def _overwrite(path: Path, data: bytes) -> None:
    """In place. What is new in length goes first, so that a full disk leaves the old text whole."""
    with path.open("r+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        try:
            if file.write(data[size:]) < len(data[size:]):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except OSError:
            file.truncate(size)
            raise
        file.seek(0)
        file.write(data[:size])
        file.truncate(len(data))
        os.fsync(file.fileno())
