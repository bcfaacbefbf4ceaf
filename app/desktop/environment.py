"""What a Linux session's variables say of its desktop."""

import os
from pathlib import Path


def desktop_names() -> list[str]:
    """In lower case, the most exact first."""
    return os.environ.get("XDG_CURRENT_DESKTOP", "").lower().split(":")


def names_wayland() -> bool:
    return bool(os.environ.get("WAYLAND_DISPLAY")) or os.environ.get("XDG_SESSION_TYPE") == "wayland"


def wayland_display() -> tuple[str, Path]:
    """Its name and its socket."""
    name = os.environ.get("WAYLAND_DISPLAY") or "wayland-0"
    return name, Path(os.environ.get("XDG_RUNTIME_DIR", ""), name)
