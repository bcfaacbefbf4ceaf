"""For the systems whose login entry is one file."""

from pathlib import Path


def remove(file: Path) -> list[Path]:
    """Returns the file if it was there."""
    try:
        file.unlink()
    except FileNotFoundError:
        return []
    return [file]
