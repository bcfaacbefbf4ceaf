"""What a bundle leaves out of all that PyInstaller finds."""

import sys
from fnmatch import fnmatch
from pathlib import Path, PurePath

from PyInstaller.depend.bindepend import get_imports

Entry = tuple[str, str, str]  # its name in the bundle, its source, and its kind

# Optional imports of our dependencies, which a developer's environment would satisfy.
UNUSED_MODULES = [
    *("_pytest", "hypothesis", "matplotlib", "mypy", "numpy", "pip", "pkg_resources", "pytest", "setuptools"),
    *("curses", "readline", "tkinter", "PySide6.QtNetwork", "PySide6.QtTest"),
    "__main__",  # PyInstaller would add it, and then never trust its last analysis
]
# Each would run before every command, and import Qt, multiprocessing, inspect or pkgutil.
# PySide6 finds its own plugins, and multiprocessing starts no process here.
SLOW_HOOKS = {"pyi_rth_pyside6", "pyi_rth_multiprocessing", "pyi_rth_inspect", "pyi_rth_pkgutil"}
QT_PLUGINS = [
    *("platforms/*qxcb.*", "platforms/*qwayland.*", "platforms/qwindows.*", "platforms/*qoffscreen.*"),
    *("platforminputcontexts/*compose*", "platforminputcontexts/*ibus*", "platformthemes/*", "styles/*"),
    *("iconengines/*qsvgicon.*", "imageformats/*qsvg.*", "imageformats/*qjpeg.*"),
    *("imageformats/*qgif.*", "imageformats/*qwebp.*"),  # an SVG can hold these
    *("wayland-shell-integration/*xdg-shell.*", "wayland-decoration-client/*"),
    "wayland-graphics-integration-client/*wayland-egl.*",  # without it a window on GNOME has no title bar
]
# Windows 10 has its own C runtime, and nothing here draws with OpenGL.
UNUSED_FILES = ["*/translations/*", "*opengl32sw.dll", "api-ms-win-*", "ucrtbase*", "*.dist-info/*"]
QT_LIBRARIES = ["*Qt6*", "*libicu*"]


def without_slow_hooks(scripts: list[Entry]) -> list[Entry]:
    return [script for script in scripts if script[0] not in SLOW_HOOKS]


def needed(entries: list[Entry]) -> list[Entry]:
    files = [entry for entry in entries if entry[2] != "SYMLINK" and not _unused(*entry[:2])]
    libraries = {PurePath(entry[0]).name: entry for entry in files if _matches(entry[0], QT_LIBRARIES)}
    kept = [entry for entry in files if entry not in libraries.values()]
    for _, source, kind in kept:  # it grows by each Qt library that something in it links to
        if kind != "DATA":
            kept += [libraries.pop(name) for name, _ in get_imports(source) if name in libraries]
    names = {entry[0] for entry in kept}
    return kept + [entry for entry in entries if entry[2] == "SYMLINK" and entry[1] in names]


def _unused(name: str, source: str) -> bool:
    _, in_plugins, plugin = PurePath(name).as_posix().partition("/plugins/")
    if name.startswith("PySide6") and in_plugins:
        return not _matches(plugin, QT_PLUGINS)
    return _matches(name, UNUSED_FILES) or _is_the_systems(Path(source))


def _is_the_systems(source: Path) -> bool:
    """The system's copy gets security fixes, and fits its graphics drivers."""
    if sys.platform == "win32":
        return source.is_relative_to("C:/Windows")
    in_library_folder = source.resolve().parent.is_relative_to(f"/usr/lib/{sys.implementation._multiarch}")
    return in_library_folder and not source.name.startswith("libpython")


def _matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatch(PurePath(name).as_posix(), pattern) for pattern in patterns)
