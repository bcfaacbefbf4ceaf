"""The system libraries that Qt needs on Linux, and the packages that hold them."""

import ctypes
import importlib.util
from pathlib import Path

INSTALL = ("Debian, Ubuntu: sudo apt install", "Fedora: sudo dnf install", "Arch: sudo pacman -S --needed")
COMMON = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libX11", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libfreetype.so.6": ("libfreetype6", "freetype", "freetype2"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
BY_PLATFORM = {
    "xcb": {
        "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
        "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
        "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
        "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
        "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
        "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
        "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
        "libxcb-render.so.0": ("libxcb-render0", "libxcb", "libxcb"),
        "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
        "libxcb-shm.so.0": ("libxcb-shm0", "libxcb", "libxcb"),
        "libxcb-sync.so.1": ("libxcb-sync1", "libxcb", "libxcb"),
        "libxcb-util.so.1": ("libxcb-util1", "xcb-util", "xcb-util"),
        "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
        "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb", "libxcb"),
        "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    },
    "wayland": {
        "libwayland-client.so.0": ("libwayland-client0", "libwayland-client", "wayland"),
        "libwayland-cursor.so.0": ("libwayland-cursor0", "libwayland-cursor", "wayland"),
    },
}


def plugin_problem(platform: str) -> str:
    """Why Qt's plugin for this platform would not load; empty if it does."""
    package = importlib.util.find_spec("PySide6")
    if package is None or package.origin is None:
        return "PySide6 is not installed. Install Holdlight again."
    plugins = Path(package.origin).parent / "Qt/plugins/platforms"
    if not plugins.is_dir():
        return ""  # A distribution's own PySide6, whose package brings what it needs.
    if not (plugin := plugins / f"libq{platform}.so").exists():
        return f"Qt has no platform called {platform!r}. Check QT_QPA_PLATFORM."
    if not (failure := _load_failure(str(plugin))):
        return ""
    # The loader names only the first library that it lacks.
    needed = COMMON | BY_PLATFORM.get(platform, {})
    missing = {name: packages for name, packages in needed.items() if _load_failure(name)}
    if not missing:
        return f"Qt cannot start: {failure}"
    commands = (
        f"  {install} {' '.join(sorted(set(packages)))}"
        for install, *packages in zip(INSTALL, *missing.values(), strict=True)
    )
    return "\n".join(
        [f"The window needs system libraries that are missing: {', '.join(missing)}.", *commands]
    )


def _load_failure(library: str) -> str:
    try:
        ctypes.CDLL(library)
    except OSError as error:
        return str(error)
    return ""
